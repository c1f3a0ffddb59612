package proxy

import (
	"context"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// The router answers these methods itself, with what these handlers learn from the server or tell it.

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
