package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// header returns the headers that every frame has, or nil for a pipe.
func (c *Client) header(rev eras.Revision, method string) (map[string][]string, error) {
	if !c.carrier.HTTP() {
		return nil, nil
	}
	h := map[string][]string{}
	if method != tables.MethodInitialize {
		h[headers.ProtocolVersion] = []string{string(rev)}
	}
	if rev.Era() == eras.Legacy || method == "" {
		return h, nil
	}
	return h, headers.Set(h, headers.Method, method)
}

func (c *Client) requestHeader(row *tables.Row, req *request) (map[string][]string, error) {
	h, err := c.header(row.Revision, row.Method)
	if h == nil || err != nil || row.Revision.Era() == eras.Legacy {
		return h, err
	}
	if name, ok := row.Name(req.sent); ok {
		err = headers.Set(h, headers.Name, name)
	}
	if call, ok := req.sent.(*mcptypes.CallToolRequestParams); ok && err == nil {
		known, _ := c.bindings.Load(call.Name)
		learned, _ := known.(*headers.Bindings)
		err = cmp.Or(req.bindings, learned).Set(h, call.Arguments)
	}
	return h, err
}

// learnTools notes which arguments go in headers, and drops the tools whose
// annotations are invalid, as an HTTP client must.
func (c *Client) learnTools(ctx context.Context, result *mcptypes.ListToolsResult) {
	result.Tools = slices.DeleteFunc(result.Tools, func(tool mcptypes.Tool) bool {
		bindings, err := headers.Compile(tool.InputSchema)
		if err != nil {
			c.report(ctx, fmt.Errorf("dispatch: dropped the tool %s: %w", peertext.Quote(tool.Name), err))
		}
		if bindings == nil {
			c.bindings.Delete(tool.Name)
		} else {
			c.bindings.Store(tool.Name, bindings)
		}
		return err != nil
	})
}

// relistTools learns the tools afresh, and reports whether it could.
func (c *Client) relistTools(ctx context.Context) bool {
	for _, err := range Pages(ctx, c, tables.ListTools, nil, WithoutCache()) {
		if err != nil {
			return false
		}
	}
	return true
}
