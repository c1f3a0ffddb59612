package main

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
)

// An operation is a client's request while the server works on it. To a modern
// client it may be several calls, with a question between each and the next.
type operation struct {
	conn *dispatch.Conn
	call atomic.Pointer[dispatch.Call] // nil between two calls

	done   chan struct{} // closed once result and err are set
	result codec.Value
	err    error

	// The rest is for an operation that takes a legacy server's questions to a modern client.
	questions chan *question
	cancel    context.CancelFunc
	asked     int // guarded by operations
}

func newOperation(c *dispatch.Call) *operation {
	e := &operation{conn: c.Conn(), done: make(chan struct{})}
	e.call.Store(c)
	return e
}

func (e *operation) takesQuestions() bool { return e.questions != nil }

// operationKey finds, in a context, the operation that a server's message belongs to.
type operationKey struct{}

// operations are those under way on one connection.
type operations struct {
	mu   sync.Mutex
	list []*operation
}

// add first waits, if the operation must have a turn, until no other client's
// operation takes questions.
func (es *operations) add(ctx context.Context, e *operation, needsTurn bool) error {
	for {
		es.mu.Lock()
		i := slices.IndexFunc(es.list, func(other *operation) bool { return needsTurn && other.takesQuestions() && other.conn != e.conn })
		if i < 0 {
			es.list = append(es.list, e)
			es.mu.Unlock()
			return nil
		}
		ahead := es.list[i]
		es.mu.Unlock()
		select {
		case <-ahead.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (es *operations) remove(e *operation) {
	es.mu.Lock()
	defer es.mu.Unlock()
	es.list = slices.DeleteFunc(es.list, func(other *operation) bool { return other == e })
}

// candidates returns the operations that a message may belong to. Only HTTP
// says which one. If they are not all one client's there are none, so that no
// client is shown what was meant for another.
func (es *operations) candidates(ctx context.Context, fits func(*operation) bool) (found []*operation) {
	if e, ok := ctx.Value(operationKey{}).(*operation); ok {
		if !fits(e) {
			return nil
		}
		return []*operation{e}
	}
	for _, e := range es.list {
		if !fits(e) {
			continue
		}
		if len(found) > 0 && e.conn != found[0].conn {
			return nil
		}
		found = append(found, e)
	}
	return found
}

// callFor returns the call on whose stream a message belongs, or nil.
func (es *operations) callFor(ctx context.Context) *dispatch.Call {
	es.mu.Lock()
	defer es.mu.Unlock()
	for _, e := range slices.Backward(es.candidates(ctx, func(*operation) bool { return true })) {
		if c := e.call.Load(); c != nil {
			return c
		}
	}
	return nil
}

// toAsk returns the operation that is to carry a question, or nil. It spreads
// them out, for a client allows each request only a few rounds.
func (es *operations) toAsk(ctx context.Context) *operation {
	es.mu.Lock()
	defer es.mu.Unlock()
	found := es.candidates(ctx, (*operation).takesQuestions)
	if found == nil {
		return nil
	}
	e := slices.MinFunc(found, func(a, b *operation) int { return a.asked - b.asked })
	e.asked++
	return e
}
