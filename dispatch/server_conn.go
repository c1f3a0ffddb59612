package dispatch

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A SendFunc carries one frame to the peer. It may keep the frame, must be
// safe for concurrent use, and should return once ctx is done.
type SendFunc func(ctx context.Context, frame []byte) error

// ConnOptions describe what carries a [Conn].
type ConnOptions struct {
	// Send carries the frames that belong to no request: a legacy peer's change
	// notifications and pings. Without it, a legacy peer is promised none.
	Send SendFunc
	// Stateless says that the peer's other frames reach other Conns. A legacy
	// request is then served without initialize, at the revision that its header
	// names or else at 2025-03-26, and the peer cannot be sent requests.
	Stateless bool
	// Session resumes a legacy conversation. Subscriptions are not part of it.
	Session *Session
}

// A Session is what a legacy peer has negotiated. It suits encoding/json.
type Session struct {
	Revision     eras.Revision               `json:"revision"`
	Info         mcptypes.Implementation     `json:"clientInfo"`
	Capabilities mcptypes.ClientCapabilities `json:"capabilities"`
	LogLevel     mcptypes.LoggingLevel       `json:"logLevel,omitzero"`
}

// A Conn serves one peer: a pipe, an HTTP session, or one HTTP request. It has
// no goroutine of its own and is safe for concurrent use.
type Conn struct {
	router    *Router
	send      SendFunc
	stateless bool
	session   atomic.Pointer[Session]       // replaced, never changed
	handshake atomic.Pointer[handshake]     // the last
	asked     atomic.Pointer[chan struct{}] // see runBeforeNextFrame
	overHTTP  atomic.Bool                   // a frame has come with headers
	running   running                       // the peer's requests
	pending   pending                       // ours

	mu         sync.Mutex
	drained    bool
	closed     bool
	streams    map[*stream]struct{}
	legacy     *legacyStream
	lastQueued func() // see Job.queue
	afterClose []func()
}

// NewConn returns a Conn, which the caller must close.
func (r *Router) NewConn(opts ConnOptions) *Conn {
	conn := &Conn{router: r, send: opts.Send, stateless: opts.Stateless}
	if opts.Session != nil {
		conn.session.Store(new(*opts.Session))
	}
	return conn
}

// Session returns a legacy peer's state, and reports whether it has initialized.
func (conn *Conn) Session() (Session, bool) {
	if session := conn.session.Load(); session != nil {
		return *session, true
	}
	return Session{}, false
}

func (conn *Conn) reachable() bool { return conn.send != nil && !conn.stateless }

// Drain is for a peer that will send no more, or a server that is shutting
// down. It ends the listen streams gracefully and fails the requests that wait
// for the peer, now and from now on. Other handlers run to their end.
func (conn *Conn) Drain() {
	conn.mu.Lock()
	streams := conn.streams
	conn.drained, conn.streams = true, nil
	conn.mu.Unlock()
	for s := range streams {
		s.end(errGraceful)
	}
	conn.pending.fail(ErrClosed)
}

// Close cancels the running handlers, whose requests get no response, and ends
// the subscriptions. It does not wait for them. Closing twice does no harm.
func (conn *Conn) Close() {
	conn.running.close()
	conn.Drain()
	conn.mu.Lock()
	funcs := conn.afterClose
	conn.closed, conn.afterClose = true, nil
	conn.mu.Unlock()
	for _, f := range funcs {
		f()
	}
}

// AfterClose has Close call f, or calls it now if the Conn is closed. It is
// for releasing what a handler keeps per peer.
func (conn *Conn) AfterClose(f func()) {
	conn.mu.Lock()
	closed := conn.closed
	if !closed {
		conn.afterClose = append(conn.afterClose, f)
	}
	conn.mu.Unlock()
	if closed {
		f()
	}
}
