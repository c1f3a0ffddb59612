package proxy

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// Config adjusts a [Proxy]. A field that is zero takes its default.
type Config struct {
	// KeepPing answers ping at the revisions that have removed it.
	KeepPing bool
	// Strict refuses a faulty message instead of mending it. A faulty item of a
	// list is still left out, and the rest of the list passed on.
	Strict bool
	// CheckSchemas holds a tool's arguments and structured content to the schemas
	// that the server lists. Set it to SchemasWith(validate.Compile).
	CheckSchemas SchemaCompiler

	// ForwardHeaders names the headers of a client's HTTP request that reach a
	// server over HTTP, such as Authorization. The default is none.
	ForwardHeaders []string
	// HTTP adjusts [Proxy.ServeHTTP]. Its Principal names the user, whose sessions
	// and connections no other shares; the default is the user of ext/auth/bearer.
	// Without a name, a user is whoever sends the same Authorization, ForwardHeaders
	// and client certificate. MaxSessions defaults to MaxConnections.
	HTTP streamable.Options

	// MaxConnections limits the connections that modern clients share. The default
	// is 64 for a [Command], where each is a process, and else 10,000.
	MaxConnections int
	// Timeout gives up a request once the server has sent neither its response
	// nor progress for so long, unless it awaits an answer. The default is 10 minutes.
	Timeout time.Duration
	// AnswerTimeout is how long a legacy server's question waits for a modern
	// client's answer. The default is 5 minutes.
	AnswerTimeout time.Duration

	// Logger is told of connections and faults, and once of each kind of repair,
	// downgrade and dropped message. The default is [slog.Default].
	Logger *slog.Logger

	_ [0]func() // not comparable, so that it can gain any field
}

// A Proxy serves clients of every revision by calling one server. It is safe
// for concurrent use.
type Proxy struct {
	// The router and the clients translate single messages. What is left to do
	// here is to choose a connection, and to find whom a server's message is for.
	config   Config
	upstream Upstream
	log      *logger
	table    *tables.Table
	router   *dispatch.Router
	handler  *streamable.Handler
	pool     pool
	parked   sync.Map // a requestState to the *parkedOperation that waits for its retry

	// What the last connections showed, which spares the next a failed attempt.
	lacksLegacy, lacksModern atomic.Bool
}

func ownInfo() mcptypes.Implementation {
	return mcptypes.Implementation{Name: "mcpwire-proxy", Version: "1.0.0"}
}

