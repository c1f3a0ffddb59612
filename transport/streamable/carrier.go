package streamable

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/internal/httpclient"
)

// CarrierOptions adjust a [Carrier]. A field that is zero takes its default.
type CarrierOptions struct {
	// Client makes the requests. Its Timeout would cut streams short, so leave
	// that zero. Unless it has a CheckRedirect, a redirect is followed only if
	// it keeps the method, scheme and host.
	Client *http.Client
	// Header is added to every request, as for Authorization.
	Header http.Header
	// MaxBytes limits a frame from the server. The default is 64 MiB, as is
	// that of the client's own limit, codec.MaxBytes.
	MaxBytes int
}

// A Carrier is the [dispatch.Carrier] to an MCP endpoint. With a legacy server
// it keeps the session's id, holds the GET stream open, and resumes the streams
// that the server lets it. It sends frames and headers as they are given, so it
// also serves those who write their own.
type Carrier struct {
	endpoint string
	client   *httpclient.Client

	receive func(frame []byte)
	fail    func(error)
	session atomic.Pointer[remoteSession] // nil until an initialize is answered

	ctx   context.Context // done once it is closed
	stop  context.CancelFunc
	close func() error
}

var _ dispatch.Carrier = (*Carrier)(nil)

// NewCarrier returns a carrier to an http or https URL. It sends nothing yet.
func NewCarrier(endpoint string, opts CarrierOptions) (*Carrier, error) {
	client, err := httpclient.New(endpoint, opts.Client, opts.Header, opts.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("streamable: %w", err)
	}
	c := &Carrier{endpoint: endpoint, client: client}
	c.ctx, c.stop = context.WithCancel(context.Background())
	c.close = sync.OnceValue(c.endSession)
	return c, nil
}

// Start has receive called with each frame of a legacy server's GET stream.
// If the server refuses to open that stream again, fail is called: with
// [dispatch.ErrSessionLost] for a 404, and else with [dispatch.ErrStreamBroken].
func (c *Carrier) Start(receive func(frame []byte), fail func(error)) {
	c.receive, c.fail = receive, fail
}

// HTTP reports true.
func (c *Carrier) HTTP() bool { return true }

// Send posts out.Frame with out.Header, which may replace the usual headers,
// and passes the response's frames to out.Receive. A status other than 2xx is a
// [*StatusError], even if its body was a frame. If the frame may have reached
// the server and the connection then failed, the error wraps [dispatch.ErrStreamBroken].
//
// Unless out.Revision is modern, the frame belongs to the session of the last
// whose out.Method was initialize.
func (c *Carrier) Send(ctx context.Context, out dispatch.Outbound) error {
	if c.ctx.Err() != nil {
		return dispatch.ErrClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	x := &exchange{carrier: c, out: out, abort: cancel}
	if out.Revision.Era() != eras.Modern && out.Method != tables.MethodInitialize {
		x.session = c.session.Load()
	}
	if err := x.run(ctx); err != nil {
		return err
	}
	if out.Method == tables.MethodInitialized && x.session != nil && c.receive != nil {
		x.session.revision.CompareAndSwap(nil, &out.Revision)
		if afterGap := out.AfterGap; afterGap != nil {
			x.session.afterGap.Store(&afterGap)
		}
		c.listen(ctx, x.session)
	}
	return nil
}

// do makes one HTTP request, in a session unless s is nil.
func (c *Carrier) do(ctx context.Context, method string, s *remoteSession, body []byte, sets ...http.Header) (*http.Response, error) {
	var session http.Header
	if s != nil && s.id != "" {
		session = http.Header{headers.SessionID: {s.id}}
	}
	resp, err := c.client.Do(ctx, method, c.endpoint, body, append([]http.Header{session}, sets...)...)
	if err != nil {
		return nil, fmt.Errorf("streamable: %w", err)
	}
	return resp, nil
}

// Close ends the requests under way, and asks a legacy server to delete the
// session. Closing twice does no harm.
func (c *Carrier) Close() error {
	c.stop()
	return c.close()
}

func (c *Carrier) endSession() error {
	const timeout = 5 * time.Second
	defer c.client.Close()
	s := c.session.Load()
	if s == nil || s.id == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	resp, err := c.do(ctx, http.MethodDelete, s, nil, s.versionHeader())
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	// The session is gone already, or the server does not let clients end one.
	harmless := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}
	if httpclient.Succeeded(resp) || slices.Contains(harmless, resp.StatusCode) {
		httpclient.ErrorBody(resp) // so that the connection can be used again
		return nil
	}
	return statusError(resp)
}
