package toolset_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

func ExampleEntry_AsTask() {
	type Order struct {
		Loaves int `json:"loaves"`
	}
	bakeTool := toolset.Define[Order, string](`{"name": "bake", "inputSchema": {"type": "object", "properties": {"loaves": {"type": "integer"}}}}`)
	bake := func(_ context.Context, _ *dispatch.Call, order Order) (string, error) {
		return fmt.Sprint("baked ", order.Loaves), nil
	}
	ctx, info := context.Background(), mcptypes.Implementation{Name: "bakery", Version: "1"}
	router := dispatch.NewRouter(nil, dispatch.Config{Info: info})

	runner := tasks.NewRunner(tasks.Config{PollInterval: 50 * time.Millisecond})
	toolset.Register(router, bakeTool.Handle(bake).AsTask(runner))

	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		serverOut.CloseWithError(stdio.Serve(ctx, router, stdio.Options{In: serverIn, Out: serverOut}))
	}()
	carrier := stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{})

	table, err := tables.Core().With(tasks.Rows())
	if err != nil {
		log.Fatal(err)
	}
	config := dispatch.ClientConfig{Info: info}
	if err := ext.Declare(&config.Capabilities, tasks.Extension, &tasks.Settings{}); err != nil {
		log.Fatal(err)
	}
	client := dispatch.NewClient(table, carrier, config)
	defer client.Close()

	baked, err := bakeTool.Call(ctx, client, Order{Loaves: 2})
	fmt.Println(baked, err)
	// Output: baked 2 <nil>
}
