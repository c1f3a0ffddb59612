package dispatch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Router serves a table's methods to any number of peers of either era.
// Register its handlers, middleware and hooks before the first [Conn] serves;
// from then on it is safe for concurrent use.
//
// The fields that it has from [WireConfig] are read-only: set them in [Config].
type Router struct {
	endpoint
	config    Config
	revisions []eras.Revision    // oldest first
	routes    map[string][]route // each in the order of revisions
	setupErr  error

	middleware []Middleware
	chain      Handler
	fallback   Handler
	completers map[reflect.Type]completionHandler // by the type of the reference

	info       []byte                     // Config.Info, for modern results; nil if it has no name
	infoMeta   *mcptypes.ResultMetaObject // a _meta with only that
	sealer     sealer
	hub        hub
	bindings   sync.Map     // a tool's name to its *toolBindings
	plainTools atomic.Int64 // how often it has lacked a tool without annotations
}

// A route is how one row is served.
type route struct {
	row     tables.Row
	handler Handler
	// onArrival changes the Conn's state, in the order of arrival, before any handler runs.
	onArrival func(ctx context.Context, c *Call, params codec.Value)
	builtin   bool // the handler is the router's own
}

// A Handler serves a method without static types. Its params have the row's
// type, and it returns any of the row's results; for a method that the table
// does not know, both are a [*Raw]. A notification's result is ignored.
type Handler func(ctx context.Context, c *Call, params codec.Value) (codec.Value, error)

// Middleware wraps the handler of every message that has passed the protocol's checks.
type Middleware func(next Handler) Handler

// NewRouter returns a router for the table, or for [tables.Core] if that is
// nil. It answers initialize, server/discover, ping, logging/setLevel and the
// subscription methods wherever the table has them.
func NewRouter(t *tables.Table, config Config) *Router {
	r := &Router{endpoint: newEndpoint(config.Wire, t, tables.Server), config: config, routes: map[string][]route{}, chain: invoke}
	r.config.Limits = config.Limits.orDefaults()
	if config.URIKey == nil {
		r.config.URIKey = URIKey
	}
	var err error
	r.revisions, err = chooseRevisions(r.table, config.Revisions)
	r.fail(err)
	if len(config.Revisions) == 0 {
		r.revisions = r.withoutUnfit(r.revisions, &config.Info)
	}
	r.fail(r.sealer.init(config.State))
	r.addRoutes()
	r.addBuiltins()
	r.checkConfig()
	return r
}

func chooseRevisions(t *tables.Table, chosen []eras.Revision) ([]eras.Revision, error) {
	all := t.Revisions()
	if len(all) == 0 {
		return []eras.Revision{eras.Latest()}, errors.New("the table has no revision")
	}
	for _, rev := range chosen {
		if !slices.Contains(all, rev) {
			return all, fmt.Errorf("the revision %q is not one of the table's: %s", rev, list(all))
		}
	}
	return slices.DeleteFunc(all, func(rev eras.Revision) bool { return len(chosen) > 0 && !slices.Contains(chosen, rev) }), nil
}

func (r *Router) addRoutes() {
	for row := range r.table.Rows() {
		if row.Sender == tables.Client && slices.Contains(r.revisions, row.Revision) {
			r.routes[row.Method] = append(r.routes[row.Method], route{row: row})
		}
	}
}

func (r *Router) checkConfig() {
	if l := r.config.Limits; min(l.Calls, l.CallBytes, l.Streams, l.Backlog, l.URIs, l.URIBytes, l.SubscriptionBytes) < 0 {
		r.fail(fmt.Errorf("a limit is negative: %+v", l))
	}
	if r.config.PageSize < 0 {
		r.fail(fmt.Errorf("the PageSize is negative: %d", r.config.PageSize))
	}
	for method, hint := range r.config.Cache {
		r.fail(r.checkHint(method, hint))
	}
	if r.config.Info.Name != "" {
		var err error
		r.infoMeta = &mcptypes.ResultMetaObject{ServerInfo: &r.config.Info}
		r.info, err = codec.Marshal(r.newest(), &r.config.Info)
		r.fail(err)
	}
}

func (r *Router) fail(err error) {
	if err != nil {
		r.AddError(fmt.Errorf("dispatch: %w", err))
	}
}

