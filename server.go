// Package mcpwire makes an MCP server from Go functions, for clients of every
// protocol revision. It is the short way to put together the packages beneath it:
// [toolset], [promptset] and [resourceset] on a [dispatch.Router].
//
// Clients, proxies, the wire types and the codec are in the other packages, which
// do not import this one.
package mcpwire

import (
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/promptset"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// A Call is the request being handled. Through it a handler reports progress,
// logs, and asks the user or the model.
type Call = dispatch.Call

// Config holds a server's settings, such as its page size and limits.
type Config = dispatch.Config

// ErrNotFound is what a resource's function returns for a URI that names nothing.
var ErrNotFound = resourceset.ErrNotFound

// An Entry is a [toolset.Entry], a [promptset.Entry] or a [resourceset.Entry].
type Entry interface{ sets.AnyEntry }

// Tool is [infer.Func]: a tool whose schemas come from f's types.
func Tool[In, Out any](name, description string, f func(ctx context.Context, c *Call, args In) (Out, error)) toolset.Entry {
	return infer.Func(name, description, f)
}

// Prompt is [promptset.Func]: a prompt whose arguments are the fields of Args.
func Prompt[Args any, Out promptset.Output](name, description string, f func(ctx context.Context, c *Call, args Args) (Out, error)) promptset.Entry {
	return promptset.Func(name, description, f)
}

// Resource is [resourceset.Func]: one resource, or a template such as
// "notes://{id}" whose variables are the fields of Vars.
func Resource[Vars any, Out resourceset.Output](uri, name, description string, f func(ctx context.Context, c *Call, vars Vars) (Out, error)) resourceset.Entry {
	return resourceset.Func(uri, name, description, f)
}

// A Server is a router with a set of each kind. The sets may change while it
// serves. For HTTP, give the Router to streamable.NewHandler, and in a test to
// dispatchtest.NewClient.
type Server struct {
	Router    *dispatch.Router
	Tools     *toolset.Set
	Prompts   *promptset.Set
	Resources *resourceset.Set

	_ [0]func() // not comparable, so that it can gain any field
}

// NewServer returns a server of the entries, with the name and version in its
// config's Info. Mistakes go to [dispatch.Router.Err], with which no transport starts.
func NewServer(name, version string, config Config, entries ...Entry) *Server {
	config.Info.Name, config.Info.Version = name, version
	r := dispatch.NewRouter(nil, config)
	var (
		tools     []toolset.Entry
		prompts   []promptset.Entry
		resources []resourceset.Entry
	)
	for i, e := range entries {
		switch e := e.(type) {
		case toolset.Entry:
			tools = append(tools, e)
		case promptset.Entry:
			prompts = append(prompts, e)
		case resourceset.Entry:
			resources = append(resources, e)
		default:
			r.AddError(fmt.Errorf("mcpwire: entry %d is a %T, which is no tool, prompt or resource", i, e))
		}
	}
	return &Server{
		Router:    r,
		Tools:     toolset.Register(r, tools...),
		Prompts:   promptset.Register(r, prompts...),
		Resources: resourceset.Register(r, resources...),
	}
}

// ServeStdio is [stdio.Serve] on standard input and output.
func (s *Server) ServeStdio(ctx context.Context) error {
	return stdio.Serve(ctx, s.Router, stdio.Options{})
}
