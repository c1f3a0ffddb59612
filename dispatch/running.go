package dispatch

import (
	"context"
	"sync"

	"github.com/mcpwire/mcpwire/jsonrpc"
)

// running tracks the handlers that work for one peer, so that they can be
// counted and cancelled.
type running struct {
	mu     sync.Mutex
	closed bool
	// One request at a time, as over HTTP, needs no map.
	firstKey    taskKey
	firstCancel context.CancelCauseFunc
	others      map[taskKey]context.CancelCauseFunc
	serial      uint64
	bytes       int // the sum of the tasks' sizes
}

// A taskKey is a request's id, or a notification's serial number.
type taskKey struct {
	id     jsonrpc.ID
	serial uint64
}

// A task is one running handler's context.
type task struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	key    taskKey
	size   int
}

// A taskLimit bounds the tasks in number and in bytes.
type taskLimit struct{ count, bytes int }

// smallMessage is the size up to which the bound on the number of tasks is enough.
// A ping or a cancellation thus finds room among large requests.
const smallMessage = 4 << 10

// start starts the task for a message of that size. One large message always has room.
func (r *running) start(ctx context.Context, id jsonrpc.ID, size int, limit taskLimit) (task, error) {
	if size <= smallMessage {
		size = 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := taskKey{id: id}
	if id.IsZero() {
		r.serial++
		key.serial = r.serial
	}
	switch {
	case r.closed:
		return task{}, ErrClosed
	case r.find(key) != nil:
		return task{}, Errorf(jsonrpc.CodeInvalidRequest, "a request with this id is still running")
	case r.count() >= limit.count:
		return task{}, Errorf(jsonrpc.CodeInternalError, "too many requests at once: the limit is %d", limit.count)
	case size > 0 && r.bytes > 0 && r.bytes+size > limit.bytes:
		return task{}, Errorf(jsonrpc.CodeInternalError, "too many large requests at once: the limit is %d bytes", limit.bytes)
	}
	r.bytes += size
	ctx, cancel := context.WithCancelCause(ctx)
	switch {
	case r.firstCancel == nil:
		r.firstKey, r.firstCancel = key, cancel
	case r.others == nil:
		r.others = map[taskKey]context.CancelCauseFunc{key: cancel}
	default:
		r.others[key] = cancel
	}
	return task{ctx, cancel, key, size}, nil
}

func (r *running) count() int {
	if r.firstCancel == nil {
		return len(r.others)
	}
	return len(r.others) + 1
}

func (r *running) find(key taskKey) context.CancelCauseFunc {
	if r.firstCancel != nil && r.firstKey == key {
		return r.firstCancel
	}
	return r.others[key]
}

// finish ends a task, and reports whether its peer still wants a response.
func (r *running) finish(t task) bool {
	r.mu.Lock()
	if r.firstCancel != nil && r.firstKey == t.key {
		r.firstKey, r.firstCancel = taskKey{}, nil
	} else {
		delete(r.others, t.key)
	}
	r.bytes -= t.size
	closed := r.closed
	r.mu.Unlock()
	wanted := !closed && (t.ctx.Err() == nil || context.Cause(t.ctx) != ErrCancelled)
	t.cancel(nil)
	return wanted
}

func (r *running) cancel(id jsonrpc.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel := r.find(taskKey{id: id}); cancel != nil {
		cancel(ErrCancelled)
	}
}

func (r *running) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	if r.firstCancel != nil {
		r.firstCancel(ErrClosed)
	}
	for _, cancel := range r.others {
		cancel(ErrClosed)
	}
}
