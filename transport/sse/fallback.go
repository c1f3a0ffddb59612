package sse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A FallbackCarrier is the [dispatch.Carrier] to a URL of either HTTP transport.
// It speaks Streamable HTTP, unless the server refuses initialize with 400, 404
// or 405 and answers GET with an endpoint event. From then on it is a [Carrier].
//
// A refused server/discover is not enough, for that is also how a legacy server
// of Streamable HTTP answers. So the client must speak a legacy revision.
type FallbackCarrier struct {
	streamable *streamable.Carrier
	sse        *Carrier
	fellBack   atomic.Bool

	_ [0]func() // not comparable, so that it can gain any field
}

var _ dispatch.Carrier = (*FallbackCarrier)(nil)

// NewFallbackCarrier returns a carrier to an http or https URL. It sends nothing yet.
func NewFallbackCarrier(url string, opts CarrierOptions) (*FallbackCarrier, error) {
	first, err := streamable.NewCarrier(url, opts)
	if err != nil {
		return nil, err
	}
	second, err := NewCarrier(url, opts)
	if err != nil {
		return nil, err
	}
	return &FallbackCarrier{streamable: first, sse: second}, nil
}

// Start starts both transports.
func (c *FallbackCarrier) Start(receive func(frame []byte), fail func(error)) {
	if c.HTTP() {
		c.streamable.Start(receive, fail)
	}
	c.sse.Start(receive, func(err error) {
		if !c.HTTP() {
			fail(err)
		}
	})
}

// HTTP reports true until the carrier has fallen back to HTTP+SSE.
func (c *FallbackCarrier) HTTP() bool { return !c.fellBack.Load() }

// Send sends a frame by the transport in use.
func (c *FallbackCarrier) Send(ctx context.Context, out dispatch.Outbound) error {
	switch {
	case !c.HTTP():
		return c.sse.Send(ctx, out)
	case out.Method != tables.MethodInitialize || out.Receive == nil:
		return c.streamable.Send(ctx, out)
	}
	refusal, err := c.tryStreamable(ctx, out)
	if suggestsSSE(err, refusal) {
		_, errSSE := c.sse.open(ctx)
		if errSSE == nil {
			c.fellBack.Store(true)
			return c.sse.Send(ctx, out)
		}
		c.sse.Restart(ctx) // which only fails to wait for the stream's end
		if !rulesOutSSE(errSSE) {
			return fmt.Errorf("%w (after POST failed: %v)", errSSE, err)
		}
	}
	if refusal != nil {
		out.Receive(refusal)
	}
	return err
}

// tryStreamable holds back an error response, which would end the request before the fallback.
func (c *FallbackCarrier) tryStreamable(ctx context.Context, out dispatch.Outbound) (refusal []byte, err error) {
	receive := out.Receive
	out.Receive = func(frame []byte) bool {
		if m, err := jsonrpc.Parse(frame); err != nil || m.Error == nil {
			return receive(frame)
		}
		refusal = bytes.Clone(frame)
		return true
	}
	err = c.streamable.Send(ctx, out)
	return refusal, err
}

// suggestsSSE is false for a server that has shown, by a response or a modern error, that it reads what is posted to the URL.
func suggestsSSE(err error, refusal []byte) bool {
	if m, err := jsonrpc.Parse(refusal); err == nil && (!m.ID.IsZero() || slices.Contains(features.ModernCodes, m.Error.Code)) {
		return false
	}
	status, ok := errors.AsType[*streamable.StatusError](err)
	return ok && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, status.StatusCode)
}

// rulesOutSSE reports that the GET found no such server, so that the POST's failure is the one to report.
func rulesOutSSE(err error) bool {
	status, ok := errors.AsType[*streamable.StatusError](err)
	if !ok {
		return errors.Is(err, errNoEndpoint)
	}
	// These ask for credentials or a later try.
	return !slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable}, status.StatusCode)
}

// Restart is [Carrier.Restart]. Streamable HTTP has no need of it.
func (c *FallbackCarrier) Restart(ctx context.Context) error {
	if c.HTTP() {
		return errors.ErrUnsupported
	}
	return c.sse.Restart(ctx)
}

// ReopenStream is [streamable.Carrier.ReopenStream].
func (c *FallbackCarrier) ReopenStream(ctx context.Context) { c.streamable.ReopenStream(ctx) }

// Close closes both transports.
func (c *FallbackCarrier) Close() error {
	c.sse.Close()
	return c.streamable.Close()
}
