package main

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
)

// An errand is a client's request while the server works on it. To a modern
// client it may be several calls, with a question between each and the next.
type errand struct {
	conn *dispatch.Conn
	call atomic.Pointer[dispatch.Call] // nil between two calls

	done   chan struct{} // closed once result and err are set
	result codec.Value
	err    error

	// The rest is for an errand that takes a legacy server's questions to a modern client.
	questions chan *question
	cancel    context.CancelFunc
	asked     int // guarded by errands
}

func newErrand(c *dispatch.Call) *errand {
	e := &errand{conn: c.Conn(), done: make(chan struct{})}
	e.call.Store(c)
	return e
}

func (e *errand) takesQuestions() bool { return e.questions != nil }

// errandKey finds, in a context, the errand that a server's message came of.
type errandKey struct{}

// errands are those under way on one connection.
type errands struct {
	mu   sync.Mutex
	list []*errand
}

// add first waits, if the errand must have a turn, until no other client's
// errand takes questions.
func (es *errands) add(ctx context.Context, e *errand, needsTurn bool) error {
	for {
		es.mu.Lock()
		i := slices.IndexFunc(es.list, func(other *errand) bool { return needsTurn && other.takesQuestions() && other.conn != e.conn })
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

func (es *errands) remove(e *errand) {
	es.mu.Lock()
	defer es.mu.Unlock()
	es.list = slices.DeleteFunc(es.list, func(other *errand) bool { return other == e })
}

// candidates returns the errands that a message may have come of. Only HTTP
// says which one. If they are not all one client's there are none, so that no
// client is shown what was meant for another.
func (es *errands) candidates(ctx context.Context, fits func(*errand) bool) (found []*errand) {
	if e, ok := ctx.Value(errandKey{}).(*errand); ok {
		if !fits(e) {
			return nil
		}
		return []*errand{e}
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
func (es *errands) callFor(ctx context.Context) *dispatch.Call {
	es.mu.Lock()
	defer es.mu.Unlock()
	for _, e := range slices.Backward(es.candidates(ctx, func(*errand) bool { return true })) {
		if c := e.call.Load(); c != nil {
			return c
		}
	}
	return nil
}

// toAsk returns the errand that is to carry a question, or nil. It spreads
// them out, for a client allows each request only a few rounds.
func (es *errands) toAsk(ctx context.Context) *errand {
	es.mu.Lock()
	defer es.mu.Unlock()
	found := es.candidates(ctx, (*errand).takesQuestions)
	if found == nil {
		return nil
	}
	e := slices.MinFunc(found, func(a, b *errand) int { return a.asked - b.asked })
	e.asked++
	return e
}
