package dispatch

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcpwire/mcpwire/internal/rawjson"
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

// SetFindTool sets [Config.FindTool], unless the Config had one.
func (r *Router) SetFindTool(find func(ctx context.Context, c *Call, name string) (*mcptypes.Tool, error)) {
	if r.config.FindTool == nil {
		r.config.FindTool = find
	}
}

// DeclareChange advertises the capability for a notification that [Publish]
// takes, unless [Config.Capabilities] turns it off.
func (r *Router) DeclareChange(m tables.Descriptor) {
	if !isChange(m.Method()) {
		r.fail(fmt.Errorf("%s is not a change notification", m.Method()))
		return
	}
	path := r.row(m.Method(), r.newest(), tables.Server).Capability.Path
	text, err := r.config.Capabilities.MarshalJSON()
	if err == nil && path != "" {
		r.config.Capabilities = mcptypes.ServerCapabilities{} // its pointers are the caller's
		err = r.config.Capabilities.UnmarshalJSON(rawjson.WithDefault(text, []byte("true"), strings.Split(path, ".")...))
	}
	r.fail(err)
}

// PageSize returns [Config.PageSize].
func (c *Call) PageSize() int { return c.conn.router.config.PageSize }
