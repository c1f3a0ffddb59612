package tasks_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

var info = mcptypes.Implementation{Name: "example", Version: "1"}

func text(s string) *mcptypes.CallToolResult {
	return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: s}}}
}

// connect serves r to a new client, over a pipe.
func connect(ctx context.Context, table *tables.Table, r *dispatch.Router, config dispatch.ClientConfig) *dispatch.Client {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(stdio.Serve(ctx, r, stdio.Options{In: serverIn, Out: serverOut})) }()
	return dispatch.NewClient(table, stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{}), config)
}

func Example() {
	table, err := tables.Core().With(tasks.Rows())
	if err != nil {
		log.Fatal(err)
	}

	// The server keeps its tasks in a map, and makes one of every call.
	var mu sync.Mutex
	store := map[string]*tasks.DetailedTask{}
	r := dispatch.NewRouter(table, dispatch.Config{Info: info})
	dispatch.Handle(r, tables.CallTool, func(_ context.Context, c *dispatch.Call, _ *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		if err := c.RequireExtension(tasks.Extension); err != nil {
			return nil, err
		}
		mu.Lock()
		defer mu.Unlock()
		task, rev := tasks.NewTask(time.Hour, 10*time.Millisecond), c.Revision()
		store[task.TaskID] = task
		go func() {
			result := text("baked") // the slow part
			mu.Lock()
			defer mu.Unlock()
			if err := task.Finish(rev, result, nil); err != nil {
				log.Print(err)
			}
		}()
		return nil, task.Interim()
	})
	dispatch.Handle(r, tasks.Get, func(_ context.Context, _ *dispatch.Call, p *tasks.GetTaskRequestParams) (*tasks.GetTaskResult, error) {
		mu.Lock()
		defer mu.Unlock()
		if task := store[p.TaskID]; task != nil {
			return task.AsResult(), nil
		}
		return nil, tasks.NotFound(p.TaskID)
	})

	// The client declares the extension, and calls as if there were no tasks.
	config := dispatch.ClientConfig{Info: info}
	if err := ext.Declare(&config.Capabilities, tasks.Extension, &tasks.Settings{}); err != nil {
		log.Fatal(err)
	}
	client := connect(context.Background(), table, r, config)
	defer client.Close()
	result, err := tasks.CallTool(context.Background(), client, &mcptypes.CallToolRequestParams{Name: "bake"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: baked
}
