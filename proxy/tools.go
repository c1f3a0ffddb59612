package proxy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A SchemaCompiler compiles a tool's JSON Schema to a function that says what is wrong with a value.
type SchemaCompiler func(schema []byte) (validate func(value []byte) error, err error)

// SchemasWith makes a [SchemaCompiler] of a function such as Compile of package
// schema/validate, which this package does not link.
func SchemasWith[S interface{ Validate(value []byte) error }](compile func(schema []byte) (S, error)) SchemaCompiler {
	return func(schema []byte) (func([]byte) error, error) {
		compiled, err := compile(schema)
		if err != nil {
			return nil, err
		}
		return compiled.Validate, nil
	}
}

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

// forwardChecked forwards a tool's call if it fits the listed schema, and passes on a result that does.
// Either fault is the tool's error, so that a model gets to read it.
func (p *Proxy) forwardChecked(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
	call := params.(*mcptypes.CallToolRequestParams)
	arguments := []byte(call.Arguments)
	if arguments == nil {
		arguments = []byte("{}")
	}
	fault, err := p.checkWithTool(ctx, c, call.Name, func(t *listedTool) error { return validateWith(t.input, arguments) })
	if fault != nil || err != nil {
		return toolError("the arguments do not fit the tool's inputSchema", fault), err
	}
	result, err := p.forwardRequest(ctx, c, params)
	output, ok := result.(*mcptypes.CallToolResult)
	if err != nil || !ok || output.GetIsError() {
		return result, err
	}
	fault, err = p.checkWithTool(ctx, c, call.Name, func(t *listedTool) error {
		if t.output != nil && output.StructuredContent == nil {
			return errors.New("it has no structured content")
		}
		return validateWith(t.output, output.StructuredContent)
	})
	if fault != nil || err != nil {
		p.log.once("refused a result", "tool", call.Name, "why", errorText(cmp.Or(fault, err)))
		return toolError("the tool ran, but its result does not fit its outputSchema", fault), err
	}
	return result, nil
}

func validateWith(validate func([]byte) error, value []byte) error {
	if validate == nil {
		return nil
	}
	return validate(value)
}

func toolError(what string, fault error) *mcptypes.CallToolResult {
	return &mcptypes.CallToolResult{IsError: new(true), Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: fmt.Sprintf("%s: %v", what, fault)}}}
}

// checkWithTool returns the fault that check finds. Only a fresh list can fault a
// call, since a server need not tell of changes. A tool that is not listed is for the server to refuse.
func (p *Proxy) checkWithTool(ctx context.Context, c *dispatch.Call, name string, check func(*listedTool) error) (fault, err error) {
	for fresh := false; ; fresh = true {
		listed := p.pool.tools(p.groupOf(ctx, c)).find(name)
		if listed != nil {
			listed.compile.Do(func() {
				listed.input, listed.output = p.compile(name, listed.tool.InputSchema), p.compile(name, listed.tool.OutputSchema)
			})
			fault = check(listed)
		}
		if fresh || listed != nil && fault == nil {
			return fault, nil
		}
		if err := p.listTools(ctx, c); err != nil {
			return nil, err
		}
	}
}

func (p *Proxy) compile(tool string, schema []byte) func([]byte) error {
	if schema == nil {
		return nil
	}
	validate, err := p.config.CheckSchemas(schema)
	if err != nil {
		p.log.once("cannot check against a schema", "tool", tool, "why", err.Error())
		return nil
	}
	return validate
}

// listTools fills the cache. Each page is an operation of the call's client, as all that the server works on must be.
func (p *Proxy) listTools(ctx context.Context, c *dispatch.Call) error {
	const maxPages = 1000
	params := new(mcptypes.PaginatedRequestParams)
	for range maxPages {
		n := p.needOf(ctx, c)
		n.operation = &operation{method: tables.MethodListTools, client: n.client, overHTTP: n.overHTTP}
		conn, err := p.pool.acquire(ctx, n)
		if err != nil {
			return err
		}
		result, err := n.operation.run(ctx, c, params)
		p.pool.release(conn)
		page, ok := result.(*mcptypes.ListToolsResult)
		if err != nil || !ok {
			return err
		}
		p.reviewTools(page, c.Revision())
		conn.group.tools.add(page.Tools)
		if page.NextCursor == nil {
			return nil
		}
		params.Cursor = page.NextCursor
	}
	return dispatch.Errorf(tables.CodeInternalError, "the upstream server's tools fill more than %d pages", maxPages)
}
