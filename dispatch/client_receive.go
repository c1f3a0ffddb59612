package dispatch

import (
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A source is where the server's frames come from.
type source struct {
	link  *link
	owner *waiter // the request whose own stream it is, or nil
	abort func()  // stops reading that stream
	// refusedWithoutID is set if the owner was answered by an error that did not name it.
	refusedWithoutID bool
}

// An incoming is a message from the server.
type incoming struct {
	jsonrpc.Message
	link *link
	size int         // of its text
	body codec.Value // its params or result, if they were decoded with it
}

// receive takes a frame from the server.
func (c *Client) receive(ctx context.Context, from *source, frame []byte) {
	if !jsonrpc.IsBatch(frame) {
		rev := from.link.Revision
		if c.passThrough(frame, rev) {
			return
		}
		m, body, err := c.read(frame, rev, func(id jsonrpc.ID) (string, codec.Value, bool) {
			if w := c.pending.expecting(id, rev); w != nil {
				return w.row.Method, w.params, true
			}
			return "", nil, false
		})
		c.receiveMessage(ctx, from, frame, &incoming{m, from.link, len(frame), body}, err)
		return
	}
	items, err := jsonrpc.ParseBatch(frame, c.Options...)
	if err != nil {
		c.receiveMalformed(ctx, frame, &jsonrpc.Message{}, err)
	}
	for _, item := range items {
		c.receiveMessage(ctx, from, item.Text, &incoming{item.Message, from.link, len(item.Text), nil}, item.Err)
	}
}

func (c *Client) receiveMessage(ctx context.Context, from *source, text []byte, m *incoming, malformed error) {
	if from.owner != nil && m.Kind == jsonrpc.KindError && c.pending.find(m.ID) == nil {
		m.ID, from.refusedWithoutID = from.owner.id, true
	}
	switch {
	case m.Kind == jsonrpc.KindRequest && !m.ID.IsZero():
		c.receiveRequest(ctx, from, m, malformed)
	case malformed != nil:
		c.receiveMalformed(ctx, text, &m.Message, malformed)
	case m.Kind == jsonrpc.KindError && m.ID.IsZero():
		c.report(ctx, fmt.Errorf("dispatch: the server refused a frame: %w", m.Error))
	case m.Kind.IsResponse():
		if !c.pending.resolve(&m.Message, m.body) && !c.pending.takeLate(m.ID) {
			c.report(ctx, fmt.Errorf("dispatch: the server sent a response with the id %.80s, which no request has", m.ID))
		}
	default:
		if err := c.receiveNotification(ctx, m); err != nil && err != errPanicked {
			c.report(ctx, fmt.Errorf("dispatch: the notification %s: %w", peertext.Quote(m.Method), err))
		}
	}
}

// paramsOf returns the row of a server's request or notification, and its params.
func (c *Client) paramsOf(m *incoming) (row tables.Row, params codec.Value, err error) {
	row, params = c.row(m.Method, m.link.Revision, tables.Server), m.body
	if params == nil {
		params, err = c.decodeParams(&row, m.Params)
	}
	return row, params, err
}

func (c *Client) receiveNotification(ctx context.Context, m *incoming) (err error) {
	defer c.recoverPanic(ctx, m.Method, &err)
	row, params, err := c.paramsOf(m)
	if err != nil {
		return err
	}
	if row.Kind != tables.KindNotification && !isVendor(&row) {
		return fmt.Errorf("it is of kind %s", row.Kind)
	}
	switch p := params.(type) {
	case *mcptypes.ProgressNotificationParams:
		if c.pending.progress(p) {
			return nil
		}
	case *mcptypes.CancelledNotificationParams:
		c.cancelled(m.link, p.GetRequestID())
		if c.ownHandler(&row) == nil {
			return nil
		}
	}
	c.forgetChanged(m, params)
	switch h := c.handler(&row); {
	case c.feed(m, params):
	case c.observer != nil && c.ownHandler(&row) == nil:
		c.observer(ctx, m.Method, params)
	case h != nil:
		_, err = h(ctx, m.Method, params)
	}
	return err
}

// forgetChanged drops what a notification makes stale, before any handler can ask for it.
func (c *Client) forgetChanged(m *incoming, params codec.Value) {
	if m.Method == tables.MethodToolListChanged {
		m.link.idempotentTools.Clear()
	}
	c.cache.invalidate(m.Method, params)
}

// cancelled stops the answer to a legacy server's request, or ends a modern subscription.
func (c *Client) cancelled(l *link, id jsonrpc.ID) {
	if !l.modern() {
		l.running.cancel(id)
	} else if w := c.pending.find(id); w != nil && w.request.listener != nil {
		c.pending.settle(id, outcome{value: new(mcptypes.EmptyResult)})
	}
}
