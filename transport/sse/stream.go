package sse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
	"github.com/mcpwire/mcpwire/transport/internal/events"
	"github.com/mcpwire/mcpwire/transport/internal/httpclient"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// endpointTimeout is how long an open stream may take to name its endpoint.
const endpointTimeout = 10 * time.Second

var (
	errNoEndpoint = errors.New("the stream does not begin with an endpoint event, so it is not HTTP+SSE")
	errEnded      = errors.New("the server ended it")
)

// A stream is one GET of a [Carrier], and so one session.
type stream struct {
	ctx context.Context // done once it has ended, with the reason as its cause
	end context.CancelCauseFunc

	settled  chan struct{} // closed once endpoint is set, or never will be
	endpoint string
	finished chan struct{} // closed once it calls nothing more
}

// startStream needs the lock. The stream has the values of ctx, but outlives it.
func (c *Carrier) startStream(ctx context.Context) *stream {
	s := &stream{settled: make(chan struct{}), finished: make(chan struct{})}
	s.ctx, s.end = context.WithCancelCause(context.WithoutCancel(ctx))
	receive, fail := c.receive, c.fail
	go func() {
		defer close(s.finished)
		defer context.AfterFunc(c.ctx, func() { s.end(dispatch.ErrClosed) })()
		s.end(c.read(s, receive))
		if s.endpoint == "" {
			close(s.settled)
		} else {
			fail(s.endedError())
		}
	}()
	return s
}

func (s *stream) neverOpened() bool {
	select {
	case <-s.settled:
		return s.endpoint == ""
	default:
		return false
	}
}

func (s *stream) endedError() error {
	return fmt.Errorf("sse: the stream has ended: %w: %w", context.Cause(s.ctx), dispatch.ErrClosed)
}

// read returns why the stream has ended.
func (c *Carrier) read(s *stream, receive func(frame []byte)) error {
	resp, err := c.client.Do(s.ctx, http.MethodGet, c.url, nil, http.Header{"Accept": {media.EventStream}})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	timeout := time.AfterFunc(endpointTimeout, func() { s.end(errNoEndpoint) })
	defer timeout.Stop()
	if !httpclient.Succeeded(resp) {
		return statusError(resp)
	}
	if kind := media.Type(resp.Header.Get("Content-Type")); kind != media.EventStream {
		return fmt.Errorf("%w: its Content-Type is %.100q", errNoEndpoint, kind)
	}
	var refused error
	_, err = events.Read(resp.Body, c.client.MaxBytes, new(events.ResumePoint), func(kind string, data []byte) (stop bool) {
		switch {
		case kind == events.Message && s.endpoint != "":
			receive(data)
		case kind == events.Message:
			refused = errNoEndpoint
		case kind == events.Endpoint && s.endpoint == "":
			timeout.Stop()
			s.endpoint, refused = resolveEndpoint(resp.Request.URL, string(data))
			if refused == nil {
				close(s.settled)
			}
		}
		return refused != nil
	})
	if s.endpoint == "" {
		return cmp.Or(refused, err, errNoEndpoint)
	}
	return cmp.Or(err, errEnded)
}

// resolveEndpoint refuses another origin, which would be sent the client's frames and credentials.
func resolveEndpoint(base *url.URL, reference string) (string, error) {
	u, err := base.Parse(reference)
	if err != nil {
		return "", errors.New("the endpoint event holds no URL")
	}
	if resourceurl.Origin(u) != resourceurl.Origin(base) {
		return "", fmt.Errorf("the endpoint is on another origin, %.200q", resourceurl.Origin(u))
	}
	u.User = base.User
	return u.String(), nil
}
