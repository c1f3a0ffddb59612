package dispatch

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A link is one agreement with the server: a modern revision, or a legacy session.
type link struct {
	Server
	declared *mcptypes.ClientCapabilities
	session  bool                      // the server has answered initialize
	ready    atomic.Bool               // the handshake is over, so requests may use it
	expires  atomic.Pointer[time.Time] // of the description; nil for a legacy server, whose session fixes it

	ctx     context.Context // done once it is dropped, with the reason as its cause
	stop    context.CancelCauseFunc
	running running // the handlers of the server's requests

	idempotentTools sync.Map // the names that were listed as safe to call twice

	// Two locks, so that a subscription which the server leaves unanswered holds up no request.
	settingLevel chan struct{}
	level        mcptypes.LoggingLevel // what the session was last told
	subscribing  chan struct{}
	watched      map[string]int // how many feeds want each URI

	mu        sync.Mutex
	listeners []*listener // the legacy ones
	streamErr error       // why the session's notifications no longer arrive
}

// newLink returns a link that is not ready, by which the server's frames are read from now on.
func (c *Client) newLink(rev eras.Revision, declared *mcptypes.ClientCapabilities, session bool) *link {
	l := &link{
		Server: Server{Revision: rev}, declared: declared, session: session,
		settingLevel: make(chan struct{}, 1), subscribing: make(chan struct{}, 1), watched: map[string]int{},
	}
	l.ctx, l.stop = context.WithCancelCause(context.Background())
	c.link.Store(l)
	return l
}

func (l *link) modern() bool { return l.Revision.Era() == eras.Modern }

// drop gives up a link, which may be nil. The next request negotiates another.
func (c *Client) drop(l *link, cause error) {
	if l != nil && l.ctx.Err() == nil {
		l.stop(cause)
		l.running.close()
		c.cache.clear()
	}
}

// revision returns the revision at which to read what the server sends.
func (c *Client) revision() eras.Revision {
	if l := c.link.Load(); l != nil {
		return l.Revision
	}
	return slices.Max(c.revisions)
}

// lock takes a lock that is a channel, unless ctx is done first.
func lock(ctx context.Context, l chan struct{}) (unlock func(), err error) {
	select {
	case l <- struct{}{}:
		return func() { <-l }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
