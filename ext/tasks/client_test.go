package tasks_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A server has one task, which every tool but "quick" hands out.
type server struct {
	client   *dispatch.Client
	watchers *tasks.Watchers
	onPoll   func(n int) // runs under the lock

	mu      sync.Mutex
	task    *tasks.DetailedTask
	polls   int
	updates []mcptypes.InputResponses // they are noted, but never applied
}

func (s *server) Get(_ context.Context, _ *dispatch.Call, p *tasks.GetTaskRequestParams) (*tasks.GetTaskResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.TaskID != s.task.TaskID {
		return nil, tasks.NotFound(p.TaskID)
	}
	s.polls++
	s.onPoll(s.polls)
	return s.task.AsResult(), nil
}

func (s *server) Update(_ context.Context, _ *dispatch.Call, p *tasks.UpdateTaskRequestParams) (*tasks.UpdateTaskResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.updates = append(s.updates, p.InputResponses)
	return &tasks.UpdateTaskResult{}, nil
}

func (s *server) Cancel(context.Context, *dispatch.Call, *tasks.CancelTaskRequestParams) (*tasks.CancelTaskResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &tasks.CancelTaskResult{}, s.task.Cancel()
}

func (s *server) status() tasks.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.task.Status
}

func serve(t *testing.T, declared bool) (context.Context, *server) {
	table, err := tables.Core().With(tasks.Rows())
	succeeds(t, err)
	s := &server{task: tasks.NewTask(0, time.Nanosecond), onPoll: func(int) {}}
	r, id, handle := dispatch.NewRouter(table, dispatch.Config{Info: info}), s.task.TaskID, s.task.Interim()
	tasks.Register(r, s)
	s.watchers = tasks.Watch(r, func(_ context.Context, _ *dispatch.Call, asked string) bool { return asked == id })
	dispatch.Handle(r, tables.CallTool, func(_ context.Context, _ *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		if p.Name == "quick" {
			return text("quick"), nil
		}
		return nil, handle
	})
	config, ctx := dispatch.ClientConfig{Info: info}, wiretest.Context(t)
	if declared {
		succeeds(t, ext.Declare(&config.Capabilities, tasks.Extension, &tasks.Settings{}))
	}
	s.client = connect(ctx, table, r, config)
	t.Cleanup(func() { s.client.Close() })
	return ctx, s
}

func wantCode(t *testing.T, err error, code int64) {
	t.Helper()
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); !ok || rpc.Code != code {
		t.Errorf("got %v, want the code %d", err, code)
	}
}

func TestCallToolAnswersEachKeyOnce(t *testing.T) {
	ctx, s := serve(t, true)
	var asked atomic.Int64
	dispatch.Answer(s.client, tables.ListRoots, func(context.Context, *mcptypes.ListRootsRequestParams) (*mcptypes.ListRootsResult, error) {
		asked.Add(1)
		return &mcptypes.ListRootsResult{}, nil
	})
	s.onPoll = func(n int) {
		var err error
		switch n {
		case 2:
			err = s.task.NeedInput(asking("a", "b"))
		case 4:
			err = s.task.NeedInput(asking("c"))
		case 6:
			err = s.task.Finish(rev, text("slow"), nil)
		}
		if err != nil {
			t.Error(err)
		}
	}
	for _, name := range []string{"quick", "slow"} {
		result, err := tasks.CallTool(ctx, s.client, &mcptypes.CallToolRequestParams{Name: name})
		if succeeds(t, err); encoded(t, result.Content[0]) != encoded(t, text(name).Content[0]) {
			t.Errorf("%s returned %s", name, encoded(t, result))
		}
	}
	if s.status() != tasks.StatusCompleted || s.polls != 6 || asked.Load() != 3 || len(s.updates) != 2 {
		t.Errorf("%d polls, %d questions, and the updates %s", s.polls, asked.Load(), s.updates)
	}
}

func TestOnlyCallToolCancelsWhatItLeaves(t *testing.T) {
	ctx, s := serve(t, true)
	id := s.task.TaskID
	untilPolled := func() context.Context {
		ctx, stop := context.WithCancel(ctx)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.onPoll = func(int) { stop() }
		return ctx
	}
	if _, err := tasks.Wait(untilPolled(), s.client, id); !errors.Is(err, context.Canceled) || s.status() != tasks.StatusWorking {
		t.Errorf("Wait: %v, and the task is %s", err, s.status())
	}
	_, err := tasks.CallTool(untilPolled(), s.client, &mcptypes.CallToolRequestParams{Name: "slow"})
	if !errors.Is(err, context.Canceled) || s.status() != tasks.StatusCancelled {
		t.Errorf("CallTool: %v, and the task is %s", err, s.status())
	}
	if _, err := tasks.Wait(ctx, s.client, id); !errors.Is(err, tasks.ErrCancelled) {
		t.Errorf("got %v", err)
	}
	_, err = tasks.Wait(ctx, s.client, "other")
	wantCode(t, err, tables.CodeInvalidParams)
}

func following(t *testing.T, ids ...string) (filter mcptypes.SubscriptionFilter) {
	succeeds(t, tasks.SetTaskIDs(rev, &filter, ids))
	return filter
}

func TestUndeclaredClient(t *testing.T) {
	ctx, s := serve(t, false)
	_, call := tasks.CallTool(ctx, s.client, &mcptypes.CallToolRequestParams{Name: "slow"})
	_, get := tasks.Wait(ctx, s.client, "t")
	_, update := dispatch.Do(ctx, s.client, tasks.Update, &tasks.UpdateTaskRequestParams{TaskID: "t"})
	_, cancel := dispatch.Do(ctx, s.client, tasks.Cancel, &tasks.CancelTaskRequestParams{TaskID: "t"})
	_, listen := s.client.Listen(ctx, following(t, "t"), func(context.Context, string, codec.Value) {})
	for _, err := range []error{call, get, update, cancel, listen} {
		wantCode(t, err, tables.CodeMissingRequiredClientCapability)
	}
}

func TestWatch(t *testing.T) {
	ctx, s := serve(t, true)
	seen := make(chan *tasks.DetailedTask, 2)
	hear := func(_ context.Context, _ string, params codec.Value) {
		seen <- params.(*tasks.TaskStatusNotificationParams).Task()
	}
	feed, err := s.client.Listen(ctx, following(t, s.task.TaskID, "hidden", s.task.TaskID), hear)
	succeeds(t, err)
	defer feed.Close()
	if granted, _, err := tasks.GetTaskIDs(rev, &feed.Granted); !slices.Equal(granted, []string{s.task.TaskID}) {
		t.Errorf("granted %q, %v", granted, err)
	}
	hidden := tasks.NewTask(0, 0)
	hidden.TaskID = "hidden"
	succeeds(t, errors.Join(s.watchers.Publish(ctx, hidden), s.task.Finish(rev, text("done"), nil), s.watchers.Publish(ctx, s.task)))
	select {
	case task := <-seen:
		if encoded(t, task) != encoded(t, s.task) {
			t.Errorf("heard of %s", encoded(t, task))
		}
	case <-ctx.Done():
		t.Error("heard nothing")
	}

	var malformed mcptypes.SubscriptionFilter
	malformed.Extra.Set("taskIds", []byte("[5]"))
	for _, filter := range []mcptypes.SubscriptionFilter{malformed, following(t, make([]string, 1025)...)} {
		_, err := s.client.Listen(ctx, filter, hear)
		wantCode(t, err, tables.CodeInvalidParams)
	}
}
