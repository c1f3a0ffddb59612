package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

const (
	connectTimeout = time.Minute
	// pingTimeout is how long a server may stay silent, once a call has been given up and it has been pinged.
	pingTimeout = 10 * time.Second
)

// A connection is one process of the server's, or one session or HTTP client with it.
type connection struct {
	proxy  *Proxy
	group  *group
	opened need            // the need that it was opened for
	opener context.Context // has the values of that request

	ctx    context.Context // done once the connection is to close
	stop   context.CancelFunc
	closed chan struct{}

	// These do not change once connected is set.
	connectErr error
	client     *dispatch.Client
	server     dispatch.Server
	declared   *mcptypes.ClientCapabilities
	pipe       bool

	// The pool's lock guards these.
	connected     bool
	users         int // the requests that hold it or wait for it
	subscriptions int
	operations    []*operation
	abandoned     []abandonedCall
	hasServed     bool // it has had an operation, and so may hold state
	lastUsed      time.Time

	initialized     chan struct{} // closed once its session's client may be sent requests
	markInitialized func()

	lastRequest  atomic.Pointer[httpRequest]
	hasAbandoned atomic.Bool  // spares most frames the pool's lock
	questions    atomic.Int32 // that await an answer
	lastAnswer   atomic.Pointer[time.Time]
	frames       atomic.Int64 // that the server has sent
	pinging      atomic.Bool
}

func newConnection(ctx context.Context, p *Proxy, g *group, n need) *connection {
	conn := &connection{proxy: p, group: g, opened: n, opener: context.WithoutCancel(ctx), closed: make(chan struct{}), initialized: make(chan struct{})}
	conn.opened.operation = nil
	conn.ctx, conn.stop = context.WithCancel(conn.opener)
	conn.markInitialized = sync.OnceFunc(func() { close(conn.initialized) })
	if !n.handshake {
		conn.markInitialized() // it replaces one that was lost
	}
	return conn
}

func isLegacy(rev eras.Revision) bool { return rev.Era() == eras.Legacy }

func (conn *connection) shared() bool { return conn.opened.session == nil }

func (conn *connection) modern() bool { return !isLegacy(conn.server.Revision) }

// connect tries a legacy client's own era first, since a server that has both may
// do things there, such as tasks, that do not translate. It also spares a server
// that is known to be legacy the probe, which some ignore and some exit at.
func (conn *connection) connect() error {
	p := conn.proxy
	ctx, cancel := context.WithTimeout(conn.ctx, min(connectTimeout, max(p.config.Timeout, pingTimeout)))
	defer cancel()
	conn.declared = new(mcptypes.ClientCapabilities)
	if err := codec.Unmarshal(conn.opened.revision, []byte(conn.opened.capabilities), conn.declared); err != nil {
		return err
	}
	refusedLegacy := false
	if p.lacksModern.Load() || isLegacy(conn.opened.revision) && !p.lacksLegacy.Load() {
		err := conn.connectAt(ctx, slices.DeleteFunc(eras.All(), func(rev eras.Revision) bool { return !isLegacy(rev) }))
		if !refusesEra(err) {
			return err
		}
		refusedLegacy = true
	}
	if err := conn.connectAt(ctx, nil); err != nil {
		return err
	}
	p.lacksModern.Store(!conn.modern())
	if refusedLegacy || !conn.modern() {
		p.lacksLegacy.Store(conn.modern())
	}
	return nil
}

// refusesEra reports whether err may be how a modern server answers initialize.
func refusesEra(err error) bool {
	if status, ok := errors.AsType[*streamable.StatusError](err); ok {
		return status.StatusCode/100 == 4 && !isForClient(status)
	}
	_, refused := errors.AsType[*jsonrpc.Error](err)
	return refused
}

func (conn *connection) connectAt(ctx context.Context, revisions []eras.Revision) error {
	p := conn.proxy
	if ctx.Err() != nil {
		return dispatch.ErrClosed // a handler that runs late must not start a server for a session that is over
	}
	carrier, err := p.upstream.dial(ctx, conn)
	if err != nil {
		return err
	}
	config := dispatch.ClientConfig{
		Info: conn.opened.info, Capabilities: *conn.declared, Revisions: revisions, LogLevel: conn.opened.level, Wire: p.wire(tables.Server),
	}
	if conn.shared() && takesQuestions(conn.declared) {
		config.Wire.Hooks = []dispatch.RequestHook{{Start: conn.noteRecipient}}
	}
	watched := &watchedCarrier{Carrier: carrier, conn: conn}
	client := dispatch.NewClient(p.table, watched, config)
	client.Fallback(conn.ask)
	client.FallbackObserver(conn.relayNotification)
	server, err := client.Connect(ctx)
	if err != nil {
		return errors.Join(err, client.Close())
	}
	conn.client, conn.server, conn.pipe = client, server, !carrier.HTTP()
	watched.connected.Store(true)
	if watched.failed.Load() {
		conn.stop()
	}
	p.log.Info("connected", "server", server.Info.Name, "revision", server.Revision)
	return nil
}

// replaceIfFrozen follows a call that was given up. It is no routine check, for a
// server that does one thing at a time answers no ping while it works.
func (conn *connection) replaceIfFrozen() {
	defer conn.pinging.Store(false)
	timeout, method := min(pingTimeout, conn.proxy.config.Timeout), tables.MethodPing
	if conn.modern() {
		method = tables.MethodDiscover
	}
	ctx, cancel := context.WithTimeout(conn.ctx, timeout)
	defer cancel()
	before := conn.frames.Load()
	if _, err := conn.client.Request(ctx, method, nil); errors.Is(err, context.DeadlineExceeded) && conn.frames.Load() == before {
		conn.proxy.log.Error("replacing the upstream server, which is frozen", "silent", timeout)
		conn.stop()
	}
}

// A watchedCarrier tells its connection what the client does not: which requests
// went out, which responses came late, and when the server was lost.
type watchedCarrier struct {
	dispatch.Carrier
	conn              *connection
	connected, failed atomic.Bool
}

func (w *watchedCarrier) Start(receive func([]byte), fail func(error)) {
	w.Carrier.Start(func(frame []byte) {
		w.conn.frames.Add(1)
		receive(frame)
		if w.conn.hasAbandoned.Load() {
			w.conn.noteLateResponse(frame)
		}
	}, func(err error) {
		// The client mends the loss of a session or of its stream itself.
		if !errors.Is(err, dispatch.ErrSessionLost) && !errors.Is(err, dispatch.ErrStreamBroken) {
			w.lost(err)
		}
		fail(err)
	})
}

func (w *watchedCarrier) lost(err error) {
	w.failed.Store(true)
	if w.connected.Load() && w.conn.ctx.Err() == nil {
		w.conn.proxy.log.Error("lost the upstream server", "error", errorText(err))
		w.conn.stop()
	}
}

func (w *watchedCarrier) Send(ctx context.Context, out dispatch.Outbound) error {
	if op := w.conn.operationOf(ctx); op != nil && out.Method == op.method && out.Receive != nil {
		op.sent = append(op.sent, out.ID)
	}
	return w.Carrier.Send(ctx, out)
}

func (w *watchedCarrier) Restart(ctx context.Context) error {
	carrier, able := w.Carrier.(interface{ Restart(context.Context) error })
	if !able {
		return errors.ErrUnsupported
	}
	err := carrier.Restart(ctx)
	w.failed.Store(err != nil)
	return err
}

func (w *watchedCarrier) ReopenStream(ctx context.Context) {
	if carrier, able := w.Carrier.(interface{ ReopenStream(context.Context) }); able {
		carrier.ReopenStream(ctx)
	}
}
