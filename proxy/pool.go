package proxy

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	// turnWait is how long a call waits for a busy process before another is started.
	turnWait = 250 * time.Millisecond
	// roomWait is how long a call waits when no more connections may be opened.
	roomWait = 10 * time.Second
	// sweepInterval is how often a shared connection is looked at, to close it if it is of no more use.
	sweepInterval = 10 * time.Second
)

// A pool holds the connections to the server. A legacy session has one to
// itself, since it may build up state there. The other clients of one user share
// as [connection.admits] allows.
type pool struct {
	proxy *Proxy

	mu               sync.Mutex
	groups           map[groupKey]*group
	shared, sessions int           // the connections of each kind
	changed          chan struct{} // closed when a call that waits should look again; nil if none does
	closed           bool
	running          sync.WaitGroup
}

type group struct {
	connections []*connection // oldest first
	tools       toolCache
}

func (p *pool) init(proxy *Proxy) { p.proxy, p.groups = proxy, map[groupKey]*group{} }

// change runs f under the lock, and has the calls that wait look again.
func (p *pool) change(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f()
	if p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}

// acquire returns a connection that meets the need, which the caller must release.
func (p *pool) acquire(ctx context.Context, n need) (*connection, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for start := time.Now(); ; {
		if p.closed {
			return nil, dispatch.ErrClosed
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ready, opening, busy := p.find(&n)
		waited, pause := time.Since(start), roomWait
		switch {
		case ready != nil:
			ready.users++
			ready.begin(n.operation)
			return ready, nil
		case opening != nil:
		case busy && p.proxy.upstream.processes && waited < turnWait:
			pause = turnWait - waited
		case p.makeRoom(&n, waited >= roomWait):
			opening = p.open(ctx, n)
		case waited >= roomWait:
			return nil, dispatch.Errorf(tables.CodeInternalError, "all %d connections to the upstream server are in use", p.proxy.config.MaxConnections)
		default:
			pause = roomWait - waited
		}
		if err := p.wait(ctx, opening, pause); err != nil {
			return nil, err
		}
	}
}

// find returns the oldest connection that admits the need, or else one that is being opened.
// busy says that one would, but for its calls under way.
func (p *pool) find(n *need) (ready, opening *connection, busy bool) {
	g := p.groups[n.groupKey]
	if g == nil {
		return nil, nil, false
	}
	for _, conn := range g.connections {
		switch {
		case conn.ctx.Err() != nil:
		case !conn.connected:
			opening = conn
		case !conn.suits(n):
		case conn.admits(n):
			return conn, nil, false
		default:
			busy = true
		}
	}
	return nil, opening, busy
}

// wait gives up the lock until something changes. It fails if opening, which may be nil, does.
func (p *pool) wait(ctx context.Context, opening *connection, pause time.Duration) error {
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	changed := p.changed
	if opening != nil {
		opening.users++ // so that it does not give way before it has served
		defer func() { opening.users-- }()
	}
	p.mu.Unlock()
	select {
	case <-changed:
	case <-ctx.Done():
	case <-time.After(pause):
	}
	p.mu.Lock()
	switch {
	case opening == nil || !opening.connected:
		return nil
	case opening.connectErr == nil && opening.ctx.Err() != nil:
		return dispatch.ErrClosed // trying again could start a crashing server without end
	}
	return opening.connectErr
}

func (p *pool) release(conn *connection) {
	p.change(func() {
		conn.users--
		conn.lastUsed = time.Now()
	})
}

// makeRoom reports whether another connection may be opened. The shared one that
// has been idle longest gives way, and if pressed, so does one whose question goes unanswered.
func (p *pool) makeRoom(n *need, pressed bool) bool {
	if n.session != nil {
		// The HTTP handler ends idle sessions, but only once the new one's handshake is over.
		return p.sessions < 2*p.proxy.config.HTTP.MaxSessions
	}
	if p.shared < p.proxy.config.MaxConnections {
		return true
	}
	var oldest *connection
	for _, g := range p.groups {
		for _, conn := range g.connections {
			idle := conn.users == 0 && (len(conn.operations) == 0 || pressed) && (conn.subscriptions == 0 || conn.quarantined())
			if conn.shared() && idle && (oldest == nil || conn.lastUsed.Before(oldest.lastUsed)) {
				oldest = conn
			}
		}
	}
	if oldest != nil {
		p.remove(oldest)
	}
	return oldest != nil
}

func (p *pool) count(conn *connection) *int {
	if conn.shared() {
		return &p.shared
	}
	return &p.sessions
}

func (p *pool) open(ctx context.Context, n need) *connection {
	replaced := p.removeUnused(&n)
	g := p.groups[n.groupKey]
	if g == nil {
		g = new(group)
		p.groups[n.groupKey] = g
	}
	conn := newConnection(ctx, p.proxy, g, n)
	g.connections = append(g.connections, conn)
	*p.count(conn)++
	p.running.Go(func() { p.run(conn, replaced) })
	return conn
}

// removeUnused closes a connection that a client on stdio has used only to look
// at the server. Many a server cannot run twice at once.
func (p *pool) removeUnused(n *need) *connection {
	g := p.groups[groupKey{}]
	if g == nil || n.overHTTP {
		return nil
	}
	for _, conn := range g.connections {
		if conn.opened.client == n.client && conn.users+conn.subscriptions == 0 && !conn.hasServed {
			p.remove(conn)
			return conn
		}
	}
	return nil
}

// remove has a connection closed, and frees its place at once.
func (p *pool) remove(conn *connection) {
	conn.stop()
	g := conn.group
	if i := slices.Index(g.connections, conn); i >= 0 {
		g.connections = slices.Delete(g.connections, i, i+1)
		*p.count(conn)--
		if len(g.connections) == 0 {
			delete(p.groups, conn.opened.groupKey)
		}
	}
}

// run opens a connection once the one that it replaces, if any, has closed. It closes it once it has been stopped.
func (p *pool) run(conn, replaced *connection) {
	defer close(conn.closed)
	if !conn.shared() {
		conn.opened.session.AfterClose(conn.stop)
	}
	if replaced != nil {
		<-replaced.closed
	}
	err := conn.connect()
	p.change(func() {
		conn.connected, conn.connectErr, conn.lastUsed = true, err, time.Now()
		if err != nil {
			p.remove(conn) // so that the next request tries again
		}
	})
	if err == nil {
		p.sweep(conn)
		p.change(func() { p.remove(conn) })
		_ = conn.client.Close() // no client waits to hear how the server exited
	}
}

// sweep returns once a connection has been stopped, and stops one that is of no more use.
func (p *pool) sweep(conn *connection) {
	var ticks <-chan time.Time
	if conn.shared() && conn.opened.overHTTP {
		ticks = time.Tick(sweepInterval)
	}
	for {
		select {
		case <-conn.ctx.Done():
			return
		case <-ticks:
		}
		p.mu.Lock()
		idle := time.Since(conn.lastUsed)
		useless := conn.quarantined() && idle >= sweepInterval || conn.subscriptions == 0 && idle >= p.proxy.config.HTTP.IdleTimeout
		if useless && conn.users == 0 && len(conn.operations) == 0 {
			conn.stop()
		}
		p.mu.Unlock()
	}
}

// close returns once every connection has been closed.
func (p *pool) close() {
	p.change(func() {
		p.closed = true
		for _, g := range p.groups {
			for _, conn := range g.connections {
				conn.stop()
			}
		}
	})
	p.running.Wait()
}
