package streamable

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/internal/events"
	"github.com/mcpwire/mcpwire/transport/internal/httpclient"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// An exchange is one POST, and the GETs that resume its stream.
type exchange struct {
	carrier *Carrier
	out     dispatch.Outbound
	session *remoteSession // nil if it belongs to none
	abort   func()         // cancels its context
}

func (x *exchange) run(ctx context.Context) error {
	resp, err := x.post(ctx)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if !httpclient.Succeeded(resp) {
		return x.refused(statusError(resp))
	}
	if x.out.Method == tables.MethodInitialize {
		x.session = x.carrier.beginSession(resp.Header.Get(headers.SessionID))
	}
	switch kind := media.Type(resp.Header.Get("Content-Type")); {
	case x.out.Receive == nil, resp.StatusCode == http.StatusAccepted && kind != media.JSON, resp.ContentLength == 0:
		x.discardRest(resp.Body)
		return nil
	case kind == media.JSON:
		return broken(ctx, x.readJSON(resp.Body))
	case kind == media.EventStream:
		return broken(ctx, x.readStream(ctx, resp.Body))
	default:
		return fmt.Errorf("streamable: the response's Content-Type is %.100q, want %s or %s", kind, media.JSON, media.EventStream)
	}
}

// post sends the frame, and tells a connection that broke from one that was never made.
func (x *exchange) post(ctx context.Context) (*http.Response, error) {
	var unanswered atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              func(httptrace.GotConnInfo) { unanswered.Store(true) },
		GotFirstResponseByte: func() { unanswered.Store(false) }, // as when a RoundTripper fails after a 401
	})
	defaults := http.Header{"Content-Type": {media.JSON}, "Accept": {media.JSON + ", " + media.EventStream}}
	resp, err := x.carrier.do(traced, http.MethodPost, x.session, x.out.Frame, defaults, x.out.Header)
	if err != nil && (unanswered.Load() || errors.Is(err, io.ErrUnexpectedEOF)) {
		return nil, broken(ctx, err)
	}
	return resp, err
}

// broken marks a failure after which the server may or may not have served the request.
func broken(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil || errors.Is(err, events.ErrTooLong) || err == events.ErrNoBlankLine {
		return err
	}
	return fmt.Errorf("%w: %w", dispatch.ErrStreamBroken, err)
}

func (x *exchange) refused(err *StatusError) error {
	if x.session.isForgotten(err) {
		return fmt.Errorf("%w: %w", dispatch.ErrSessionLost, err)
	}
	if x.out.Receive == nil || err.needsHeaders() {
		return err
	}
	if media.Type(err.Header.Get("Content-Type")) == media.EventStream {
		events.ReadMessages(bytes.NewReader(err.Body), x.carrier.client.MaxBytes, new(events.ResumePoint), x.out.Receive) // err says enough if that fails
	} else if _, malformed := jsonrpc.Parse(err.Body); malformed == nil {
		x.out.Receive(err.Body)
	}
	return err
}

func (x *exchange) readJSON(body io.Reader) error {
	frame, err := io.ReadAll(http.MaxBytesReader(nil, io.NopCloser(body), int64(x.carrier.client.MaxBytes)))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return events.TooLong(x.carrier.client.MaxBytes)
	}
	if err != nil {
		return fmt.Errorf("streamable: reading the response: %w", err)
	}
	x.out.Receive(bytes.TrimPrefix(frame, []byte(media.ByteOrderMark)))
	return nil
}

// readStream reads a request's events. A legacy server that gives them ids may
// end the connection early, and go on with the stream on another.
func (x *exchange) readStream(ctx context.Context, body io.Reader) error {
	const maxFailures = 4
	var at events.ResumePoint
	var pace pacer
	done, err := x.readEvents(body, &at)
	for !done && x.session != nil && at.LastID != "" && !permanent(err) && pace.failures < maxFailures {
		if !pace.wait(ctx, at.Retry) {
			return ctx.Err()
		}
		var resumed io.ReadCloser
		if resumed, err = x.carrier.openStream(ctx, x.session, x.out.Header, at.LastID); err != nil {
			pace.failures++
			continue
		}
		pace.failures = 0
		done, err = x.readEvents(resumed, &at)
		resumed.Close()
	}
	if !done && err == events.ErrNoBlankLine {
		return nil // the missing response matters more
	}
	return err
}

func (x *exchange) readEvents(body io.Reader, at *events.ResumePoint) (done bool, err error) {
	if done, err = events.ReadMessages(body, x.carrier.client.MaxBytes, at, x.out.Receive); done {
		x.discardRest(body)
	}
	return done, err
}

// discardRest lets the connection be used again, if the body ends as it should.
func (x *exchange) discardRest(body io.Reader) {
	const timeout = 50 * time.Millisecond
	defer time.AfterFunc(timeout, x.abort).Stop()
	io.Copy(io.Discard, body)
}