// Err lists the mistakes in the router's Config and registrations. A router
// that has any answers every request with them, as an internal error.
func (r *Router) Err() error { return r.setupErr }

// Revisions returns the revisions that the router serves, oldest first.
func (r *Router) Revisions() []eras.Revision { return slices.Clone(r.revisions) }

func (r *Router) newest() eras.Revision { return r.revisions[len(r.revisions)-1] }

func (r *Router) serves(era eras.Era) bool {
	return r.revisions[0].Era() == era || r.newest().Era() == era
}

// Handle serves a request with h, in every revision whose row has m's types.
// It may replace the router's own handler, except that of initialize.
// One handler for tools, prompts or resources advertises their capability, so
// the router answers its other methods with an empty list or "not found".
//
// The router never changes what h returns. A [*jsonrpc.Error] or
// [*tables.Interim] that was built here reaches the peer as such, wrapped or
// not. Any other error is an internal error with the same message.
func Handle[P, R codec.Value](r *Router, m tables.Request[P, R], h func(ctx context.Context, c *Call, params P) (R, error)) {
	r.register(m, h == nil, typedHandler(h))
}

// HandleNotification is to a notification what [Handle] is to a request. Its
// error goes to [WireConfig.OnError].
func HandleNotification[P codec.Value](r *Router, m tables.Notification[P], h func(ctx context.Context, c *Call, params P) error) {
	r.register(m, h == nil, typedHandler(func(ctx context.Context, c *Call, params P) (codec.Value, error) {
		return nil, h(ctx, c, params)
	}))
}

func typedHandler[P, R codec.Value](h func(context.Context, *Call, P) (R, error)) Handler {
	return func(ctx context.Context, c *Call, params codec.Value) (codec.Value, error) {
		typed, ok := params.(P)
		if !ok {
			return nil, fmt.Errorf("middleware gave the handler of %s params of the type %T", c.Method(), params)
		}
		result, err := h(ctx, c, typed)
		if err != nil {
			return nil, err
		}
		return result, nil
	}
}

func (r *Router) register(m tables.Descriptor, missing bool, h Handler) {
	switch {
	case missing:
		r.fail(fmt.Errorf("the handler of %s is nil", m.Method()))
	case m.Method() == tables.MethodInitialize:
		r.fail(errors.New("the router answers initialize: use Config.Describe or middleware"))
	case !r.ownedSomewhere(m, tables.Client):
		r.fail(fmt.Errorf("no row of the table lets a client send %s with these types", m.Method()))
	}
	for _, rt := range r.owned(m) {
		if rt.handler != nil && !rt.builtin {
			r.fail(fmt.Errorf("%s has two handlers", m.Method()))
			return
		}
		rt.handler, rt.builtin = h, false
		r.addDefaults(&rt.row)
	}
}

func (r *Router) owned(m tables.Descriptor) (owned []*route) {
	routes := r.routes[m.Method()]
	for i := range routes {
		if m.Owns(routes[i].row) {
			owned = append(owned, &routes[i])
		}
	}
	return owned
}

// Fallback serves with h every live method that has no handler, and every
// method that the table does not know. The router cannot tell what h serves,
// so Config must name those capabilities.
func (r *Router) Fallback(h Handler) { r.fallback = h }

// Use adds middleware. The first added is the outermost.
func (r *Router) Use(middleware ...Middleware) {
	if slices.ContainsFunc(middleware, func(m Middleware) bool { return m == nil }) {
		r.fail(errors.New("a middleware is nil"))
		return
	}
	r.middleware = append(r.middleware, middleware...)
	r.chain = invoke
	for _, wrap := range slices.Backward(r.middleware) {
		r.chain = wrap(r.chain)
	}
}

func invoke(ctx context.Context, c *Call, params codec.Value) (codec.Value, error) {
	if c.route.handler == nil {
		return c.conn.router.fallback(ctx, c, params)
	}
	return c.route.handler(ctx, c, params)
}

// route returns the route of a method at a served revision.
func (r *Router) route(method string, rev eras.Revision) *route {
	if routes, ok := r.routes[method]; ok {
		return &routes[slices.Index(r.revisions, rev)]
	}
	return &route{row: tables.Row{Method: method, Revision: rev, Sender: tables.Client}}
}
