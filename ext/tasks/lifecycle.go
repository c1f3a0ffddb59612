package tasks

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

type constantError string

func (e constantError) Error() string { return string(e) }

const (
	// ErrEnded refuses a change to a task that has completed, failed or been cancelled.
	ErrEnded constantError = "tasks: the task has ended"
	// ErrCancelled is the outcome of a task that was cancelled.
	ErrCancelled constantError = "tasks: the task was cancelled"
)

// NotFound returns the error that answers a request about an unknown or expired task.
func NotFound(id string) *jsonrpc.Error {
	return dispatch.Errorf(tables.CodeInvalidParams, "no task has the id %.80q", id)
}

// NewTask returns a working task with an id that cannot be guessed. It is kept
// for ttl, and asks to be polled at the given interval. A zero ttl is no limit,
// and a zero interval leaves it to the client.
//
// A task has no lock. Its methods replace its members and never write into
// them, so a plain copy is a snapshot.
func NewTask(ttl, pollInterval time.Duration) *DetailedTask {
	now := timestamp()
	return &DetailedTask{
		TaskID: rand.Text(), Status: StatusWorking, CreatedAt: now, LastUpdatedAt: now,
		TTLMs: milliseconds(ttl), PollIntervalMs: milliseconds(pollInterval),
	}
}

func timestamp() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z07:00") }

func milliseconds(d time.Duration) *int64 {
	if d <= 0 {
		return nil
	}
	return new(max(d.Milliseconds(), 1))
}

// Expired reports whether the task's time to live has run out by now. A task
// with no limit, or with a time of creation that is not RFC 3339, never expires.
func (t *DetailedTask) Expired(now time.Time) bool {
	created, err := time.Parse(time.RFC3339, t.CreatedAt)
	return err == nil && t.TTLMs != nil && now.Sub(created).Milliseconds() >= *t.TTLMs
}

// NeedInput adds to what the task asks of the client. No key may be used twice
// in a task's life; it refuses one that is still unanswered.
func (t *DetailedTask) NeedInput(requests mcptypes.InputRequests) error {
	if len(requests) == 0 {
		return errors.New("tasks: a task that needs input must ask for some")
	}
	all := maps.Clone(requests)
	for key, request := range t.InputRequests {
		if _, taken := all[key]; taken {
			return fmt.Errorf("tasks: the task is already waiting for the input %q", key)
		}
		all[key] = request
	}
	if err := t.transition(StatusInputRequired); err != nil {
		return err
	}
	t.InputRequests = all
	return nil
}

// Answer takes the responses of a tasks/update, and returns those that the task
// was waiting for. It ignores the others. With the last, the task is working again.
func (t *DetailedTask) Answer(responses mcptypes.InputResponses) mcptypes.InputResponses {
	taken, left := mcptypes.InputResponses{}, mcptypes.InputRequests{}
	for key, request := range t.InputRequests {
		if response, ok := responses[key]; ok {
			taken[key] = response
		} else {
			left[key] = request
		}
	}
	switch {
	case len(taken) == 0 || t.Status != StatusInputRequired:
		return nil
	case len(left) == 0:
		t.setStatus(StatusWorking)
	default:
		t.InputRequests, t.LastUpdatedAt = left, timestamp()
	}
	return taken
}

// Finish ends the task with what its request, made at rev, would have returned.
// A result completes it, even one that reports a tool's failure. An error fails
// it, and is an internal error unless it is a *jsonrpc.Error that was built
// here. A result that cannot be encoded fails the task too, and Finish says so.
func (t *DetailedTask) Finish(rev eras.Revision, result codec.Value, err error) error {
	if err != nil {
		return t.fail(rev, err)
	}
	text, err := codec.Marshal(rev, result)
	if err != nil {
		err = fmt.Errorf("the result of the task cannot be sent: %w", err)
		return errors.Join(t.fail(rev, err), err)
	}
	if err := t.transition(StatusCompleted); err != nil {
		return err
	}
	t.Result = text
	return nil
}

func (t *DetailedTask) fail(rev eras.Revision, cause error) error {
	if err := t.transition(StatusFailed); err != nil {
		return err
	}
	rpc, ok := errors.AsType[*jsonrpc.Error](cause)
	if !ok || rpc == nil || rpc.Received() {
		rpc = dispatch.Errorf(tables.CodeInternalError, "%v", cause)
	}
	rpc = tables.Core().TranslateError(rpc, rev)
	t.Error = &Error{Code: rpc.Code, Message: rpc.Message, Data: rpc.Data, Extra: rpc.Extra}
	t.StatusMessage = new(rpc.Message)
	return nil
}

// Cancel ends the task as cancelled. Stopping its work is up to the caller.
func (t *DetailedTask) Cancel() error { return t.transition(StatusCancelled) }

func (t *DetailedTask) transition(next Status) error {
	if t.Status.Terminal() {
		return ErrEnded
	}
	t.setStatus(next)
	return nil
}

// setStatus drops what described the status before.
func (t *DetailedTask) setStatus(next Status) {
	t.Status, t.LastUpdatedAt = next, timestamp()
	t.StatusMessage, t.InputRequests = nil, nil
}
