package dispatch

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// A handshake is the outcome of a legacy peer's initialize. The Conn has the
// session from the moment that the request is admitted, so that it can go on
// reading while Describe and middleware run. Handlers wait for the outcome.
type handshake struct {
	done chan struct{}
	err  error
}

// orderTimeout is how long the user's code may keep Accept from the next frame.
const orderTimeout = 500 * time.Millisecond

// runBeforeNextFrame runs work, which calls the user's code, on another
// goroutine. It waits, so that replies mostly go out in order, but only until the
// peer is sent a request, whose answer must be read, or for orderTimeout.
//
// No outcome rests on that wait: later handlers await the handshake, and list
// changes are held until their subscription has started.
func (conn *Conn) runBeforeNextFrame(work func()) (finished bool) {
	done, asked := make(chan struct{}), make(chan struct{})
	conn.asked.Store(&asked)
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return true
	case <-asked:
	case <-time.After(orderTimeout):
	}
	return false
}

// resumeReading ends the wait of runBeforeNextFrame, if there is one.
func (conn *Conn) resumeReading() {
	if asked := conn.asked.Swap(nil); asked != nil {
		close(*asked)
	}
}

// initialize runs an admitted initialize, or at least starts it.
func (j *Job) initialize() {
	conn, r := j.call.conn, j.call.conn.router
	h := &handshake{done: make(chan struct{})}
	conn.handshake.Store(h)
	previous := conn.session.Swap(j.call.session)
	j.handleOnce = sync.OnceFunc(func() {
		defer close(h.done)
		j.handle()
		if j.err != nil {
			h.err = Errorf(jsonrpc.CodeInvalidRequest, "initialize has failed: send it again")
			conn.session.Store(previous)
		}
	})
	if len(r.middleware) == 0 && r.config.Describe == nil || conn.runBeforeNextFrame(j.handleOnce) {
		j.run()
	}
}

// awaitHandshake holds back a legacy message that overtook its initialize, and
// fails if that did, for middleware may have turned the peer away.
func (c *Call) awaitHandshake(ctx context.Context) error {
	h := c.handshake
	if h == nil {
		return nil
	}
	select {
	case <-h.done:
	case <-ctx.Done():
	}
	// Once the handshake is over, a cancellation is the handler's to see.
	select {
	case <-h.done:
		return h.err
	default:
		return ctx.Err()
	}
}

// handshakeBefore returns the handshake on which a message depends, or nil.
func (conn *Conn) handshakeBefore(row *tables.Row) *handshake {
	if conn.stateless || row.Revision.Era() == eras.Modern || row.Method == tables.MethodInitialize || row.Method == tables.MethodPing {
		return nil
	}
	return conn.handshake.Load()
}

// onInitialized starts the list changes that the peer was promised.
func (r *Router) onInitialized(ctx context.Context, c *Call, _ codec.Value) {
	conn := c.conn
	if c.session == nil || !conn.reachable() || conn.legacyStream().lists.Swap(true) {
		return
	}
	run, err := conn.running.start(ctx, jsonrpc.ID{}, 0, executionLimit{count: math.MaxInt})
	if err != nil {
		return // the Conn has closed
	}
	// The hooks get a Call of their own, for they may outlast the notification's handler.
	own := &Call{conn: conn, route: c.route, header: c.header, session: c.session, handshake: c.handshake, send: conn.send, ctx: run.ctx}
	held := r.holdListChanges(own)
	subscribe := func() {
		defer held.release(r)
		defer own.finish()
		defer conn.running.finish(run)
		if own.awaitHandshake(run.ctx) != nil {
			conn.legacyStream().lists.Store(false)
		} else if err := r.subscribeToLists(run.ctx, own, held); err != nil && err != errPanicked && run.ctx.Err() == nil {
			r.report(ctx, fmt.Errorf("dispatch: a legacy peer gets no list changes: %w", err))
		}
	}
	if len(r.middleware) == 0 && r.config.Describe == nil && len(r.hub.hooks) == 0 {
		subscribe()
	} else {
		conn.runBeforeNextFrame(subscribe)
	}
}
