package proxy

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A Proxy serves clients of every revision by calling one server. It is safe
// for concurrent use.
type Proxy struct {
	// The router and the clients translate single messages. What is left to do
	// here is to choose a connection, and to find whom a server's message is for.
	config    Config
	upstream  Upstream
	log       *logger
	table     *tables.Table
	router    *dispatch.Router
	handler   *streamable.Handler
	pool      pool
	suspended sync.Map // a requestState to the *suspendedOperation that waits for its retry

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
	p.pool = pool{proxy: p, groups: map[groupKey]*group{}}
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
		State:    dispatch.StateConfig{Keys: config.StateKeys, Principal: userOf, TTL: max(15*time.Minute, p.config.AnswerTimeout)},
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
// connection to the server has closed. Its error names those that did not end
// cleanly, such as a process that had to be killed. Closing twice does no harm.
func (p *Proxy) Close() error {
	p.Drain()
	err := p.pool.close()
	if p.upstream.transport != nil {
		p.upstream.transport.CloseIdleConnections()
	}
	return err
}
