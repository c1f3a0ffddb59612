package main

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

type options struct {
	// dial opens a new connection to the upstream server.
	dial func() (dispatch.Carrier, error)
	// connections bounds those that are open at once.
	connections int
	// answerTimeout is how long a legacy server's question waits for a modern client's retry.
	answerTimeout time.Duration
	log           *slog.Logger
}

// A gateway serves every revision by calling a server of any. The router and
// the client translate single messages; what is left to do here is to choose a
// connection, and to find whom a server's message is for.
type gateway struct {
	options
	table  *tables.Table
	router *dispatch.Router
	pool   pool
	parked sync.Map // a requestState to the *parkedOperation that waits for its retry
}

func ownInfo() mcptypes.Implementation {
	return mcptypes.Implementation{Name: "mcpwire-gateway", Version: "1.0.0"}
}

func newGateway(opts options) (*gateway, error) {
	// This extension adds a result to a core method, so it cannot pass as a vendor's would.
	table, err := tables.Core().With(tasks.Rows())
	if err != nil {
		return nil, err
	}
	g := &gateway{options: opts, table: table}
	g.pool = pool{limit: opts.connections, open: g.connect, upstreams: map[poolKey]*upstream{}}
	g.router = dispatch.NewRouter(table, dispatch.Config{
		Info:     ownInfo(),
		Describe: g.describe,
		FindTool: g.findTool,
		Wire:     g.wire("client"),
	})
	g.router.Fallback(g.forward)
	g.router.OnSubscribe(g.subscribe)
	dispatch.Handle(g.router, tables.SetLevel, g.setLevel)
	dispatch.HandleNotification(g.router, tables.Initialized, g.initialized)
	return g, g.router.Err()
}

// wire says how frames are written to a peer: downgraded if need be, and never silently.
func (g *gateway) wire(peer string) dispatch.WireConfig {
	return dispatch.WireConfig{
		Downgrade: true,
		OnDowngrade: func(_ context.Context, method string, to eras.Revision, changes []mcptypes.Change) {
			for _, change := range changes {
				g.log.Warn("downgraded", "method", method, "for", peer, "revision", to, "pointer", change.Pointer, "change", change.What)
			}
		},
		OnError: func(_ context.Context, err error) { g.log.Error("fault", "peer", peer, "error", err) },
	}
}

func (g *gateway) dropped(method string, why error) {
	g.log.Warn("dropped", "method", method, "why", why)
}

func (g *gateway) describe(ctx context.Context, c *dispatch.Call, d *dispatch.Description) error {
	return g.pool.use(ctx, c, func(u *upstream) error {
		d.Capabilities.Logging = u.server.Capabilities.Logging // the gateway does pass on logs
		return u.client.RelayDescription(ctx, c, d)
	})
}

// findTool lets the router check Mcp-Param headers, for the tools that have been listed.
func (g *gateway) findTool(ctx context.Context, c *dispatch.Call, name string) (tool *mcptypes.Tool, err error) {
	err = g.pool.use(ctx, c, func(u *upstream) error {
		known, _ := u.tools.Load(name)
		tool, _ = known.(*mcptypes.Tool)
		return nil
	})
	return tool, err
}

func (g *gateway) initialized(ctx context.Context, c *dispatch.Call, _ *mcptypes.NotificationParams) error {
	if _, ok := c.Conn().Session(); !ok {
		return nil
	}
	if u, err := g.pool.acquire(ctx, c); err == nil { // or else the session is over
		u.markInitialized()
		g.pool.release(u)
	}
	return nil
}

// setLevel has little to do for a modern server: the router keeps the level,
// and every request carries it.
func (g *gateway) setLevel(ctx context.Context, c *dispatch.Call, p *mcptypes.SetLevelRequestParams) (result *mcptypes.EmptyResult, err error) {
	err = g.pool.use(ctx, c, func(u *upstream) (err error) {
		switch {
		case u.server.Capabilities.Logging == nil:
			return dispatch.Errorf(tables.CodeMethodNotFound, "the upstream server does not log")
		case !u.modern():
			result, err = dispatch.Do(ctx, u.client, tables.SetLevel, p)
		}
		return g.translate(err, c.Revision())
	})
	return result, err
}

// subscribe holds a connection for as long as the subscription lasts.
func (g *gateway) subscribe(ctx context.Context, c *dispatch.Call, s *dispatch.Subscription) error {
	u, err := g.pool.acquire(ctx, c)
	if err != nil {
		return err
	}
	context.AfterFunc(s.Context(), func() { g.pool.release(u) })
	return u.client.RelaySubscription(ctx, c, s)
}
