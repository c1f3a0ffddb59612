package dispatch

import (
	"context"
	"errors"

	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// These methods let a package that registers handlers, such as toolset, finish
// the job. Like Handle, they are called before the first Conn serves.

// AddError adds a mistake in a registration to [Router.Err]. It ignores nil.
func (r *Router) AddError(err error) {
	if err != nil {
		r.setupErr = errors.Join(r.setupErr, err)
	}
}

// SetFindTool sets [Config.FindTool], unless the Config had one. It is for tools
// that are added to a router which other code has made.
func (r *Router) SetFindTool(find func(ctx context.Context, c *Call, name string) (*mcptypes.Tool, error)) {
	if r.config.FindTool == nil {
		r.config.FindTool = find
	}
}

// DeclareCapability advertises a capability that no handler implies, such as
// "tasks.requests.tools.call", unless [Config.Capabilities] turns it off.
func (r *Router) DeclareCapability(path string) {
	text, err := r.config.Capabilities.MarshalJSON()
	if err == nil && path != "" {
		r.config.Capabilities = mcptypes.ServerCapabilities{} // its pointers are the caller's
		err = r.config.Capabilities.UnmarshalJSON(features.Capability{Owner: tables.Server, Path: path}.AddTo(text))
	}
	r.fail(err)
}

// Table returns the router's table.
func (r *Router) Table() *tables.Table { return r.table }

// AddRows applies a change, such as an extension's rows, to the router's table.
// The handlers and the revisions that it serves stay.
func (r *Router) AddRows(change tables.Change) {
	table, err := r.table.With(change)
	if err != nil {
		r.fail(err)
		return
	}
	before := r.routes
	r.table, r.routes = table, map[string][]route{}
	r.addRoutes()
	r.addBuiltins()
	for method, routes := range before {
		for i, rt := range routes {
			if rt.handler != nil {
				rt.row = r.routes[method][i].row
				r.routes[method][i] = rt
			}
		}
	}
}
