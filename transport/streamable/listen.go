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
	"github.com/mcpwire/mcpwire/transport/internal/events"
	"github.com/mcpwire/mcpwire/transport/internal/httpclient"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// A remoteSession is what a [Carrier] keeps of one initialize.
type remoteSession struct {
	id       string                        // empty if the server gave none
	revision atomic.Pointer[eras.Revision] // nil until the client has said that it is initialized
	ctx      context.Context               // done once another has taken its place
	stop     context.CancelFunc
	afterGap atomic.Pointer[func()] // see [dispatch.Outbound]; may be nil

	listening atomic.Bool // the GET stream is open, or being opened
	// expectsStream makes a refused GET a failure. A server that refuses the very first just offers no stream.
	expectsStream atomic.Bool
}

// isForgotten reports that err is the 404 which ends a session. s may be nil.
func (s *remoteSession) isForgotten(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.StatusCode == http.StatusNotFound && s != nil && s.id != ""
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

// ReopenStream asks again for a legacy session's GET stream, after the server
// has refused it. Another refusal goes to the function given to [Carrier.Start].
// A [dispatch.Client] calls it when a new feed needs the stream.
func (c *Carrier) ReopenStream(ctx context.Context) {
	if s := c.session.Load(); s != nil && s.expectsStream.Load() {
		c.listen(ctx, s)
	}
}

// listen opens the session's GET stream, unless it is open. It waits for the server's
// answer so that nothing sent next is missed, but not long: some hold back their headers.
func (c *Carrier) listen(ctx context.Context, s *remoteSession) {
	const headerTimeout = time.Second
	if s.listening.Swap(true) {
		return
	}
	answered := make(chan struct{})
	go func() {
		markAnswered := sync.OnceFunc(func() { close(answered) })
		defer markAnswered()
		err := c.readGETStream(s, markAnswered)
		s.listening.Store(false)
		switch {
		case s.ctx.Err() != nil, !s.expectsStream.Load():
		case s.isForgotten(err):
			c.fail(fmt.Errorf("%w: its GET stream failed: %w", dispatch.ErrSessionLost, err))
		default:
			c.fail(fmt.Errorf("%w: the session's GET stream: %w", dispatch.ErrStreamBroken, err))
		}
	}()
	select {
	case <-answered:
	case <-ctx.Done():
	case <-time.After(headerTimeout):
	}
}

// readGETStream keeps the GET stream open until the session ends or the server refuses it.
func (c *Carrier) readGETStream(s *remoteSession, answered func()) error {
	var at events.ResumePoint
	var pace pacer
	for first := true; ; first = false {
		body, err := c.openStream(s.ctx, s, s.versionHeader(), at.LastID)
		if permanent(err) {
			return err
		}
		s.expectsStream.Store(true) // after a failure too, for another server may answer next
		answered()
		pace.failures++
		if err == nil {
			pace.failures = 0
			if afterGap := s.afterGap.Load(); afterGap != nil && !first && at.LastID == "" {
				(*afterGap)()
			}
			_, err = events.ReadMessages(body, c.client.MaxBytes, &at, func(frame []byte) bool {
				c.receive(frame)
				return false
			})
			body.Close()
		}
		wait := at.Retry
		if status, ok := errors.AsType[*StatusError](err); ok {
			wait = max(wait, min(status.RetryAfter(), maxReconnectDelay))
		}
		if permanent(err) || !pace.wait(s.ctx, wait) {
			return err
		}
	}
}

var errNoStream = errors.New("streamable: the server answered GET with no event stream")

func (c *Carrier) openStream(ctx context.Context, s *remoteSession, version http.Header, lastID string) (io.ReadCloser, error) {
	header := http.Header{"Accept": {media.EventStream}}
	if lastID != "" {
		header.Set(headers.LastEventID, lastID)
	}
	resp, err := c.do(ctx, http.MethodGet, s, nil, version, header)
	if err != nil {
		return nil, err
	}
	if httpclient.Succeeded(resp) && media.Type(resp.Header.Get("Content-Type")) == media.EventStream {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	if httpclient.Succeeded(resp) {
		return nil, errNoStream
	}
	return nil, statusError(resp)
}

// permanent reports that opening a stream again would end in the same error.
func permanent(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	if !ok {
		return errors.Is(err, events.ErrTooLong) || errors.Is(err, errNoStream)
	}
	switch status.StatusCode {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return false
	}
	return status.StatusCode < 500 || status.StatusCode == http.StatusNotImplemented
}
