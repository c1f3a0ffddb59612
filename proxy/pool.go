package proxy

import (
	"context"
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
	closeErr         error // of the connections that close ended
	running          sync.WaitGroup
}

type group struct {
	connections []*connection // oldest first
	tools       toolCache
}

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
	var start time.Time // of the wait
	for {
		if p.closed {
			return nil, dispatch.ErrClosed
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ready, opening, busy := p.find(&n)
		if ready != nil {
			ready.holders++
			if n.operation != nil {
				n.operation.beginOn(ctx, ready)
			}
			return ready, nil
		}
		if start.IsZero() {
			start = time.Now()
		}
		waited, pause := time.Since(start), roomWait
		switch {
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
		opening.holders++ // so that it does not give way before it has served
		defer func() { opening.holders-- }()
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
		conn.holders--
		conn.lastUsed = time.Now()
	})
}
