package dispatch

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Request sends a legacy client a request on the call's own stream. A modern
// client takes none: [Ask] suits both.
func (c *Call) Request(ctx context.Context, method string, params codec.Value, opts ...RequestOption) (codec.Value, error) {
	return c.request(ctx, newRequest(method, params, opts))
}

func (c *Call) request(ctx context.Context, req *request) (codec.Value, error) {
	if c.Revision().Era() == eras.Modern {
		return nil, fmt.Errorf("%w: at %s a server sends no requests, so use Ask", ErrUnreachable, c.Revision())
	}
	if err := c.checkCancelled(); err != nil {
		return nil, err
	}
	return c.conn.exchange(ctx, c.sendFrame, c.Revision(), c.ClientCapabilities(), req)
}

// Request sends a legacy client a request that belongs to no call, such as a ping.
func (conn *Conn) Request(ctx context.Context, method string, params codec.Value, opts ...RequestOption) (codec.Value, error) {
	return conn.request(ctx, newRequest(method, params, opts))
}

func (conn *Conn) request(ctx context.Context, req *request) (codec.Value, error) {
	session := conn.session.Load()
	if session == nil || !conn.reachable() {
		return nil, ErrUnreachable
	}
	return conn.exchange(ctx, conn.send, session.Revision, &session.Capabilities, req)
}

// Notify sends a legacy client a notification that belongs to no call.
func (conn *Conn) Notify(ctx context.Context, method string, params codec.Value) error {
	session := conn.session.Load()
	if session == nil || !conn.reachable() {
		return ErrUnreachable
	}
	params, err := conn.router.typedNotification(session.Revision, method, params)
	if err != nil {
		return err
	}
	return conn.router.notify(ctx, conn.send, session.Revision, conn.logLevel(), method, params)
}

func (conn *Conn) exchange(ctx context.Context, send SendFunc, rev eras.Revision, declared *mcptypes.ClientCapabilities, req *request) (codec.Value, error) {
	r := conn.router
	row := r.row(req.method, rev, tables.Server)
	params, err := typedParams(&row, req.params)
	if err == nil {
		err = checkAskable(&row, params, declared)
	}
	if err == nil && conn.stateless {
		err = fmt.Errorf("%w: without a session its answer would not come here", ErrUnreachable)
	}
	if err != nil {
		return nil, err
	}
	w, err := conn.pending.add(req)
	if err != nil {
		return nil, err
	}
	conn.resumeReading()
	ctx, params, observed := r.startOutgoing(ctx, &row, w.id, params, conn.overHTTP.Load())
	if err := r.sendRequest(ctx, send, &row, w, params); err != nil {
		conn.pending.settle(w.id, outcome{err: err})
	}
	if conn.pending.wait(ctx, w) {
		r.cancelRequest(ctx, send, rev, w)
	}
	result, err := w.result(row, params, r.Options)
	observed.finish(result, err)
	if err != nil {
		return result, err
	}
	if err := checkAnswer(params, result); err != nil {
		return nil, err
	}
	return result, nil
}

func (r *Router) sendRequest(ctx context.Context, send SendFunc, row *tables.Row, w *waiter, params codec.Value) (err error) {
	if p, ok := params.(*mcptypes.ElicitRequestURLParams); ok && p != nil && p.ElicitationID == nil {
		named := *p // only the legacy era wants an id
		named.ElicitationID = new(rand.Text())
		params = &named
	}
	if !w.token.IsZero() {
		if params, err = withMeta(params, func(meta *mcptypes.RequestMetaObject) { meta.ProgressToken = &w.token }); err != nil {
			return err
		}
	}
	frame, err := r.frame(ctx, row, w.id, params)
	if err != nil {
		return err
	}
	return send(ctx, frame)
}
