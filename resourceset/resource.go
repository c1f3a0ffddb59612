// Package resourceset serves and reads resources with Go types, in every revision.
//
// A set holds three things: a [Resource] has one URI, a [Template] has a family of
// them (RFC 6570) and typed variables, and [FS] has files. [Func] and [Fixed] make
// them in Go, [Define] and [DefineTemplate] make them from JSON, and
// `mcpwire gen -contract` writes the types and the Define calls for a whole list.
// A server passes them to [Register], and a client uses [Resource.Read] and
// [Template.Read]. Packages toolset and promptset work alike.
package resourceset

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// ErrNotFound says that no resource has the URI. A handler returns it, wrapped or
// not, and the client gets the code of its revision. The error from a Read method
// wraps it when the server says so.
var ErrNotFound = errors.New("resourceset: there is no such resource")

// A Resource has one URI. It is safe for concurrent use.
type Resource struct {
	compile func() (*compiledResource, error)
}

type compiledResource struct {
	definition  mcptypes.Resource
	diagnostics sets.Diagnostics
}

// Define returns the resource whose definition is the given JSON object. It does
// no work until the resource is used, so a fault in the definition is an error
// from [New] or [Resource.Read].
func Define(definition string) *Resource {
	return &Resource{sync.OnceValues(func() (c *compiledResource, err error) {
		c = new(compiledResource)
		c.diagnostics, err = sets.Read(&kind, definition, &c.definition, func() string { return c.definition.URI })
		return c, err
	})}
}

// Definition returns the resource as resources/list gives it, or the fault in its
// definition. What its members point to must not be changed.
func (r *Resource) Definition() (mcptypes.Resource, error) {
	resource, err := r.compile()
	if err != nil {
		return mcptypes.Resource{}, err
	}
	return resource.definition, nil
}

// Handle returns the resource with a handler. Contents that have no URI or media
// type get those of the request and the definition. A nil result is [ErrNotFound],
// and any other error is left to the router, as [dispatch.Handle] says.
func (r *Resource) Handle(h func(ctx context.Context, c *dispatch.Call) (*mcptypes.ReadResourceResult, error)) Entry {
	resource, err := r.compile()
	if err != nil {
		return Entry{entry: sets.Faulty[served](err)}
	}
	run := func(ctx context.Context, c *dispatch.Call, _ variables) (*mcptypes.ReadResourceResult, error) {
		return h(ctx, c)
	}
	return Entry{entry: sets.NewEntry(dispatch.URIKey(resource.definition.URI), served{resource: &resource.definition, run: run}, resource.diagnostics, h != nil)}
}

// Read reads the resource from a server. [mcptypes.ReadResourceResult.Text] gives its text.
func (r *Resource) Read(ctx context.Context, server dispatch.Peer, opts ...dispatch.RequestOption) (*mcptypes.ReadResourceResult, error) {
	resource, err := r.compile()
	if err != nil {
		return nil, err
	}
	return request(ctx, server, resource.definition.URI, opts)
}

func request(ctx context.Context, server dispatch.Peer, uri string, opts []dispatch.RequestOption) (*mcptypes.ReadResourceResult, error) {
	result, err := dispatch.Do(ctx, server, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: uri}, opts...)
	// Since 2026-07-28 the code is that of any invalid params, and only the data tells.
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok &&
		(rpc.Code == tables.CodeResourceNotFound || rpc.Code == tables.CodeInvalidParams && rawjson.Find(rpc.Data, "uri") != nil) {
		return nil, fmt.Errorf("%w: %w", ErrNotFound, err)
	}
	return result, err
}
