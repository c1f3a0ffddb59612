package dispatch

import (
	"cmp"
	"context"
	"errors"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// startObserving shows the hooks a request that the gate has admitted or
// refused, and returns the context for its handler.
func (j *Job) startObserving(ctx context.Context, method string) context.Context {
	c, r := &j.call, j.call.conn.router
	if len(r.Hooks) == 0 {
		return ctx
	}
	row := &tables.Row{Method: method}
	if c.route != nil {
		row = &c.route.row
	}
	o := r.newObservation(row, c.id, j.params, c.header != nil)
	_, o.Known = r.routes[method]
	o.Header, o.Trace.Meta = c.header, c.meta
	if c.meta == nil {
		// A request that was refused early still belongs in its caller's trace.
		o.Trace.Meta = new(mcptypes.RequestMetaObject)
		for _, key := range traceKeys() {
			if value := rawjson.Text(rawjson.Find(c.rawParams, keyMeta, key)); value != "" {
				o.Trace.Set(key, value)
			}
		}
	}
	j.observed = o
	return o.start(ctx)
}

// endObserving shows the hooks how a job that was run has ended. The cause is
// that of its context, if that was done before the handler returned.
func (j *Job) endObserving(wanted bool, cause error) {
	_, forPeer := j.err.(*jsonrpc.Error)
	switch {
	case !wanted:
		j.observed.cancelled(cmp.Or(cause, error(ErrClosed)))
	case cause != nil && errors.Is(j.err, context.Canceled): // a modern HTTP client has hung up
		j.observed.cancelled(cause)
	case forPeer && !j.reachedHandler:
		j.observed.refused(j.err)
	default:
		j.observed.finish(j.result, j.err)
	}
}
