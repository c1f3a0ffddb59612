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
		added, err := todo.AddTaskTool.Call(ctx, client, todo.AddTaskArgs{Title: "Water the plants"})
		if err != nil {
			log.Fatal(err)
		}
		for _, edit := range []todo.EditTaskArgs{
			{ID: added.ID, Owner: toolset.Some("ops")},
			{ID: added.ID},
			{ID: added.ID, Owner: toolset.Null[string]()},
			{ID: 7},
		} {
			if _, err := todo.EditTaskTool.Call(ctx, client, edit); err != nil {
				fmt.Println(err)
				continue
			}
			task, err := todo.TaskTemplate.Read(ctx, client, todo.TaskTemplateVars{ID: added.ID})
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(task.Text())
		}
		plan, err := todo.PlanPrompt.Get(ctx, client, todo.PlanPromptArgs{Goal: "a garden"})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rev, plan.Text())
		client.Close()
	}
	// Output:
	// {title:Water the plants (normal) owner:ops}
	// {title:Water the plants (normal) owner:ops}
	// {title:Water the plants (normal) owner:}
	// there is no task 7
	// 2024-11-05 Add a task for each step to this goal: a garden
	// {title:Water the plants (normal) owner:ops}
	// {title:Water the plants (normal) owner:ops}
	// {title:Water the plants (normal) owner:}
	// there is no task 7
	// 2026-07-28 Add a task for each step to this goal: a garden
}
