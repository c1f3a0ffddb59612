package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/mcptypes"
)

// A restarter is a [Carrier] that can start its server anew.
type restarter interface {
	Restart(ctx context.Context) error
}

// steadyRun is how long a server must run for its exit not to lengthen the back-off.
const steadyRun = 10 * time.Second

// serverState says whether the server behind a carrier is running.
type serverState struct {
	mu          sync.Mutex
	negotiating bool  // so an exit may be the probe's doing
	stopped     error // why the carrier has failed, until it is restarted
	startedAt   time.Time
	quickExits  int       // in a row
	notBefore   time.Time // of the next restart
}

// carrierFailed is told what a carrier has lost: a session, its stream, or the server.
func (c *Client) carrierFailed(err error) {
	switch l := c.link.Load(); {
	case !errors.Is(err, ErrSessionLost) && !errors.Is(err, ErrStreamBroken):
		c.serverStopped(nil, cmp.Or(err, error(ErrClosed)))
	case !l.session: // it was an earlier link's
	case errors.Is(err, ErrSessionLost):
		c.drop(l, err)
	default:
		l.loseStream(err)
	}
}

// serverStopped fails what is under way, and the client too unless the server may
// be restarted. If the failure was seen on a link, it is old news once that is dropped.
func (c *Client) serverStopped(seenOn *link, err error) {
	s := &c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	switch _, able := c.carrier.(restarter); {
	case s.stopped != nil, seenOn != nil && seenOn.ctx.Err() != nil:
		return
	case !able, !c.config.Restart && !s.negotiating:
		c.fail(err)
		return
	}
	s.stopped = err
	s.delayRestart()
	if c.config.Restart {
		err = fmt.Errorf("%w: %w", ErrStreamBroken, err)
	}
	c.drop(c.link.Load(), err)
	c.pending.fail(err)
}

// delayRestart needs the lock.
func (s *serverState) delayRestart() {
	if time.Since(s.startedAt) >= steadyRun {
		s.quickExits = 0
	}
	s.notBefore = time.Now().Add(backOff(s.quickExits))
	s.quickExits++
}

// beginNegotiation starts the carrier, or the server again if it has stopped.
func (c *Client) beginNegotiation(ctx context.Context) error {
	s := &c.server
	s.mu.Lock()
	s.negotiating = true
	stopped, notBefore := s.stopped, s.notBefore
	s.mu.Unlock()
	switch {
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	case c.link.Load() == nil:
		c.startCarrier()
	case stopped != nil:
		if err := c.sleep(ctx, time.Until(notBefore)); err != nil {
			return fmt.Errorf("%w while waiting to restart the server (%v)", err, stopped)
		}
		return c.restart(ctx)
	}
	return nil
}

// endNegotiation acts on an exit that was left for the negotiation to deal with.
func (c *Client) endNegotiation() {
	s := &c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.negotiating = false
	if s.stopped == nil {
		return
	}
	c.drop(c.link.Load(), s.stopped)
	if !c.config.Restart {
		c.fail(s.stopped)
	}
}

func (c *Client) startCarrier() {
	c.newLink(slices.Max(c.revisions), new(mcptypes.ClientCapabilities), false) // for what the server sends unasked
	c.server.mu.Lock()
	c.server.startedAt = time.Now()
	c.server.mu.Unlock()
	c.carrier.Start(func(frame []byte) { c.receive(c.ctx, &source{link: c.link.Load()}, frame) }, c.carrierFailed)
}

// restart needs the lock for connecting.
func (c *Client) restart(ctx context.Context) error {
	carrier, able := c.carrier.(restarter)
	if !able {
		return errors.ErrUnsupported
	}
	if err := c.noteRestart(carrier.Restart(ctx)); err != nil {
		return err
	}
	c.startCarrier()
	return nil
}

// noteRestart takes the outcome of a restart, and returns why the server is not running, or nil.
func (c *Client) noteRestart(err error) error {
	s := &c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(err, errors.ErrUnsupported) && s.stopped != nil {
		c.fail(s.stopped)
	}
	switch {
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	case err != nil:
		s.startedAt = time.Now()
		s.delayRestart()
		return err
	}
	s.stopped = nil
	c.pending.reopen()
	return nil
}
