package main

import (
	"context"
	"errors"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// forward takes a client's message to the server.
func (g *gateway) forward(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
	u, err := g.pool.acquire(ctx, c)
	if err != nil {
		return nil, err
	}
	defer g.pool.release(u)
	if c.ID().IsZero() {
		if err := u.client.Notify(ctx, c.Method(), params); err != nil {
			g.dropped(c.Method(), err)
		}
		return nil, nil
	}
	declared, err := clientCapabilities(c)
	if err != nil {
		return nil, err
	}
	e := newOperation(c)
	send := g.request(u, e, params, declared)
	if !isLegacy(c.Revision()) && !u.modern() && takeInput(params) && takesQuestions(declared) {
		return g.bridge(ctx, c, u, e, send)
	}
	send(ctx)
	return e.result, g.translate(e.err, c.Revision())
}

// request returns what runs an operation to its end. A modern server's need for
// input is a result like any other: the router puts it to a client of either era.
func (g *gateway) request(u *upstream, e *operation, params codec.Value, declared *mcptypes.ClientCapabilities) func(context.Context) {
	c := e.call.Load()
	method := c.Method()
	opts := []dispatch.RequestOption{dispatch.WithoutAnswering(), dispatch.WithCapabilities(declared), dispatch.WithLogLevel(u.levelFor(c))}
	wantsProgress := !c.Meta().GetProgressToken().IsZero()
	return func(ctx context.Context) {
		defer close(e.done)
		e.err = u.operations.add(ctx, e, u.pipe && e.takesQuestions())
		if e.err != nil {
			return
		}
		defer u.operations.remove(e)
		if wantsProgress {
			opts = append(opts, dispatch.WithProgress(func(p *mcptypes.ProgressNotificationParams) {
				if c := e.call.Load(); c != nil {
					g.notify(ctx, c, tables.MethodProgress, p)
				}
			}))
		}
		e.result, e.err = u.client.Request(context.WithValue(ctx, operationKey{}, e), method, params, opts...)
		if list, ok := e.result.(*mcptypes.ListToolsResult); ok && e.err == nil {
			for _, tool := range list.Tools {
				u.tools.Store(tool.Name, &mcptypes.Tool{Name: tool.Name, InputSchema: tool.InputSchema})
			}
		}
	}
}

// levelFor returns the log level that a call asks of the server, if any.
func (u *upstream) levelFor(c *dispatch.Call) mcptypes.LoggingLevel {
	switch {
	case u.modern():
		return c.LogLevel()
	case u.shared() && c.LogLevel() != "":
		return mcptypes.LoggingLevelDebug // one level must do for all, and the router filters
	}
	return ""
}

// translate makes a peer's error the gateway's own, and logs it if the wire will change its code.
func (g *gateway) translate(err error, to eras.Revision) error {
	err = dispatch.Forward(err)
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok && !rpc.Received() {
		if code := g.table.TranslateError(rpc, to).Code; code != rpc.Code {
			g.log.Info("changed an error code", "from", rpc.Code, "to", code, "revision", to)
		}
	}
	return err
}
