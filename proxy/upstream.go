package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/sse"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// An Upstream is the server behind a [Proxy], and how to reach it.
type Upstream struct {
	// dial opens a connection. ctx has the values of the request that needs it.
	dial func(ctx context.Context, conn *connection) (dispatch.Carrier, error)
	err  error

	transport *http.Transport // the proxy's own, or nil
	processes bool            // each connection is a process
	handler   bool            // it sees the URL of each client's request
}

func (u Upstream) check() error {
	switch {
	case u.err != nil:
		return fmt.Errorf("proxy: %w", u.err)
	case u.dial == nil:
		return errors.New("proxy: the Upstream must come from Command, URL, Handler, Streams or Dial")
	}
	return nil
}

// Command is a server on stdio. Each connection runs a new command from
// newCommand, which must suit [stdio.Start]. The processes that it starts end with
// it: see [stdio.CarrierOptions.ProcessGroup].
func Command(newCommand func() *exec.Cmd) Upstream {
	return Upstream{processes: true, dial: func(context.Context, *connection) (dispatch.Carrier, error) {
		return stdio.Start(newCommand(), stdio.CarrierOptions{ProcessGroup: true, ReuseBuffer: true})
	}}
}

// URL is a server on Streamable HTTP, or else on HTTP+SSE.
func URL(endpoint string, opts streamable.CarrierOptions) Upstream {
	return httpUpstream(endpoint, opts, sse.NewFallbackCarrier)
}

func httpUpstream[C dispatch.Carrier](endpoint string, opts streamable.CarrierOptions, newCarrier func(string, streamable.CarrierOptions) (C, error)) Upstream {
	client := *cmp.Or(opts.Client, new(http.Client))
	var own *http.Transport
	if shared, ok := http.DefaultTransport.(*http.Transport); ok && client.Transport == nil {
		own = shared.Clone()
		own.MaxIdleConnsPerHost = own.MaxIdleConns // there is one host
		client.Transport = own
	}
	dial := func(_ context.Context, conn *connection) (dispatch.Carrier, error) {
		opts, client := opts, client
		client.Transport = forwardingTransport{conn, cmp.Or(client.Transport, http.DefaultTransport)}
		opts.Client = &client
		return newCarrier(endpoint, opts)
	}
	_, err := dial(context.Background(), nil) // which checks the URL, and sends nothing
	return Upstream{dial: dial, err: err, transport: own}
}

// Handler is a Streamable HTTP server in this process. Its requests have the
// context values, URL, Host, RemoteAddr and TLS of the client's own, and of its
// headers those in [Config.ForwardHeaders].
func Handler(h http.Handler) Upstream {
	if h == nil {
		return Upstream{err: errors.New("the handler is nil")}
	}
	u := httpUpstream("http://localhost/", streamable.CarrierOptions{Client: &http.Client{Transport: handlerTransport{h}}}, streamable.NewCarrier)
	u.handler = true
	return u
}

// Streams is a stdio server in this process. Each connection calls serve, which
// must return once in has ended or ctx is done. Its ctx has the values of the
// request that opened the connection.
func Streams(serve func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error) Upstream {
	return Dial(func(ctx context.Context) (dispatch.Carrier, error) { return startStreams(ctx, serve), nil })
}

// Dial is a server on any carrier. Each connection calls dial, whose ctx has
// the values of the request that needs it, and bounds only the dialling.
func Dial(dial func(ctx context.Context) (dispatch.Carrier, error)) Upstream {
	return Upstream{dial: func(ctx context.Context, _ *connection) (dispatch.Carrier, error) { return dial(ctx) }}
}
