package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// forwardChecked forwards a tool's call if it fits the listed schema, and passes on a result that does.
// Either fault is the tool's error, so that a model gets to read it.
func (p *Proxy) forwardChecked(ctx context.Context, c *dispatch.Call, call *mcptypes.CallToolRequestParams) (codec.Value, error) {
	arguments := []byte(call.Arguments)
	if arguments == nil {
		arguments = []byte("{}")
	}
	fault, err := p.checkWithTool(ctx, c, call.Name, func(t *listedTool) error { return validateWith(t.input, arguments) })
	if fault != nil || err != nil {
		return toolError("the arguments do not fit the tool's inputSchema", fault), err
	}
	result, err := p.forwardRequest(ctx, c, call)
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
		op := &operation{method: tables.MethodListTools}
		if err := p.begin(ctx, c, op); err != nil {
			return err
		}
		result, err := op.run(c, params)
		p.pool.release(op.conn)
		page, ok := result.(*mcptypes.ListToolsResult)
		if err != nil || !ok {
			return err
		}
		p.reviewTools(page, c.Revision())
		op.conn.group.tools.add(page.Tools)
		if page.NextCursor == nil {
			return nil
		}
		params.Cursor = page.NextCursor
	}
	return dispatch.Errorf(tables.CodeInternalError, "the upstream server's tools fill more than %d pages", maxPages)
}
