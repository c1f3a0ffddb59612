package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

type toolResult = mcptypes.CallToolResult

// A toolFunc runs a tool. Its arguments fit the tool's input schema.
type toolFunc func(ctx context.Context, c *dispatch.Call, arguments json.RawMessage) (*toolResult, error)

type tool struct {
	name, description string
	input, output     string // JSON Schemas; without the first the tool takes no arguments
	run               toolFunc

	listed func() bool // nil for always

	definition mcptypes.Tool
	schema     *validate.Schema
}

func compileTools(groups ...[]*tool) (map[string]*tool, error) {
	tools := map[string]*tool{}
	for _, t := range slices.Concat(groups...) {
		input := json.RawMessage(cmp.Or(t.input, `{"type": "object"}`))
		t.definition = mcptypes.Tool{Name: t.name, Description: &t.description, InputSchema: input}
		if t.output != "" {
			t.definition.OutputSchema = json.RawMessage(t.output)
		}
		schema, err := validate.Compile(input)
		if err != nil {
			return nil, fmt.Errorf("tool %s: %w", t.name, err)
		}
		t.schema, tools[t.name] = schema, t
	}
	return tools, nil
}

// tool returns nil unless a tool of that name is on offer now.
func (s *server) tool(name string) *tool {
	t := s.tools[name]
	if t == nil || t.listed != nil && !t.listed() {
		return nil
	}
	return t
}

func (s *server) findTool(_ context.Context, _ *dispatch.Call, name string) (*mcptypes.Tool, error) {
	if t := s.tool(name); t != nil {
		return &t.definition, nil
	}
	return nil, nil
}

func (s *server) listTools(_ context.Context, _ *dispatch.Call, p *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
	if err := firstPage(p); err != nil {
		return nil, err
	}
	var tools []mcptypes.Tool
	for name := range s.tools {
		if t := s.tool(name); t != nil {
			tools = append(tools, t.definition)
		}
	}
	return &mcptypes.ListToolsResult{Tools: dispatch.SortedTools(tools)}, nil
}

func (s *server) callTool(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*toolResult, error) {
	t := s.tool(p.Name)
	if t == nil {
		return nil, unknown("tool", p.Name)
	}
	err := t.schema.ValidateArguments(p.Arguments)
	switch {
	case err == nil:
		return t.run(ctx, c, p.Arguments)
	case c.Revision() < eras.V20251125:
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "bad arguments: %v", err)
	default: // later revisions want the model to see the fault, so that it can try again
		return failure("Bad arguments: %v", err), nil
	}
}

// withArguments decodes the arguments for run. The schema must forbid other
// members than A's, because encoding/json would match them regardless of case.
func withArguments[A any](run func(context.Context, *dispatch.Call, A) (*toolResult, error)) toolFunc {
	return func(ctx context.Context, c *dispatch.Call, text json.RawMessage) (*toolResult, error) {
		var arguments A
		if len(text) > 0 {
			if err := json.Unmarshal(text, &arguments); err != nil {
				return failure("Bad arguments: %v", err), nil
			}
		}
		return run(ctx, c, arguments)
	}
}

func withoutArguments(run func(context.Context, *dispatch.Call) (*toolResult, error)) toolFunc {
	return func(ctx context.Context, c *dispatch.Call, _ json.RawMessage) (*toolResult, error) {
		return run(ctx, c)
	}
}

// always shares one result among all calls, which is safe because the router never changes it.
func always(result *toolResult) toolFunc {
	return func(context.Context, *dispatch.Call, json.RawMessage) (*toolResult, error) { return result, nil }
}

// oneString returns the schema of a tool whose only argument is a string.
func oneString(name string) string {
	return fmt.Sprintf(`{"type": "object", "properties": {%[1]q: {"type": "string"}}, "required": [%[1]q], "additionalProperties": false}`, name)
}

func blocks(content ...mcptypes.ContentBlock) *toolResult { return &toolResult{Content: content} }

func say(format string, args ...any) *toolResult {
	return blocks(textf(format, args...))
}

// failure is the result of a tool that ran and failed, which is no protocol error.
func failure(format string, args ...any) *toolResult {
	result := say(format, args...)
	result.IsError = new(true)
	return result
}
