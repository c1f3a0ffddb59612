package dispatch

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// An observation takes one request through the hooks. It is nil if there are
// none, so that they then cost nothing. It must be ended once.
type observation struct {
	RequestInfo
	endpoint *endpoint
	started  time.Time
	contexts []context.Context // what each hook's Start returned
}

func (e *endpoint) newObservation(row *tables.Row, id jsonrpc.ID, params codec.Value, overHTTP bool) *observation {
	o := &observation{endpoint: e, started: time.Now()}
	o.RequestInfo = RequestInfo{Method: row.Method, Known: !isVendor(row), Revision: row.Revision, ID: id, Params: params, HTTP: overHTTP}
	if typed, err := typedParams(row, params); err == nil {
		o.Name = nameOf(row, typed)
	}
	return o
}

// nameOf also knows the params that no Mcp-Name header repeats.
func nameOf(row *tables.Row, params codec.Value) string {
	if name, ok := row.Name(params); ok {
		return name
	}
	for _, name := range []string{fieldName, fieldURI} {
		if value := field[string](params, name); value != nil {
			return *value
		}
	}
	return ""
}

// startIncoming shows the hooks a request from the peer.
func (e *endpoint) startIncoming(ctx context.Context, row *tables.Row, id jsonrpc.ID, params codec.Value, overHTTP bool) (context.Context, *observation) {
	if len(e.Hooks) == 0 {
		return ctx, nil
	}
	o := e.newObservation(row, id, params, overHTTP)
	_, _ = withMeta(params, func(meta *mcptypes.RequestMetaObject) { o.Trace.Meta = meta }) // only to read it
	return o.start(ctx), o
}

// startOutgoing shows the hooks a request to the peer, and returns the params
// to send, which have the trace context that the hooks set.
func (e *endpoint) startOutgoing(ctx context.Context, row *tables.Row, id jsonrpc.ID, params codec.Value, overHTTP bool) (context.Context, codec.Value, *observation) {
	if len(e.Hooks) == 0 {
		return ctx, params, nil
	}
	o := e.newObservation(row, id, params, overHTTP)
	o.Outgoing, o.Trace.Meta = true, new(mcptypes.RequestMetaObject)
	ctx = o.start(ctx)
	if len(o.Trace.Keys()) == 0 {
		return ctx, params, o
	}
	traced, err := withMeta(params, func(meta *mcptypes.RequestMetaObject) {
		for _, key := range o.Trace.Keys() {
			TraceContext{meta}.Set(key, o.Trace.Get(key))
		}
	})
	if err != nil {
		return ctx, params, o // encoding them will say what is wrong
	}
	return ctx, traced, o
}

func (o *observation) start(ctx context.Context) context.Context {
	for _, hook := range o.endpoint.Hooks {
		if hook.Start != nil {
			o.call(ctx, func() {
				if derived := hook.Start(ctx, &o.RequestInfo); derived != nil {
					ctx = derived
				}
			})
		}
		o.contexts = append(o.contexts, ctx)
	}
	return ctx
}

// call keeps a hook's panic from changing the request's outcome.
func (o *observation) call(ctx context.Context, hook func()) {
	var reported error
	defer o.endpoint.recoverPanic(ctx, o.Method, &reported)
	hook()
}

// finish ends the observation of a request that was sent, or that a handler saw.
func (o *observation) finish(result codec.Value, err error) {
	if o == nil {
		return
	}
	if interim, ok := err.(*tables.Interim); ok && o.Outgoing {
		result, err = interim.Result, nil
	}
	switch {
	case err == nil:
		o.Result = result
		o.end(outcomeOf(result), nil)
	case errors.Is(err, context.Canceled) && o.Outgoing:
		o.cancelled(err)
	default:
		o.Response = o.errorResponse(err)
		o.end(OutcomeError, err)
	}
}

// refused ends the observation of a received request that no handler saw.
func (o *observation) refused(err error) {
	if o != nil {
		o.Response = o.errorResponse(err)
		o.end(OutcomeRefused, err)
	}
}

// cancelled ends the observation of a request whose response nobody wants.
func (o *observation) cancelled(cause error) {
	if o != nil {
		o.end(OutcomeCancelled, cause)
	}
}

func (o *observation) errorResponse(err error) *jsonrpc.Error {
	if !o.Outgoing {
		return o.endpoint.errorFor(o.Revision, err)
	}
	if rpc, _ := errors.AsType[*jsonrpc.Error](err); rpc != nil && rpc.Received() {
		return rpc
	}
	return nil
}

func (o *observation) end(outcome Outcome, err error) {
	o.Outcome, o.Err, o.Duration = outcome, err, time.Since(o.started)
	for i, hook := range slices.Backward(o.endpoint.Hooks) {
		if hook.Done != nil {
			o.call(o.contexts[i], func() { hook.Done(o.contexts[i], &o.RequestInfo) })
		}
	}
}
