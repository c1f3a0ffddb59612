package streamable

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
)

// A remoteSession is what a [Carrier] keeps of one initialize.
type remoteSession struct {
	id       string                        // empty if the server gave none
	revision atomic.Pointer[eras.Revision] // nil until the client has said that it is initialized
	ctx      context.Context               // done once another has taken its place
	stop     context.CancelFunc
}

func (c *Carrier) beginSession(id string) *remoteSession {
	s := &remoteSession{id: id}
	s.ctx, s.stop = context.WithCancel(c.ctx)
	if old := c.session.Swap(s); old != nil {
		old.stop()
	}
	return s
}

func (s *remoteSession) versionHeader() http.Header {
	if rev := s.revision.Load(); rev != nil && *rev != "" {
		return http.Header{headers.ProtocolVersion: {string(*rev)}}
	}
	return nil
}

// listen opens the session's GET stream, once. It waits for the server's answer
// so that nothing sent next is missed, but not long: some hold back their headers.
func (c *Carrier) listen(ctx context.Context, s *remoteSession, rev eras.Revision) {
	const headerTimeout = time.Second
	if !s.revision.CompareAndSwap(nil, &rev) {
		return
	}
	answered := make(chan struct{})
	go c.readGETStream(s, sync.OnceFunc(func() { close(answered) }))
	select {
	case <-answered:
	case <-ctx.Done():
	case <-time.After(headerTimeout):
	}
}

// readGETStream keeps the GET stream open for as long as the session lasts and the server offers one.
func (c *Carrier) readGETStream(s *remoteSession, answered func()) {
	var at resumePoint
	offered := false
	for failures := 0; ; failures++ {
		body, err := c.openStream(s.ctx, s, s.versionHeader(), at.lastID)
		answered()
		if err == nil {
			offered, failures = true, 0
			_, err = readEvents(body, c.limit, &at, func(frame []byte) bool {
				c.receive(frame)
				return false
			})
			body.Close()
		}
		switch {
		case s.ctx.Err() != nil, permanent(err) && !offered:
			return
		case permanent(err):
			// Changes would be missed from here on, so the client must know.
			c.fail(fmt.Errorf("%w: its GET stream failed: %w", dispatch.ErrSessionLost, err))
			return
		case !at.pause(s.ctx, failures):
			return
		}
	}
}

var errNoStream = errors.New("streamable: the server answered GET with no event stream")

func (c *Carrier) openStream(ctx context.Context, s *remoteSession, version http.Header, lastID string) (io.ReadCloser, error) {
	header := http.Header{"Accept": {eventStreamType}}
	if lastID != "" {
		header.Set(headers.LastEventID, lastID)
	}
	resp, err := c.do(ctx, http.MethodGet, s, nil, version, header)
	if err != nil {
		return nil, err
	}
	if succeeded(resp) && mediaType(resp.Header.Get("Content-Type")) == eventStreamType {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	if succeeded(resp) {
		return nil, errNoStream
	}
	return nil, statusError(resp)
}

// permanent reports that opening a stream again would end in the same error.
func permanent(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	if !ok {
		return errors.Is(err, errTooLong) || errors.Is(err, errNoStream)
	}
	switch status.StatusCode {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return false
	}
	return status.StatusCode < 500 || status.StatusCode == http.StatusNotImplemented
}

// pause waits before a reconnection, longer after each failure, and reports whether ctx let it.
func (at *resumePoint) pause(ctx context.Context, failures int) bool {
	const first, doublings = 250 * time.Millisecond, 7
	wait := at.retry
	if wait == 0 || failures > 0 {
		wait = max(wait, first<<min(failures, doublings))
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
