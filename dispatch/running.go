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
	firstKey    executionKey
	firstCancel context.CancelCauseFunc
	others      map[executionKey]context.CancelCauseFunc
	serial      uint64
	bytes       int // the sum of the executions' sizes
}

// An executionKey is a request's id, or a notification's serial number.
type executionKey struct {
	id     jsonrpc.ID
	serial uint64
}

// An execution is one running handler's context.
type execution struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	key    executionKey
	size   int
}

// An executionLimit bounds the executions in number and in bytes.
type executionLimit struct{ count, bytes int }

// smallMessage is the size up to which the bound on the number of executions is enough.
// A ping or a cancellation thus finds room among large requests.
const smallMessage = 4 << 10

// start starts the execution for a message of that size. One large message always has room.
func (r *running) start(ctx context.Context, id jsonrpc.ID, size int, limit executionLimit) (execution, error) {
	if size <= smallMessage {
		size = 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := executionKey{id: id}
	if id.IsZero() {
		r.serial++
		key.serial = r.serial
	}
	switch {
	case r.closed:
		return execution{}, ErrClosed
	case r.find(key) != nil:
		return execution{}, Errorf(jsonrpc.CodeInvalidRequest, "a request with this id is still running")
	case r.count() >= limit.count:
		return execution{}, Errorf(jsonrpc.CodeInternalError, "too many requests at once: the limit is %d", limit.count)
	case size > 0 && r.bytes > 0 && r.bytes+size > limit.bytes:
		return execution{}, Errorf(jsonrpc.CodeInternalError, "too many large requests at once: the limit is %d bytes", limit.bytes)
	}
	r.bytes += size
	ctx, cancel := context.WithCancelCause(ctx)
	switch {
	case r.firstCancel == nil:
		r.firstKey, r.firstCancel = key, cancel
	case r.others == nil:
		r.others = map[executionKey]context.CancelCauseFunc{key: cancel}
	default:
		r.others[key] = cancel
	}
	return execution{ctx, cancel, key, size}, nil
}

func (r *running) count() int {
	if r.firstCancel == nil {
		return len(r.others)
	}
	return len(r.others) + 1
}

func (r *running) find(key executionKey) context.CancelCauseFunc {
	if r.firstCancel != nil && r.firstKey == key {
		return r.firstCancel
	}
	return r.others[key]
}

// finish ends an execution, and reports whether its peer still wants a response.
func (r *running) finish(e execution) bool {
	r.mu.Lock()
	if r.firstCancel != nil && r.firstKey == e.key {
		r.firstKey, r.firstCancel = executionKey{}, nil
	} else {
		delete(r.others, e.key)
	}
	r.bytes -= e.size
	closed := r.closed
	r.mu.Unlock()
	wanted := !closed && (e.ctx.Err() == nil || context.Cause(e.ctx) != ErrCancelled)
	e.cancel(nil)
	return wanted
}

func (r *running) cancel(id jsonrpc.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel := r.find(executionKey{id: id}); cancel != nil {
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
