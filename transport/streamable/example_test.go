package streamable_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// One endpoint serves a client of each era.
func Example() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "weather", Version: "1"}})
	handler, err := streamable.NewHandler(r, streamable.Options{})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	defer handler.Drain()

	for _, rev := range []eras.Revision{eras.V20250618, eras.V20260728} {
		carrier, err := streamable.NewCarrier(server.URL, streamable.CarrierOptions{})
		if err != nil {
			log.Fatal(err)
		}
		client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{
			Info:      mcptypes.Implementation{Name: "shell", Version: "1"},
			Revisions: []eras.Revision{rev},
		})
		found, err := client.Connect(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(found.Info.Name, found.Revision)
		client.Close()
	}
	// Output:
	// weather 2025-06-18
	// weather 2026-07-28
}
