package dispatch

import (
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// receive takes a frame from the server. It came on the stream of owner's
// request, or on none if owner is nil.
func (c *Client) receive(ctx context.Context, owner *waiter, frame []byte) {
	rev := c.revision()
	if !jsonrpc.IsBatch(frame) {
		m, body, err := c.read(frame, rev, func(id jsonrpc.ID) (string, codec.Value, bool) {
			if w := c.pending.expecting(id, rev); w != nil {
				return w.row.Method, w.params, true
			}
			return "", nil, false
		})
		c.receiveMessage(ctx, owner, &incoming{m, rev, body}, err)
		return
	}
	items, err := jsonrpc.ParseBatch(frame, c.Options...)
	if err != nil {
		c.receiveMessage(ctx, owner, &incoming{rev: rev}, err)
	}
	for _, item := range items {
		c.receiveMessage(ctx, owner, &incoming{Message: item.Message, rev: rev}, item.Err)
	}
}

// An incoming is a message from the server, and the revision that it came at.
type incoming struct {
	jsonrpc.Message
	rev  eras.Revision
	body codec.Value // its params or result, if they were decoded with it
}

func (c *Client) receiveMessage(ctx context.Context, owner *waiter, m *incoming, malformed error) {
	if owner != nil && m.Kind == jsonrpc.KindError && c.pending.find(m.ID) == nil {
		m.ID = owner.id // a refusal that could not name the request
	}
	switch {
	case m.Kind == jsonrpc.KindRequest && !m.ID.IsZero():
		c.receiveRequest(ctx, m, malformed)
	case malformed != nil:
		err := fmt.Errorf("dispatch: the server sent a malformed frame: %w", malformed)
		if !m.Kind.IsResponse() || !c.pending.settle(m.ID, outcome{err: err}) {
			c.report(ctx, err)
		}
	case m.Kind == jsonrpc.KindError && m.ID.IsZero():
		c.report(ctx, fmt.Errorf("dispatch: the server refused a frame: %w", m.Error))
	case m.Kind.IsResponse():
		c.pending.resolve(&m.Message, m.body)
	default:
		if err := c.receiveNotification(ctx, m); err != nil && err != errPanicked {
			c.report(ctx, fmt.Errorf("dispatch: the notification %s: %w", peertext.Quote(m.Method), err))
		}
	}
}

// paramsOf returns the row of a server's request or notification, and its params.
func (c *Client) paramsOf(m *incoming) (row tables.Row, params codec.Value, err error) {
	row, params = c.row(m.Method, m.rev, tables.Server), m.body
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
		c.cancelled(row.Revision, p.GetRequestID())
		if c.ownHandler(&row) == nil {
			return nil
		}
	}
	switch h := c.handler(&row); {
	case c.feed(&m.Message, params):
	case c.observer != nil && c.ownHandler(&row) == nil:
		c.observer(ctx, m.Method, params)
	case h != nil:
		_, err = h(ctx, m.Method, params)
	}
	return err
}

// cancelled stops the answer to a legacy server's request, or ends a modern subscription.
func (c *Client) cancelled(rev eras.Revision, id jsonrpc.ID) {
	if rev.Era() == eras.Legacy {
		c.running.cancel(id)
	} else if w := c.pending.find(id); w != nil && w.request.feed != nil {
		c.pending.settle(id, outcome{err: errGraceful})
	}
}

func (c *Client) handler(row *tables.Row) ClientHandler {
	if h := c.ownHandler(row); h != nil {
		return h
	}
	if row.Method == tables.MethodPing {
		return func(context.Context, string, codec.Value) (codec.Value, error) { return nil, nil }
	}
	return c.fallback
}

// receiveRequest answers on another goroutine, so that reading goes on meanwhile.
func (c *Client) receiveRequest(ctx context.Context, m *incoming, malformed error) {
	if m.rev.Era() == eras.Modern { // where a client sends no response
		c.report(ctx, fmt.Errorf("dispatch: ignored the request %s, for at %s a server sends none", peertext.Quote(m.Method), m.rev))
		return
	}
	id := m.ID
	row, params, refusal := c.paramsOf(m)
	switch {
	case malformed != nil:
		refusal = jsonrpc.Refusal(malformed)
	case !isVendor(&row) && (!row.Live() || row.Kind != tables.KindRequest):
		refusal = notServed(m.Method, row)
	case refusal != nil:
		refusal = invalidParams(refusal)
	}
	t, err := c.running.start(ctx, id, defaultCalls)
	if err != nil {
		c.report(ctx, fmt.Errorf("dispatch: ignored the request %s: %w", peertext.Quote(m.Method), err))
		return
	}
	go func() {
		frame := c.response(t.ctx, &row, id, params, refusal)
		if !c.running.finish(t) {
			return
		}
		if err := c.sender(row.Revision, "", id)(c.ctx, frame); err != nil && c.ctx.Err() == nil {
			c.report(ctx, fmt.Errorf("dispatch: answering %s: %w", peertext.Quote(row.Method), err))
		}
	}()
}

func (c *Client) response(ctx context.Context, row *tables.Row, id jsonrpc.ID, params codec.Value, err error) (frame []byte) {
	var result codec.Value
	if err == nil {
		result, err = c.answer(ctx, row, params)
	}
	if err == nil {
		frame, err = appendResponse(nil, row, id, result)
	}
	if err != nil {
		frame, _ = c.appendError(ctx, nil, row.Revision, id, err)
	}
	return frame
}

// answer runs the handler of a server's request or input request.
func (c *Client) answer(ctx context.Context, row *tables.Row, params codec.Value) (result codec.Value, err error) {
	defer c.recoverPanic(ctx, row.Method, &err)
	h := c.handler(row)
	if h == nil {
		return nil, notServed(row.Method, *row)
	}
	if result, err = unwrapInterim(h(ctx, row.Method, params)); err == nil {
		result, err = typedResult(row, params, result)
	}
	if err != nil {
		return nil, err
	}
	return c.downgrade(ctx, row, result), nil
}
