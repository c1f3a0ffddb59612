package dispatch

import (
	"context"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func (r *Router) addBuiltins() {
	add := func(m tables.Descriptor, as route) {
		for _, rt := range r.owned(m) {
			rt.handler, rt.onArrival, rt.builtin = as.handler, as.onArrival, true
		}
	}
	add(tables.Initialize, route{handler: typedHandler(r.initialize)})
	add(tables.Discover, route{handler: typedHandler(r.discover)})
	add(tables.Ping, route{handler: empty})
	add(tables.SetLevel, route{handler: r.setLevel, onArrival: onLevel})
	add(tables.SubscriptionsListen, route{handler: typedHandler(r.listen)})
	add(tables.Subscribe, route{handler: typedHandler(r.subscribe)})
	add(tables.Unsubscribe, route{handler: typedHandler(r.unsubscribe)})
	add(tables.Initialized, route{handler: empty, onArrival: r.onInitialized})
	add(tables.Cancelled, route{handler: empty, onArrival: onCancelled})
	add(tables.Progress, route{handler: empty, onArrival: onProgress})
}

func empty(context.Context, *Call, codec.Value) (codec.Value, error) {
	return new(mcptypes.EmptyResult), nil
}

// initialize finds the negotiated revision in the call, where Job.gate put it.
func (r *Router) initialize(ctx context.Context, c *Call, _ *mcptypes.InitializeRequestParams) (*mcptypes.InitializeResult, error) {
	d, err := r.describe(ctx, c)
	if err != nil {
		return nil, err
	}
	d.Capabilities.Extra = withLegacyExtensions(d.Capabilities.Extra, d.Capabilities.Extensions, r.config.LegacyExtensions)
	return &mcptypes.InitializeResult{
		ProtocolVersion: string(c.Revision()),
		Capabilities:    d.Capabilities,
		ServerInfo:      d.Info,
		Instructions:    nonZero(d.Instructions),
	}, nil
}

func (r *Router) discover(ctx context.Context, c *Call, _ *mcptypes.RequestParams) (*mcptypes.DiscoverResult, error) {
	d, err := r.describe(ctx, c)
	if err != nil {
		return nil, err
	}
	result := &mcptypes.DiscoverResult{SupportedVersions: r.supported(), Capabilities: d.Capabilities, Instructions: nonZero(d.Instructions)}
	if d.Info.Name != "" {
		result.Meta = &mcptypes.ResultMetaObject{ServerInfo: &d.Info}
	}
	return result, nil
}

// supported lists the served revisions as peers are told them, newest first.
func (r *Router) supported() []string {
	versions := texts(r.revisions)
	slices.Reverse(versions)
	return versions
}

func (r *Router) unsupportedVersion(requested string) *jsonrpc.Error {
	code := int64(tables.CodeUnsupportedProtocolVersion)
	if !r.serves(eras.Modern) {
		code = jsonrpc.CodeInvalidRequest // a modern code would stop a client from falling back
	}
	err := Errorf(code, "protocol version %s is not served: use one of %s", peertext.Quote(requested), list(r.supported()))
	err.Data, _ = (&mcptypes.UnsupportedProtocolVersionErrorData{Requested: requested, Supported: r.supported()}).MarshalJSON() // strings always encode
	return err
}

func (r *Router) setLevel(ctx context.Context, c *Call, params codec.Value) (codec.Value, error) {
	d, err := r.describe(ctx, c)
	switch {
	case err != nil:
		return nil, err
	case d.Capabilities.Logging == nil:
		return nil, notServed(c.Method(), c.route.row)
	}
	return empty(ctx, c, params)
}

func onLevel(_ context.Context, c *Call, params codec.Value) {
	for session := c.conn.session.Load(); session != nil; session = c.conn.session.Load() {
		changed := *session
		changed.LogLevel = params.(*mcptypes.SetLevelRequestParams).Level
		if c.conn.session.CompareAndSwap(session, &changed) {
			return
		}
	}
}

func onCancelled(_ context.Context, c *Call, params codec.Value) {
	c.conn.running.cancel(params.(*mcptypes.CancelledNotificationParams).GetRequestID())
}

func onProgress(_ context.Context, c *Call, params codec.Value) {
	c.conn.pending.progress(params.(*mcptypes.ProgressNotificationParams))
}

// nonZero returns a pointer to v, or nil if v is zero.
func nonZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
