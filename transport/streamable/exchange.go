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
	if !succeeded(resp) {
		return x.refused(statusError(resp))
	}
	if x.out.Method == tables.MethodInitialize {
		x.session = x.carrier.beginSession(resp.Header.Get(headers.SessionID))
	}
	switch kind := mediaType(resp.Header.Get("Content-Type")); {
	case x.out.Receive == nil, resp.StatusCode == http.StatusAccepted && kind != jsonType, resp.ContentLength == 0:
		x.discardRest(resp.Body)
		return nil
	case kind == jsonType:
		return broken(ctx, x.readJSON(resp.Body))
	case kind == eventStreamType:
		return broken(ctx, x.readStream(ctx, resp.Body))
	default:
		return fmt.Errorf("streamable: the response's Content-Type is %.100q, want %s or %s", kind, jsonType, eventStreamType)
	}
}

// post sends the frame, and tells a connection that broke from one that was never made.
func (x *exchange) post(ctx context.Context) (*http.Response, error) {
	var unanswered atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              func(httptrace.GotConnInfo) { unanswered.Store(true) },
		GotFirstResponseByte: func() { unanswered.Store(false) }, // as when a RoundTripper fails after a 401
	})
	defaults := http.Header{"Content-Type": {jsonType}, "Accept": {jsonType + ", " + eventStreamType}}
	resp, err := x.carrier.do(traced, http.MethodPost, x.session, x.out.Frame, defaults, x.out.Header)
	if err != nil && (unanswered.Load() || errors.Is(err, io.ErrUnexpectedEOF)) {
		return nil, broken(ctx, err)
	}
	return resp, err
}

// broken marks a failure after which the server may or may not have served the request.
func broken(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil || errors.Is(err, errTooLong) || err == errNoBlankLine {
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
	if mediaType(err.Header.Get("Content-Type")) == eventStreamType {
		readEvents(bytes.NewReader(err.Body), x.carrier.limit, new(resumePoint), x.out.Receive) // err says enough if that fails
	} else if _, malformed := jsonrpc.Parse(err.Body); malformed == nil {
		x.out.Receive(err.Body)
	}
	return err
}

func (x *exchange) readJSON(body io.Reader) error {
	frame, err := io.ReadAll(http.MaxBytesReader(nil, io.NopCloser(body), int64(x.carrier.limit)))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLong(x.carrier.limit)
	}
	if err != nil {
		return fmt.Errorf("streamable: reading the response: %w", err)
	}
	x.out.Receive(bytes.TrimPrefix(frame, []byte(byteOrderMark)))
	return nil
}

// readStream reads a request's events. A legacy server that gives them ids may
// end the connection early, and go on with the stream on another.
func (x *exchange) readStream(ctx context.Context, body io.Reader) error {
	const maxFailures = 4
	var at resumePoint
	var pace pacer
	done, err := x.readEvents(body, &at)
	for !done && x.session != nil && at.lastID != "" && !permanent(err) && pace.failures < maxFailures {
		if !pace.wait(ctx, at.retry) {
			return ctx.Err()
		}
		var resumed io.ReadCloser
		if resumed, err = x.carrier.openStream(ctx, x.session, x.out.Header, at.lastID); err != nil {
			pace.failures++
			continue
		}
		pace.failures = 0
		done, err = x.readEvents(resumed, &at)
		resumed.Close()
	}
	if !done && err == errNoBlankLine {
		return nil // the missing response matters more
	}
	return err
}

func (x *exchange) readEvents(body io.Reader, at *resumePoint) (done bool, err error) {
	if done, err = readEvents(body, x.carrier.limit, at, x.out.Receive); done {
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