// New returns a proxy, which the caller must close. It does not reach for the
// server until a client does.
func New(upstream Upstream, config Config) (*Proxy, error) {
	if err := errors.Join(upstream.check(), config.check()); err != nil {
		return nil, err
	}
	p := &Proxy{config: config.orDefaults(upstream), upstream: upstream}
	p.log = &logger{Logger: p.config.Logger}
	p.pool.init(p)
	// This extension adds a result to a core method, so it cannot pass as a vendor's would.
	changes := tables.Changes{tasks.Rows()}
	if config.KeepPing {
		changes = append(changes, tables.Keep(tables.Ping))
	}
	var err error
	p.table, err = tables.Core().With(changes)
	if err != nil {
		return nil, err
	}
	p.router = dispatch.NewRouter(p.table, dispatch.Config{
		Info:     ownInfo(),
		Describe: p.describe,
		FindTool: p.findTool,
		State:    dispatch.StateConfig{Principal: userOf, TTL: max(15*time.Minute, p.config.AnswerTimeout)},
		Wire:     p.wire(tables.Client),
	})
	p.router.Fallback(p.forward)
	p.router.OnSubscribe(p.subscribe)
	dispatch.Handle(p.router, tables.SetLevel, p.setLevel)
	dispatch.HandleNotification(p.router, tables.Initialized, p.initialized)

	opts := p.config.HTTP
	opts.Principal = userOf
	p.handler, err = streamable.NewHandler(p.router, opts)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (c Config) check() error {
	if c.MaxConnections < 0 || c.Timeout < 0 || c.AnswerTimeout < 0 {
		return errors.New("proxy: MaxConnections, Timeout and AnswerTimeout must not be negative")
	}
	return checkForwardable(c.ForwardHeaders)
}

func (c Config) orDefaults(upstream Upstream) Config {
	connections := 10_000
	if upstream.processes {
		connections = 64
	}
	if c.HTTP.Principal == nil {
		c.HTTP.Principal = authctx.Principal
	}
	c.ForwardHeaders = slices.Clone(c.ForwardHeaders)
	c.MaxConnections = cmp.Or(c.MaxConnections, connections)
	c.HTTP.MaxSessions = cmp.Or(c.HTTP.MaxSessions, c.MaxConnections)
	c.HTTP.IdleTimeout = cmp.Or(c.HTTP.IdleTimeout, 30*time.Minute)
	c.Timeout = cmp.Or(c.Timeout, 10*time.Minute)
	c.AnswerTimeout = cmp.Or(c.AnswerTimeout, 5*time.Minute)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c
}

// ServeStdio serves one client on standard input and output, as [stdio.Serve] does.
func (p *Proxy) ServeStdio(ctx context.Context) error {
	return p.ServeStreams(ctx, stdio.Options{})
}

// ServeStreams is like [Proxy.ServeStdio] with other streams or limits.
func (p *Proxy) ServeStreams(ctx context.Context, opts stdio.Options) error {
	return stdio.Serve(ctx, p.router, opts)
}

// Drain readies the proxy for its HTTP server's shutdown: see [streamable.Handler.Drain].
func (p *Proxy) Drain() { p.handler.Drain() }

// Close drains the proxy, fails the requests under way, and returns once every
// connection to the server has closed. Closing twice does no harm.
func (p *Proxy) Close() {
	p.Drain()
	p.pool.close()
}

// wire says how to read and write a peer's frames: mended and downgraded if need be, and never silently.
func (p *Proxy) wire(peer tables.Sender) dispatch.WireConfig {
	r := repairer{table: p.table, sender: peer, strict: p.config.Strict, log: p.log}
	return dispatch.WireConfig{
		Options:   r.options(),
		Repair:    r.repair,
		Downgrade: true,
		OnDowngrade: func(_ context.Context, method string, to eras.Revision, changes []mcptypes.Change) {
			for _, change := range changes {
				p.log.once("downgraded", "method", method, "for", string(peer), "revision", string(to), "pointer", change.Pointer, "change", change.What)
			}
		},
		OnError: func(_ context.Context, err error) { p.log.once("fault", "peer", string(peer), "error", errorText(err)) },
	}
}

func (p *Proxy) describe(ctx context.Context, c *dispatch.Call, d *dispatch.Description) error {
	return p.use(ctx, c, func(conn *connection) error {
		d.Capabilities.Logging = conn.server.Capabilities.Logging // the proxy does pass on logs
		return conn.client.RelayDescription(ctx, c, d)
	})
}

func (p *Proxy) initialized(ctx context.Context, c *dispatch.Call, _ *mcptypes.NotificationParams) error {
	if p.hasSession(c) {
		_ = p.use(ctx, c, func(conn *connection) error { // which fails if the session is over
			conn.markInitialized()
			return nil
		})
	}
	return nil
}

// setLevel has little to do for a modern server: the router keeps the level,
// and every request carries it.
func (p *Proxy) setLevel(ctx context.Context, c *dispatch.Call, params *mcptypes.SetLevelRequestParams) (result *mcptypes.EmptyResult, err error) {
	err = p.use(ctx, c, func(conn *connection) (err error) {
		switch {
		case conn.server.Capabilities.Logging == nil:
			return dispatch.Errorf(tables.CodeMethodNotFound, "the upstream server does not log")
		case !conn.modern() && !conn.shared():
			ctx, cancel := context.WithTimeout(ctx, p.config.Timeout)
			defer cancel()
			result, err = dispatch.Do(ctx, conn.client, tables.SetLevel, params)
		}
		return err
	})
	return result, err
}

// use runs f with a connection that serves the call, and returns an error that is fit for its client.
func (p *Proxy) use(ctx context.Context, c *dispatch.Call, f func(*connection) error) error {
	conn, err := p.pool.acquire(ctx, p.needOf(ctx, c))
	if err == nil {
		defer p.pool.release(conn)
		err = f(conn)
	}
	return p.errorFor(ctx, c, err)
}
