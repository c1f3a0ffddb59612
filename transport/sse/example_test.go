package sse_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/sse"
)

// The client is not told which transport the server has.
func Example() {
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "old", Version: "1"}})
	handler, err := sse.NewHandler(router, sse.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/sse", handler)
	site := httptest.NewServer(mux)
	defer site.Close()
	url := site.URL + "/sse"

	carrier, err := sse.NewFallbackCarrier(url, sse.CarrierOptions{})
	if err != nil {
		log.Fatal(err)
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{
		Info:    mcptypes.Implementation{Name: "host", Version: "1"},
		Restart: true, // open a new stream if this one ends
	})
	defer client.Close()

	server, err := client.Connect(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Info.Name, "speaks", server.Revision)
	// Output: old speaks 2025-11-25
}
