package stdio_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// A real server leaves In unset, and so reads its standard input.
func ExampleServe() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "weather", Version: "1"}})
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n")
	if err := stdio.Serve(context.Background(), r, stdio.Options{In: in}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{}}
}

// A client follows a server's changes over a stream that is already open.
func ExampleNewCarrier() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	r := dispatch.NewRouter(nil, dispatch.Config{
		Info:         mcptypes.Implementation{Name: "weather", Version: "1"},
		Capabilities: mcptypes.ServerCapabilities{Tools: &mcptypes.ToolsCapability{ListChanged: new(true)}},
	})
	dispatch.Handle(r, tables.ListTools, func(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
		return new(mcptypes.ListToolsResult), nil
	})
	near, far := net.Pipe()
	go stdio.Serve(ctx, r, stdio.Options{In: far, Out: far})

	client := dispatch.NewClient(nil, stdio.NewCarrier(near, near, stdio.CarrierOptions{}),
		dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "shell", Version: "1"}})
	defer client.Close()
	changes := make(chan string, 1)
	_, err := client.Listen(ctx, mcptypes.SubscriptionFilter{ToolsListChanged: new(true)},
		func(_ context.Context, method string, _ codec.Value) { changes <- method })
	if err != nil {
		log.Fatal(err)
	}
	if err := dispatch.Publish(ctx, r, tables.ToolListChanged, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(<-changes)
	// Output: notifications/tools/list_changed
}
