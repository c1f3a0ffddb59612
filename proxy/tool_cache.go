package proxy

import (
	"bytes"
	"context"
	"strings"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// maxTools bounds those that are remembered for one user or session.
const maxTools = 16384

// A toolCache holds the schemas of the tools that have been listed. A nil one holds none.
type toolCache struct {
	mu     sync.Mutex
	byName map[string]*listedTool
}

type listedTool struct {
	tool mcptypes.Tool // only its name and schemas

	compile       sync.Once
	input, output func([]byte) error // nil if there is no schema that compiles
}

// tools returns a group's cache, or nil if it has no connection.
func (p *pool) tools(key groupKey) *toolCache {
	p.mu.Lock()
	defer p.mu.Unlock()
	if g := p.groups[key]; g != nil {
		return &g.tools
	}
	return nil
}

func (t *toolCache) find(name string) *listedTool {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byName[name]
}

func (t *toolCache) add(tools []mcptypes.Tool) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, tool := range tools {
		if old := t.byName[tool.Name]; old != nil && bytes.Equal(old.tool.InputSchema, tool.InputSchema) && bytes.Equal(old.tool.OutputSchema, tool.OutputSchema) {
			continue // it may have been compiled
		}
		if t.byName == nil || len(t.byName) == maxTools {
			t.byName = map[string]*listedTool{}
		}
		// The copies let go of the page's memory.
		kept := mcptypes.Tool{Name: strings.Clone(tool.Name), InputSchema: bytes.Clone(tool.InputSchema), OutputSchema: bytes.Clone(tool.OutputSchema)}
		t.byName[kept.Name] = &listedTool{tool: kept}
	}
}

// noteChange forgets the tools if a notification says that they have changed.
func (t *toolCache) noteChange(method string) {
	if method == tables.MethodToolListChanged {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.byName = nil
	}
}

// findTool lets the router check Mcp-Param headers, for the tools that have been listed.
func (p *Proxy) findTool(ctx context.Context, c *dispatch.Call, name string) (*mcptypes.Tool, error) {
	if listed := p.pool.tools(p.groupOf(ctx, c)).find(name); listed != nil {
		return &listed.tool, nil
	}
	return nil, nil
}
