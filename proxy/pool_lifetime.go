package proxy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// sweepInterval is how often a shared connection is looked at, to close it if it is of no more use.
const sweepInterval = 10 * time.Second

// makeRoom reports whether another connection may be opened. The shared one that has been
// idle longest is closed for it. After a long wait, one whose question goes unanswered counts as idle.
func (p *pool) makeRoom(n *need, waitedLong bool) bool {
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
			idle := conn.holders == 0 && (len(conn.operations) == 0 || waitedLong) && (!conn.hasLastingUse() || conn.quarantined())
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

// hasLastingUse reports whether a client would lose something with the connection, even between calls.
func (conn *connection) hasLastingUse() bool { return conn.subscriptions > 0 || conn.tasks.remain() }

// count returns the counter of a connection's kind.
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
		if conn.openedFor.client == n.client && conn.holders+conn.subscriptions == 0 && !conn.hasServed {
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
			delete(p.groups, conn.openedFor.groupKey)
		}
	}
}

// run opens a connection once the one that it replaces, if any, has closed. It closes it once it has been stopped.
func (p *pool) run(conn, replaced *connection) {
	defer close(conn.closed)
	if !conn.shared() {
		conn.openedFor.session.AfterClose(conn.stop)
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
	if err != nil {
		return
	}
	p.watch(conn)
	closing := false
	p.change(func() {
		p.remove(conn)
		closing = p.closed
	})
	switch err := conn.client.Close(); {
	case err == nil:
	case closing:
		p.change(func() {
			p.closeErr = errors.Join(p.closeErr, fmt.Errorf("proxy: closing a connection: %w", withoutURL(err)))
		})
	case !conn.lost.Load(): // or else the log has it
		p.proxy.log.once("a connection did not end cleanly", "error", errorText(err))
	}
}

// watch returns once a connection has been stopped. Meanwhile one timer serves all its operations.
func (p *pool) watch(conn *connection) {
	var sweeps <-chan time.Time
	if conn.shared() && conn.openedFor.overHTTP {
		sweeps = time.Tick(sweepInterval)
	}
	expiry := time.NewTimer(p.proxy.config.Timeout)
	for {
		select {
		case <-conn.ctx.Done():
			return
		case <-expiry.C:
			expiry.Reset(conn.expireOperations())
		case <-sweeps:
			p.stopIfUseless(conn)
		}
	}
}

func (p *pool) stopIfUseless(conn *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := time.Since(conn.lastUsed)
	useless := conn.quarantined() && idle >= sweepInterval || idle >= p.proxy.config.HTTP.IdleTimeout && !conn.hasLastingUse()
	if useless && conn.holders == 0 && len(conn.operations) == 0 {
		conn.stop()
	}
}

// close returns once every connection has been closed.
func (p *pool) close() error {
	p.change(func() {
		p.closed = true
		for _, g := range p.groups {
			for _, conn := range g.connections {
				conn.stop()
			}
		}
	})
	p.running.Wait()
	return p.closeErr
}
