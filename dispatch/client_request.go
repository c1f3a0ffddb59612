package dispatch

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Request sends the server a request. See [Peer].
func (c *Client) Request(ctx context.Context, method string, params codec.Value, opts ...RequestOption) (codec.Value, error) {
	return c.request(ctx, newRequest(method, params, opts))
}

// request answers input-required results until there is another.
func (c *Client) request(ctx context.Context, req *request) (codec.Value, error) {
	for round := 0; ; round++ {
		result, err := c.attempt(ctx, req)
		need, ok := result.(*mcptypes.InputRequiredResult)
		if interim, is := err.(*tables.Interim); is {
			need, ok = interim.Result.(*mcptypes.InputRequiredResult)
		}
		switch {
		case !ok || req.keepInput:
			return result, err
		case round == maxRounds:
			return nil, fmt.Errorf("dispatch: the server still needs input after %d rounds", maxRounds)
		}
		responses, err := c.answerInput(ctx, need.InputRequests, req.capabilities)
		if err != nil {
			return nil, err
		}
		req.params, ok = withInput(req.sent, responses, need.RequestState)
		if !ok {
			return nil, fmt.Errorf("dispatch: the params of %s cannot carry input", req.method)
		}
	}
}

// attempt gets one response to a request, from the cache or from the server.
func (c *Client) attempt(ctx context.Context, req *request) (result codec.Value, err error) {
	err = c.withRetries(ctx, req, func(l *link) (err error) {
		if err = c.setLevel(ctx, l, req); err == nil {
			result, err = c.exchangeCached(ctx, l, req)
		}
		return err
	})
	return result, err
}

// setLevel tells a legacy server what a modern one reads in each request.
func (c *Client) setLevel(ctx context.Context, l *link, req *request) error {
	level := cmp.Or(req.logLevel, c.config.LogLevel)
	if level == "" || l.modern() || l.Capabilities.Logging == nil {
		return nil
	}
	unlock, err := lock(ctx, l.settingLevel)
	if err != nil {
		return err
	}
	defer unlock()
	if l.level == level || l.level != "" && req.logLevel == "" {
		return nil
	}
	if _, err = exchangeAs(ctx, c, l, tables.SetLevel, &mcptypes.SetLevelRequestParams{Level: level}); err == nil {
		l.level = level
	}
	return err
}

// exchangeAs is exchange for a request of the client's own.
func exchangeAs[P, R codec.Value](ctx context.Context, c *Client, l *link, m tables.Request[P, R], params P) (R, error) {
	result, err := c.exchange(ctx, l, newRequest(m.Method(), params, nil))
	typed, _ := result.(R)
	return typed, err
}

// exchange sends one request and decodes its response.
func (c *Client) exchange(ctx context.Context, l *link, req *request) (codec.Value, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l.ctx.Err() != nil {
		return nil, fmt.Errorf("%w: %w", errNotSent, context.Cause(l.ctx))
	}
	w, err := c.pending.add(req)
	if err != nil {
		return nil, err
	}
	row := c.row(req.method, l.Revision, tables.Client)
	ctx, params, observed := c.startOutgoing(ctx, &row, w.id, req.params, c.carrier.HTTP())
	out, err := c.outbound(ctx, l, &row, w, params)
	if err != nil {
		c.pending.settle(w.id, outcome{err: err})
		observed.finish(nil, err)
		return nil, err
	}
	c.pending.expect(w, &row, req.sent)
	if req.passesThrough(l.Revision) {
		c.passing.Add(1)
		defer c.passing.Add(-1)
	}
	if c.await(ctx, l, out, w) && cancellable(req.method) && !(l.modern() && c.carrier.HTTP()) && l.ctx.Err() == nil {
		c.cancelRequest(ctx, c.sender(l, tables.MethodCancelled, jsonrpc.ID{}), l.Revision, w)
	}
	result, err := c.resultOf(w, &row)
	observed.finish(result, err)
	if tools, ok := result.(*mcptypes.ListToolsResult); ok && err == nil {
		l.learnIdempotentTools(req.sent, tools)
		if l.modern() && c.carrier.HTTP() {
			c.learnTools(ctx, tools)
		}
	}
	return result, err
}

