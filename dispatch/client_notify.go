package dispatch

import (
	"context"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// Notify sends the server a notification.
func (c *Client) Notify(ctx context.Context, method string, params codec.Value) error {
	return c.withRetries(ctx, &request{method: method}, func(l *link) error { return c.notify(ctx, l, method, params) })
}

func (c *Client) notify(ctx context.Context, l *link, method string, params codec.Value) error {
	if c.ctx.Err() != nil {
		return ErrClosed
	}
	frame, err := c.notification(ctx, l.Revision, method, params)
	if err != nil {
		return err
	}
	return c.sender(l, method, jsonrpc.ID{})(ctx, frame)
}

// sender returns what sends a notification, or a response if there is no method.
func (c *Client) sender(l *link, method string, id jsonrpc.ID) SendFunc {
	return func(ctx context.Context, frame []byte) error {
		header, err := c.header(l.Revision, method)
		if err != nil {
			return err
		}
		out := Outbound{Frame: frame, Revision: l.Revision, Method: method, ID: id, Header: header}
		if method == tables.MethodInitialized {
			out.AfterGap = l.afterGap
		}
		return c.carrier.Send(ctx, out)
	}
}
