package dispatch

import (
	"bytes"
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// toolBindings are a tool's compiled x-mcp-header annotations.
type toolBindings struct {
	schema   []byte
	bindings *headers.Bindings
}

// maxPlainTools is how many tools without annotations a router remembers, since
// FindTool may know countless ones. The schemas of the rest are read for each call.
const maxPlainTools = 1024

func (r *Router) checkParamHeaders(ctx context.Context, c *Call, params codec.Value) error {
	p, ok := params.(*mcptypes.CallToolRequestParams)
	if !ok || c.header == nil || r.config.FindTool == nil || c.Revision().Era() == eras.Legacy {
		return nil
	}
	tool, err := r.config.FindTool(ctx, c, p.Name)
	if err != nil || tool == nil {
		return err
	}
	cached, _ := r.bindings.Load(tool.Name)
	known, _ := cached.(*toolBindings)
	if known == nil || !bytes.Equal(known.schema, tool.InputSchema) {
		known = &toolBindings{schema: bytes.Clone(tool.InputSchema)}
		if known.bindings, err = headers.Compile(tool.InputSchema); err != nil {
			return fmt.Errorf("the tool %s: %w", peertext.Quote(tool.Name), err)
		}
		if known.bindings != nil || cached != nil || r.plainTools.Add(1) <= maxPlainTools {
			r.bindings.Store(tool.Name, known)
		}
	}
	if err := known.bindings.Verify(c.header, p.Arguments); err != nil {
		return headerMismatch(err)
	}
	return nil
}
