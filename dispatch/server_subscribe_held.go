package dispatch

import (
	"context"

	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/tables"
)

// heldChanges queue the list changes that are published while the hooks decide on a
// legacy peer's subscription, for it gets no acknowledgment that says when that
// began. Each list has a stand-in subscription, whose stream is not flushed yet.
type heldChanges map[topic]*Subscription

// holdListChanges starts to hold changes. The caller must release them.
func (r *Router) holdListChanges(c *Call) heldChanges {
	held := heldChanges{}
	for _, change := range features.Changes {
		if change.Flag != nil && r.row(change.Method, c.Revision(), tables.Server).Live() {
			t, queue := topic{method: change.Method}, &stream{conn: c.conn, rev: c.Revision(), flushing: true}
			held[t] = &Subscription{stream: queue, ctx: context.Background(), topics: topics{t: nil}}
			r.hub.add(held[t])
		}
	}
	return held
}

// forward passes on the changes that s was granted, even those whose Publish is still under way.
func (held heldChanges) forward(s *Subscription) {
	push := func(_ context.Context, frame []byte) error { return s.stream.push(frame) }
	for t, standIn := range held {
		if queue := standIn.stream; s.ctx.Err() == nil && s.granted().has(t) {
			queue.wake = func() { go queue.flush(s.ctx, push) }
			queue.flush(s.ctx, push) // which fails only if the peer has gone, or is a whole backlog behind
		}
	}
}

func (held heldChanges) release(r *Router) {
	for _, standIn := range held {
		r.hub.remove(standIn)
	}
}
