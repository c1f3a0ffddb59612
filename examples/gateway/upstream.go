package main

import (
	"context"
	"errors"
	"net/url"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

const connectTimeout = time.Minute

// An upstream is one connection to the server.
type upstream struct {
	key   poolKey
	users int // guarded by the pool

	ctx  context.Context // done once the connection is to close
	stop context.CancelFunc

	connected  chan struct{} // closed once the next four are set
	connectErr error
	client     *dispatch.Client
	server     dispatch.Server
	pipe       bool

	initialized     chan struct{} // closed once its session's client may be sent requests
	markInitialized func()

	tools      sync.Map // a name to the *mcptypes.Tool last listed under it
	operations operations
}

func newUpstream(key poolKey) *upstream {
	u := &upstream{key: key, connected: make(chan struct{}), initialized: make(chan struct{})}
	u.ctx, u.stop = context.WithCancel(context.Background())
	u.markInitialized = sync.OnceFunc(func() { close(u.initialized) })
	return u
}

func isLegacy(rev eras.Revision) bool { return rev.Era() == eras.Legacy }

func (u *upstream) shared() bool { return u.key.session == nil }

// modern reports whether the server has turned out to be modern.
func (u *upstream) modern() bool {
	select {
	case <-u.connected:
		return u.connectErr == nil && !isLegacy(u.server.Revision)
	default:
		return false
	}
}

func (g *gateway) connect(u *upstream, info mcptypes.Implementation, declared *mcptypes.ClientCapabilities) error {
	if u.ctx.Err() != nil {
		return dispatch.ErrClosed // a handler that runs late must not start a server for a session that is over
	}
	carrier, err := g.dial()
	if err != nil {
		return err
	}
	wire := g.wire("server")
	wire.Options = []codec.Option{codec.Lenient(func(r codec.Repair) { g.log.Warn("repaired", "pointer", r.Pointer, "fault", r.Kind) })}
	u.pipe = !carrier.HTTP()
	u.client = dispatch.NewClient(g.table, watchedCarrier{carrier, func(err error) { g.lost(u, err) }},
		dispatch.ClientConfig{Info: info, Capabilities: *declared, Wire: wire})
	u.client.Fallback(func(ctx context.Context, method string, params codec.Value) (codec.Value, error) {
		return g.ask(ctx, u, method, params)
	})
	u.client.FallbackObserver(func(ctx context.Context, method string, params codec.Value) {
		g.relayNotification(ctx, u, method, params)
	})
	ctx, cancel := context.WithTimeout(u.ctx, connectTimeout)
	defer cancel()
	u.server, err = u.client.Connect(ctx)
	if err == nil {
		g.log.Info("connected", "server", u.server.Info.Name, "revision", u.server.Revision)
	}
	return err
}

// lost has a shared connection replaced. A session keeps its broken one: a new
// server would lack the state that the client counts on.
func (g *gateway) lost(u *upstream, err error) {
	if u.ctx.Err() == nil {
		g.log.Error("lost the upstream server", "error", err)
	}
	if u.shared() && !errors.Is(err, dispatch.ErrSessionLost) { // the client opens another session itself
		u.stop()
	}
}

// A watchedCarrier tells when it has failed, and keeps its address to itself.
type watchedCarrier struct {
	dispatch.Carrier
	failed func(error)
}

func (w watchedCarrier) Start(receive func([]byte), fail func(error)) {
	w.Carrier.Start(receive, func(err error) {
		fail(err)
		w.failed(err)
	})
}

// Send's error may reach a client, and a URL may hold credentials.
func (w watchedCarrier) Send(ctx context.Context, out dispatch.Outbound) error {
	err := w.Carrier.Send(ctx, out)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}
