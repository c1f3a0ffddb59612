// Tools serves a task list over stdio. Package todo is generated from contract.json.
package main

//go:generate go tool mcpwire gen

import (
	"context"
	"fmt"
	"log"
	"sync"

	"example.com/tools/todo"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/promptset"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

func main() {
	if err := serve(context.Background(), stdio.Options{}); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, streams stdio.Options) error {
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "todo", Version: "1.0.0"}})
	todo.Register(router, new(list))
	return stdio.Serve(ctx, router, streams)
}

// A list is a todo.Handler.
type list struct {
	mu    sync.Mutex
	tasks []task
}

type task struct{ title, owner string }

func (l *list) AddTask(_ context.Context, _ *dispatch.Call, args todo.AddTaskArgs) (todo.AddTaskOutput, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tasks = append(l.tasks, task{title: fmt.Sprintf("%s (%s)", args.Title, args.GetPriority())})
	return todo.AddTaskOutput{ID: int64(len(l.tasks))}, nil
}

func (l *list) EditTask(_ context.Context, _ *dispatch.Call, args todo.EditTaskArgs) (*mcptypes.CallToolResult, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if args.ID > int64(len(l.tasks)) { // the schema has checked the lower bound
		return nil, fmt.Errorf("there is no task %d", args.ID)
	}
	if !args.Owner.IsZero() {
		l.tasks[args.ID-1].owner = args.Owner.Value()
	}
	return toolset.Text("Done."), nil
}

func (l *list) TaskTemplate(_ context.Context, _ *dispatch.Call, vars todo.TaskTemplateVars) (*mcptypes.ReadResourceResult, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if vars.ID < 1 || vars.ID > int64(len(l.tasks)) {
		return nil, resourceset.ErrNotFound
	}
	return resourceset.Text(fmt.Sprintf("%+v", l.tasks[vars.ID-1])), nil
}

func (*list) PlanPrompt(_ context.Context, _ *dispatch.Call, args todo.PlanPromptArgs) (*mcptypes.GetPromptResult, error) {
	return promptset.Text("Add a task for each step to this goal: " + args.Goal), nil
}
