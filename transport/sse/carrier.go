package sse

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/transport/internal/httpclient"
	"github.com/mcpwire/mcpwire/transport/internal/media"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// CarrierOptions adjust a [Carrier] or a [FallbackCarrier].
type CarrierOptions = streamable.CarrierOptions

// A Carrier is the [dispatch.Carrier] to an HTTP+SSE server. To its client it is
// a pipe: the end of the stream closes the client, unless that has
// [dispatch.ClientConfig.Restart] to open another.
type Carrier struct {
	url    string
	client *httpclient.Client

	ctx  context.Context // done once it is closed
	stop context.CancelFunc

	mu      sync.Mutex
	receive func(frame []byte)
	fail    func(error)
	stream  *stream // nil until a Send needs one
}

var _ dispatch.Carrier = (*Carrier)(nil)

// NewCarrier returns a carrier to the http or https URL of a server's stream. It sends nothing yet.
func NewCarrier(url string, opts CarrierOptions) (*Carrier, error) {
	client, err := httpclient.New(url, opts.Client, opts.Header, opts.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("sse: %w", err)
	}
	c := &Carrier{url: url, client: client, receive: func([]byte) {}, fail: func(error) {}}
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c, nil
}

// Start has receive called with each frame of the stream, which the first Send
// opens, and then fail with an error that wraps [dispatch.ErrClosed].
func (c *Carrier) Start(receive func(frame []byte), fail func(error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.receive, c.fail = receive, fail
}

// HTTP reports false, for requests have no headers and streams of their own.
func (c *Carrier) HTTP() bool { return false }

// Send posts out.Frame, and returns once the server has accepted it. A status
// other than 2xx is a [*streamable.StatusError]. If the stream cannot be opened,
// the next Send tries again.
func (c *Carrier) Send(ctx context.Context, out dispatch.Outbound) error {
	s, err := c.open(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(authctx.WithServerURL(ctx, c.url))
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	resp, err := c.client.Do(ctx, http.MethodPost, s.endpoint, out.Frame, http.Header{"Content-Type": {media.JSON}})
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("sse: posting a frame: %w", failed.Err) // without the URL, which holds the session's id
	} else if err != nil {
		return fmt.Errorf("sse: %w", err)
	}
	defer resp.Body.Close()
	status := statusError(resp) // reading the body lets the connection be used again
	if httpclient.Succeeded(resp) {
		return nil
	}
	if resp.StatusCode == http.StatusNotFound {
		s.end(fmt.Errorf("the session is forgotten: %w", status))
	}
	return status
}

func statusError(resp *http.Response) error {
	return &streamable.StatusError{StatusCode: resp.StatusCode, Header: resp.Header, Body: httpclient.ErrorBody(resp)}
}

// open returns a stream that has named its endpoint, and is still open.
func (c *Carrier) open(ctx context.Context) (*stream, error) {
	c.mu.Lock()
	if c.stream == nil || c.stream.neverOpened() {
		c.stream = c.startStream(ctx)
	}
	s := c.stream
	c.mu.Unlock()
	select {
	case <-s.settled:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	switch {
	case c.ctx.Err() != nil:
		return nil, dispatch.ErrClosed
	case s.endpoint == "":
		return nil, fmt.Errorf("sse: opening the stream: %w", context.Cause(s.ctx))
	case s.ctx.Err() != nil:
		return nil, s.endedError()
	}
	return s, nil
}

// Restart ends the stream, so that the next Send opens another, with a new session.
func (c *Carrier) Restart(ctx context.Context) error {
	c.mu.Lock()
	s := c.stream
	c.stream = nil
	c.mu.Unlock()
	if s == nil {
		return nil
	}
	s.end(dispatch.ErrClosed)
	select {
	case <-s.finished: // so that its failure is not taken for the next one's
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close ends the stream, and with it the session. Closing twice does no harm.
func (c *Carrier) Close() error {
	c.stop()
	c.client.Close()
	return nil
}