// cancellable is false for what a legacy server may get before it has initialized.
func cancellable(method string) bool {
	return method != tables.MethodInitialize && method != tables.MethodDiscover
}

// await sends a request, and reports whether ctx made it give up on the response.
func (c *Client) await(ctx context.Context, l *link, out Outbound, w *waiter) (abandoned bool) {
	// What the request leads to ends with it, and with the client.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	from := &source{link: l, owner: w, abort: cancel}
	out.Receive = func(frame []byte) bool {
		c.receive(ctx, from, frame)
		return w.settled()
	}
	switch err := c.carrier.Send(ctx, out); {
	case ctx.Err() != nil:
	case err == nil:
		if c.carrier.HTTP() && !w.settled() {
			c.pending.settle(w.id, outcome{err: fmt.Errorf("%w: the stream of %s ended without a response", ErrStreamBroken, peertext.Quote(out.Method))})
		}
	case w.settled():
		if rpc, ok := w.err.(*jsonrpc.Error); ok && httpStatus(err) != 0 {
			w.err = &httpRefusal{rpc: rpc, status: err, hasID: !from.refusedWithoutID}
		}
	default:
		if _, able := c.carrier.(restarter); able && c.config.Restart && !c.carrier.HTTP() {
			c.serverStopped(l, err) // a server that takes no input is of no use, even if it runs on
		}
		c.pending.settle(w.id, outcome{err: err})
	}
	return c.pending.wait(ctx, w)
}

func (c *Client) outbound(ctx context.Context, l *link, row *tables.Row, w *waiter, params codec.Value) (out Outbound, err error) {
	req := w.request
	if !row.Live() && !isVendor(row) {
		return out, notServed(req.method, *row)
	}
	if err := l.checkExtension(row); err != nil {
		return out, err
	}
	req.sent, err = c.withOwnMeta(ctx, l, w, params)
	if err == nil {
		req.sent, err = typedParams(row, req.sent)
	}
	if err != nil {
		return out, err
	}
	out = Outbound{Revision: l.Revision, Method: req.method, ID: w.id}
	if out.Frame, err = c.frame(ctx, row, w.id, req.sent); err == nil {
		out.Header, err = c.requestHeader(row, req)
	}
	return out, err
}

// withOwnMeta returns a copy of params whose _meta has what the client says in each request.
func (c *Client) withOwnMeta(ctx context.Context, l *link, w *waiter, params codec.Value) (codec.Value, error) {
	call, _ := params.(*mcptypes.CallToolRequestParams)
	if call == nil || !l.modern() {
		return withMeta(params, func(meta *mcptypes.RequestMetaObject) { c.fillMeta(ctx, l, w, meta) })
	}
	copied, meta := *call, new(mcptypes.RequestMetaObject) // the commonest request, with no reflection
	if call.Meta != nil {
		*meta = *call.Meta
	}
	c.fillMeta(ctx, l, w, meta)
	copied.Meta = meta
	return &copied, nil
}

func (c *Client) fillMeta(ctx context.Context, l *link, w *waiter, meta *mcptypes.RequestMetaObject) {
	if !w.token.IsZero() {
		meta.ProgressToken = &w.token
	}
	if c.config.InjectTrace != nil {
		c.config.InjectTrace(ctx, TraceContext{meta})
	}
	if !l.modern() {
		features.ClearModernMeta(meta) // raw params would keep them
		return
	}
	meta.ProtocolVersion = (*string)(&l.Revision)
	meta.ClientCapabilities = cmp.Or(w.request.capabilities, l.declared)
	meta.LogLevel = nonZero(cmp.Or(w.request.logLevel, meta.GetLogLevel(), c.config.LogLevel))
	if c.config.Info.Name != "" {
		meta.ClientInfo = &c.config.Info
	}
}
