package main

import (
	"context"
	"fmt"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A pool holds the connections to the upstream server. A legacy session has
// one to itself, since it may build up state there. Modern clients share: one
// connection to a modern server, or one for each set of capabilities to a
// legacy server, which hears those only once.
type pool struct {
	limit int
	open  func(u *upstream, info mcptypes.Implementation, declared *mcptypes.ClientCapabilities) error

	mu        sync.Mutex
	upstreams map[poolKey]*upstream
	closed    bool
	running   sync.WaitGroup
}

type poolKey struct {
	session      *dispatch.Conn
	capabilities string
}

func (p *pool) use(ctx context.Context, c *dispatch.Call, f func(*upstream) error) error {
	u, err := p.acquire(ctx, c)
	if err != nil {
		return err
	}
	defer p.release(u)
	return f(u)
}

// acquire returns the connection that serves a call, which the caller must release.
func (p *pool) acquire(ctx context.Context, c *dispatch.Call) (*upstream, error) {
	u, err := p.find(c)
	if err != nil {
		return nil, err
	}
	select {
	case <-u.connected:
		err = u.connectErr
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		p.release(u)
		return nil, err
	}
	return u, nil
}

// retain is acquire for a connection that the caller already holds.
func (p *pool) retain(u *upstream) {
	p.mu.Lock()
	defer p.mu.Unlock()
	u.users++
}

func (p *pool) release(u *upstream) {
	p.mu.Lock()
	defer p.mu.Unlock()
	u.users--
}

func (p *pool) find(c *dispatch.Call) (*upstream, error) {
	declared, err := clientCapabilities(c)
	if err != nil {
		return nil, err
	}
	text, err := declared.MarshalJSON()
	if err != nil {
		return nil, err
	}
	key, info := poolKey{capabilities: string(text)}, ownInfo()
	if isLegacy(c.Revision()) && c.ClientInfo() != nil {
		key, info = poolKey{session: c.Conn()}, *c.ClientInfo()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.existing(key, c.ID().IsZero())
	if u == nil {
		if err := p.makeRoom(); err != nil {
			return nil, err
		}
		u = newUpstream(key)
		p.upstreams[key] = u
		p.running.Go(func() { p.run(u, info, declared) })
	}
	u.users++
	return u, nil
}

// existing returns a connection that suits the key, or nil. A modern
// notification names no capabilities, so any shared connection suits it.
func (p *pool) existing(key poolKey, notification bool) *upstream {
	if key.session != nil {
		return p.upstreams[key]
	}
	for _, u := range p.upstreams {
		if u.shared() && u.ctx.Err() == nil && (u.key == key || notification || u.modern()) {
			return u
		}
	}
	return nil
}

func (p *pool) makeRoom() error {
	if p.closed {
		return dispatch.ErrClosed
	}
	if len(p.upstreams) < p.limit {
		return nil
	}
	for key, u := range p.upstreams {
		if u.shared() && u.users == 0 {
			delete(p.upstreams, key)
			u.stop()
			return nil
		}
	}
	return fmt.Errorf("all %d connections to the upstream server are in use", p.limit)
}

// run opens a connection, and closes it once it has been stopped.
func (p *pool) run(u *upstream, info mcptypes.Implementation, declared *mcptypes.ClientCapabilities) {
	if !u.shared() {
		u.key.session.AfterClose(u.stop)
	}
	if err := p.open(u, info, declared); err != nil {
		u.connectErr = fmt.Errorf("the upstream server: %w", err)
		p.forget(u) // so that the next request tries again
		u.stop()
	}
	close(u.connected)
	<-u.ctx.Done()
	p.forget(u)
	if u.client != nil {
		_ = u.client.Close() // no client waits to hear how the server exited
	}
}

func (p *pool) forget(u *upstream) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.upstreams[u.key] == u {
		delete(p.upstreams, u.key)
	}
}

// close returns once every connection has been closed.
func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	for _, u := range p.upstreams {
		u.stop()
	}
	p.mu.Unlock()
	p.running.Wait()
}
