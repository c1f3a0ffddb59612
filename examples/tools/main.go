// Tools serves a task list on standard input and output, to clients of every
// revision. Package todo is generated from tools.json.
package main

//go:generate go tool mcpwire gen -tools tools.json -out todo

import (
	"context"
	"fmt"
	"log"
	"sync"

	"example.com/tools/todo"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

func main() {
	if err := serve(context.Background(), stdio.Options{}); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, streams stdio.Options) error {
	set, err := todo.NewSet(new(list))
	if err != nil {
		return err
	}
	router := set.NewRouter(dispatch.Config{Info: mcptypes.Implementation{Name: "todo", Version: "1.0.0"}})
	return stdio.Serve(ctx, router, streams)
}

type task struct {
	title, owner string
	priority     todo.AddTaskPriority
}

func (t task) String() string {
	if t.owner == "" {
		return fmt.Sprintf("%s (%s)", t.title, t.priority)
	}
	return fmt.Sprintf("%s (%s, for %s)", t.title, t.priority, t.owner)
}

// A list is a todo.Handler.
type list struct {
	mu    sync.Mutex
	tasks []task
}

func (l *list) AddTask(_ context.Context, _ *dispatch.Call, args todo.AddTaskArgs) (todo.AddTaskOutput, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	added := task{title: args.Title, priority: args.GetPriority()}
	l.tasks = append(l.tasks, added)
	return todo.AddTaskOutput{ID: int64(len(l.tasks)), Summary: added.String()}, nil
}

func (l *list) EditTask(_ context.Context, _ *dispatch.Call, args todo.EditTaskArgs) (*mcptypes.CallToolResult, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if args.ID > int64(len(l.tasks)) { // the schema has seen to the lower bound
		return nil, fmt.Errorf("there is no task %d", args.ID)
	}
	edited := &l.tasks[args.ID-1]
	if !args.Owner.IsZero() {
		edited.owner = args.Owner.Value()
	}
	return toolset.Text(edited.String()), nil
}
