package main

import (
	"context"
	"fmt"
	"io"
	"log"

	"example.com/tools/todo"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// connect starts a server on pipes, and returns a client that speaks only rev.
func connect(rev eras.Revision) *dispatch.Client {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		serverOut.CloseWithError(serve(context.Background(), stdio.Options{In: serverIn, Out: serverOut}))
	}()
	return dispatch.NewClient(nil, stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{}), dispatch.ClientConfig{
		Info:      mcptypes.Implementation{Name: "example", Version: "1.0.0"},
		Revisions: []eras.Revision{rev},
	})
}

func Example() {
	ctx := context.Background()
	for _, rev := range []eras.Revision{eras.V20241105, eras.V20260728} {
		client := connect(rev)
		added, err := todo.AddTask.Call(ctx, client, todo.AddTaskArgs{Title: "Water the plants"})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rev, added.ID, added.Summary)

		for _, edit := range []todo.EditTaskArgs{
			{ID: added.ID, Owner: toolset.Some("ops")},
			{ID: added.ID},
			{ID: added.ID, Owner: toolset.Null[string]()},
			{ID: 7},
		} {
			if result, err := todo.EditTask.Call(ctx, client, edit); err != nil {
				fmt.Println(err)
			} else {
				fmt.Println(result.Content[0].(*mcptypes.TextContent).Text)
			}
		}
		client.Close()
	}
	// Output:
	// 2024-11-05 1 Water the plants (normal)
	// Water the plants (normal, for ops)
	// Water the plants (normal, for ops)
	// Water the plants (normal)
	// there is no task 7
	// 2026-07-28 1 Water the plants (normal)
	// Water the plants (normal, for ops)
	// Water the plants (normal, for ops)
	// Water the plants (normal)
	// there is no task 7
}
