package tasks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// The pause between polls if the server names none, and the bounds on one that it names.
const (
	defaultInterval = time.Second
	minInterval     = 10 * time.Millisecond
	maxInterval     = time.Hour
)

// cancelTimeout bounds the tasks/cancel that follows the end of a caller's context.
const cancelTimeout = 2 * time.Second

// CallTool calls a tool and returns its result, by way of [Wait] if the server
// makes a task of it. The first poll waits for the interval that the server names.
// The options apply to tools/call alone. If it gives up on a task that has not
// ended, as when ctx is done, it asks the server to cancel it.
func CallTool(ctx context.Context, c *dispatch.Client, params *mcptypes.CallToolRequestParams, opts ...dispatch.RequestOption) (*mcptypes.CallToolResult, error) {
	result, err := dispatch.Do(ctx, c, tables.CallTool, params, opts...)
	created := Created(err)
	if created == nil {
		return result, err
	}
	pause := interval(created.PollIntervalMs)
	if created.PollIntervalMs != nil {
		_ = sleep(ctx, pause) // if ctx is done, the poll says so
	}
	ended, err := pollToEnd(ctx, c, created.TaskID, pause)
	if err != nil {
		cancelTask(ctx, c, created.TaskID)
		return nil, err
	}
	return outcome(ctx, c, ended)
}

// cancelTask cancels a task whose id nobody else knows. A failure is ignored.
func cancelTask(ctx context.Context, c *dispatch.Client, id string) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
	defer stop()
	_, _ = dispatch.Do(ctx, c, Cancel, &CancelTaskRequestParams{TaskID: id})
}

// Created returns the task that the error of a tools/call stands for, or nil.
func Created(err error) *CreateTaskResult {
	interim, ok := errors.AsType[*tables.Interim](err)
	if !ok {
		return nil
	}
	created, _ := interim.Result.(*CreateTaskResult)
	return created
}

// Wait polls a tool's task to its end, and returns its [DetailedTask.Outcome].
// It answers each request for input once, with the client's handlers. When ctx
// is done the task goes on, and Wait can take it up again.
func Wait(ctx context.Context, c *dispatch.Client, id string) (*mcptypes.CallToolResult, error) {
	ended, err := pollToEnd(ctx, c, id, defaultInterval)
	if err != nil {
		return nil, err
	}
	return outcome(ctx, c, ended)
}

func outcome(ctx context.Context, c *dispatch.Client, t *DetailedTask) (*mcptypes.CallToolResult, error) {
	server, err := c.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return t.Outcome(server.Revision)
}

// pollToEnd returns the task's last state.
func pollToEnd(ctx context.Context, c *dispatch.Client, id string, pause time.Duration) (last *DetailedTask, err error) {
	answered := map[string]bool{}
	for last, err = range poll(ctx, c, id, pause, nil) {
		if err == nil && last.Status == StatusInputRequired {
			err = answer(ctx, c, last, answered)
		}
		if err != nil {
			return nil, err
		}
	}
	return last, nil
}

// answer skips what it has answered before, for a server may be slow to show an update.
func answer(ctx context.Context, c *dispatch.Client, task *DetailedTask, answered map[string]bool) error {
	fresh := maps.Clone(task.InputRequests)
	maps.DeleteFunc(fresh, func(key string, _ mcptypes.InputRequest) bool { return answered[key] })
	if len(fresh) == 0 {
		return nil
	}
	responses, err := c.AnswerInput(ctx, fresh)
	if err != nil {
		return err
	}
	for key := range fresh {
		answered[key] = true
	}
	_, err = doWithRetries(ctx, c, interval(task.PollIntervalMs), Update, &UpdateTaskRequestParams{TaskID: task.TaskID, InputResponses: responses})
	return err
}

// Poll yields a task's state now, and again after each pause that the server
// asks for, until it has ended. An error is the last thing yielded. It waits out
// HTTP 429, and tries five more times after an error that suggests an outage.
func Poll(ctx context.Context, from dispatch.Peer, id string, opts ...dispatch.RequestOption) iter.Seq2[*DetailedTask, error] {
	return poll(ctx, from, id, defaultInterval, opts)
}

// poll takes the pause to leave after a first poll that fails.
func poll(ctx context.Context, from dispatch.Peer, id string, firstPause time.Duration, opts []dispatch.RequestOption) iter.Seq2[*DetailedTask, error] {
	return func(yield func(*DetailedTask, error) bool) {
		pause := firstPause
		for {
			result, err := doWithRetries(ctx, from, pause, Get, &GetTaskRequestParams{TaskID: id}, opts...)
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(result.Task(), nil) || result.Status.Terminal() {
				return
			}
			pause = interval(result.PollIntervalMs)
			if err := sleep(ctx, pause); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

func interval(ms *int64) time.Duration {
	if ms == nil {
		return defaultInterval
	}
	return time.Duration(min(max(*ms, minInterval.Milliseconds()), maxInterval.Milliseconds())) * time.Millisecond
}

// Outcome returns what the tools/call behind an ended task, made at rev, would
// have: its result, its *jsonrpc.Error, or [ErrCancelled]. The result may lack
// resultType, as it does in the extension's own samples.
func (t *DetailedTask) Outcome(rev eras.Revision, opts ...codec.Option) (*mcptypes.CallToolResult, error) {
	switch t.Status {
	case StatusCompleted:
		result := new(mcptypes.CallToolResult)
		if err := codec.Unmarshal(rev, withResultType(t.Result), result, opts...); err != nil {
			return nil, fmt.Errorf("tasks: the result of task %.80q: %w", t.TaskID, err)
		}
		return result, nil
	case StatusFailed:
		return nil, t.Error.received(rev)
	case StatusCancelled:
		return nil, ErrCancelled
	}
	return nil, fmt.Errorf("tasks: task %.80q has not ended", t.TaskID)
}

// withResultType gives resultType to a result that has other members but not that one.
func withResultType(result []byte) []byte {
	if rawjson.Find(result, "resultType") == nil && rawjson.Find(result, "content") != nil {
		_, members, _ := bytes.Cut(result, []byte("{"))
		return append([]byte(`{"resultType":"complete",`), members...)
	}
	return result
}

// received reads the error as if from a response, so that a server which
// returns it does not pass it off as its own.
func (v *Error) received(rev eras.Revision) error {
	text, err := codec.Marshal(rev, v)
	rpc := new(jsonrpc.Error)
	if err == nil {
		err = rpc.UnmarshalJSON(text)
	}
	if err != nil {
		return fmt.Errorf("tasks: the error of a failed task: %w", err)
	}
	return rpc
}
