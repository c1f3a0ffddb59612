package dispatch

import (
	"context"
	"encoding/json"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// addDefaults answers the other methods of the capability that a new handler
// implies, as a server with nothing to offer would. A client that is told
// "resources" may list them, though the server has only templates.
func (r *Router) addDefaults(handled *tables.Row) {
	add := func(m tables.Descriptor, h Handler) {
		for _, rt := range r.owned(m) {
			if rt.handler == nil && rt.row.Revision == handled.Revision && rt.row.Capability == handled.Capability {
				rt.handler, rt.builtin = r.unlessFallback(h), true
			}
		}
	}
	add(tables.ListTools, emptyList(new(mcptypes.ListToolsResult)))
	add(tables.ListPrompts, emptyList(new(mcptypes.ListPromptsResult)))
	add(tables.ListResources, emptyList(new(mcptypes.ListResourcesResult)))
	add(tables.ListResourceTemplates, emptyList(new(mcptypes.ListResourceTemplatesResult)))
	add(tables.CallTool, typedHandler(func(_ context.Context, _ *Call, p *mcptypes.CallToolRequestParams) (codec.Value, error) {
		return nil, Errorf(tables.CodeInvalidParams, "unknown tool %s", peertext.Quote(p.Name))
	}))
	add(tables.GetPrompt, typedHandler(func(_ context.Context, _ *Call, p *mcptypes.GetPromptRequestParams) (codec.Value, error) {
		return nil, Errorf(tables.CodeInvalidParams, "unknown prompt %s", peertext.Quote(p.Name))
	}))
	add(tables.ReadResource, typedHandler(func(_ context.Context, _ *Call, p *mcptypes.ReadResourceRequestParams) (codec.Value, error) {
		return nil, ResourceNotFound(p.URI)
	}))
}

// unlessFallback defers to [Router.Fallback], which may be set later.
func (r *Router) unlessFallback(h Handler) Handler {
	return func(ctx context.Context, c *Call, params codec.Value) (codec.Value, error) {
		if r.fallback != nil {
			return r.fallback(ctx, c, params)
		}
		return h(ctx, c, params)
	}
}

func emptyList(list codec.Value) Handler {
	return func(context.Context, *Call, codec.Value) (codec.Value, error) { return list, nil }
}

// ResourceNotFound returns the error for a URI that names no resource. The
// router gives it the code of the peer's revision.
func ResourceNotFound(uri string) *jsonrpc.Error {
	err := Errorf(tables.CodeResourceNotFound, "there is no resource %s", peertext.Quote(uri))
	err.Data, _ = json.Marshal(map[string]string{"uri": uri}) // strings always encode
	return err
}
