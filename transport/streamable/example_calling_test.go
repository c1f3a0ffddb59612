package streamable_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/mcpwire/mcpwire"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A client that is to run for long caches results, keeps its feed, and tells failures apart.
func ExampleNewCarrier_longRunning() {
	var service *mcpwire.Server
	service = mcpwire.NewServer("service", "1", mcpwire.Config{},
		mcpwire.Tool("change", "Removes itself.", func(context.Context, *mcpwire.Call, struct{}) (bool, error) {
			return service.Tools.Remove("change"), nil
		}))
	handler, err := streamable.NewHandler(service.Router, streamable.Options{})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	ctx, url := context.Background(), server.URL

	carrier, err := streamable.NewCarrier(url, streamable.CarrierOptions{})
	if err != nil {
		log.Fatal(err)
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{
		Info:  mcptypes.Implementation{Name: "host", Version: "1"},
		Cache: dispatch.CacheConfig{MaxBytes: 8 << 20},
	})
	defer client.Close()

	for page, err := range dispatch.Pages(ctx, client, tables.ListTools, nil) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(page.Tools), "tools")
	}

	stale := make(chan bool, 1)
	markStale := func() {
		select {
		case stale <- true:
		default:
		}
	}
	feed, err := client.Listen(ctx, mcptypes.SubscriptionFilter{ToolsListChanged: new(true)},
		func(context.Context, string, codec.Value) { markStale() },
		dispatch.WithResubscribe(func(context.Context, mcptypes.SubscriptionFilter) { markStale() }))
	if err != nil {
		log.Fatal(err)
	}
	defer feed.Close()

	if _, err := dispatch.Do(ctx, client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "change"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println("the list is stale:", <-stale)

	handler.Drain()
	_, err = dispatch.Do(ctx, client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "change"})
	if status, ok := errors.AsType[*streamable.StatusError](err); ok {
		fmt.Println("refused with", status.StatusCode, "for", status.RetryAfter())
	} else if errors.Is(err, dispatch.ErrStreamBroken) {
		fmt.Println("the tool may or may not have run")
	}
	// Output:
	// 1 tools
	// the list is stale: true
	// refused with 503 for 1s
}
