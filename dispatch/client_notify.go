package dispatch

import (
	"context"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// Notify sends the server a notification.
func (c *Client) Notify(ctx context.Context, method string, params codec.Value) error {
	return c.withRetries(ctx, &request{method: method}, func(l *link) error { return c.notify(ctx, l.Revision, method, params) })
}

func (c *Client) notify(ctx context.Context, rev eras.Revision, method string, params codec.Value) error {
	if c.ctx.Err() != nil {
		return ErrClosed
	}
	frame, err := c.notification(ctx, rev, method, params)
	if err != nil {
		return err
	}
	return c.sender(rev, method, jsonrpc.ID{})(ctx, frame)
}

// sender returns what sends a notification, or a response if there is no method.
func (c *Client) sender(rev eras.Revision, method string, id jsonrpc.ID) SendFunc {
	return func(ctx context.Context, frame []byte) error {
		header, err := c.header(rev, method)
		if err != nil {
			return err
		}
		return c.carrier.Send(ctx, Outbound{Frame: frame, Revision: rev, Method: method, ID: id, Header: header})
	}
}
