package toolset

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A served is a tool with its handler.
type served struct {
	tool *compiled
	run  handler
}

var kind = sets.Kind{Package: "toolset", Noun: "tool", Changed: tables.ToolListChanged}

func (served) Kind() *sets.Kind { return &kind }

func (s served) definition() *mcptypes.Tool { return &s.tool.definition }

// A handler calls read to fill in its arguments, and returns a pointer to its output.
type handler func(ctx context.Context, c *dispatch.Call, read func(args any) error) (out any, err error)

// Handle returns the tool with a handler, which sees only valid arguments.
// Structured output is validated, and also sent as text.
//
// An error from h is the tool's own failure: its message goes to the model in a
// result with isError. But a [*jsonrpc.Error] or [*tables.Interim], such as that
// of [dispatch.Ask], is left to the router, and an [*Error] is sent as its Result.
func (t *Tool[In, Out]) Handle(h func(ctx context.Context, c *dispatch.Call, args In) (Out, error)) Entry {
	return t.untyped.entry(adapt(h))
}

// HandleResult is like [Tool.Handle] for a handler that builds the whole result,
// such as one that sends an image beside its structured content.
func (t *Tool[In, Out]) HandleResult(h func(ctx context.Context, c *dispatch.Call, args In) (*mcptypes.CallToolResult, error)) Entry {
	return t.untyped.entry(adapt(h))
}

func adapt[In, Out any](h func(context.Context, *dispatch.Call, In) (Out, error)) handler {
	if h == nil {
		return nil
	}
	return func(ctx context.Context, c *dispatch.Call, read func(any) error) (any, error) {
		var args In
		if err := read(&args); err != nil {
			return nil, err
		}
		out, err := h(ctx, c, args)
		return &out, err
	}
}

func (t *untyped) entry(run handler) Entry {
	tool, err := t.compile()
	if err != nil {
		return Entry{entry: sets.Faulty[served](err)}
	}
	return Entry{entry: sets.NewEntry(tool.definition.Name, served{tool, run}, tool.diagnostics, run != nil)}
}

func (s served) serve(ctx context.Context, c *dispatch.Call, arguments []byte) (*mcptypes.CallToolResult, error) {
	var invalid error
	out, err := s.run(ctx, c, func(args any) error {
		if invalid = s.tool.input.Validate(arguments); invalid == nil {
			invalid = decodeValid(s.tool.in, s.tool.input, arguments, args)
		}
		return invalid
	})
	if invalid != nil {
		return rejectArguments(c.Revision(), s.tool.badArguments(invalid).Error())
	}
	if err != nil {
		return s.fail(ctx, c, err)
	}
	return s.tool.result(c.Revision(), out)
}

// fail answers with an error from the handler, or from a check before it.
func (s served) fail(ctx context.Context, c *dispatch.Call, cause error) (*mcptypes.CallToolResult, error) {
	result, err := resultForError(ctx, c, cause)
	if err != nil {
		return nil, err
	}
	return s.tool.checkAndDowngrade(c.Revision(), result)
}

// result returns a valid result, which rev can carry, for the output that out points to.
func (c *compiled) result(rev eras.Revision, out any) (*mcptypes.CallToolResult, error) {
	switch out := out.(type) {
	case **mcptypes.CallToolResult:
		return c.checkAndDowngrade(rev, *out)
	case *string:
		if c.output == nil {
			return Text(*out), nil
		}
	}
	structured, err := c.out.Encode(out)
	if err != nil {
		return nil, c.badOutput(err)
	}
	if err := c.checkOutput(structured); err != nil {
		return nil, err
	}
	result := Text(string(structured)) // which is compact
	result.StructuredContent = structured
	if structured[0] != '{' { // every revision takes an object beside its text, or leaves it out
		result, _ = mcptypes.Downgrade(rev, result)
	}
	return result, nil
}

// rejectArguments reports bad arguments. Since 2025-11-25 they are a tool error,
// which the model sees and can correct.
func rejectArguments(rev eras.Revision, message string) (*mcptypes.CallToolResult, error) {
	if rev < eras.V20251125 {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "%s", message)
	}
	return errorResult(message), nil
}

func resultForError(ctx context.Context, c *dispatch.Call, err error) (*mcptypes.CallToolResult, error) {
	_, protocol := errors.AsType[*jsonrpc.Error](err)
	_, interim := errors.AsType[*tables.Interim](err)
	if protocol || interim || ctx.Err() != nil {
		return nil, err
	}
	if failed, ok := errors.AsType[*Error](err); ok && failed.Result != nil {
		result := *failed.Result
		result.IsError = new(true)
		return &result, nil
	}
	return errorResult(c.ErrorText(ctx, err)), nil
}

// checkAndDowngrade returns a copy of a handler's result that is valid, and that rev can carry.
func (c *compiled) checkAndDowngrade(rev eras.Revision, given *mcptypes.CallToolResult) (*mcptypes.CallToolResult, error) {
	var result mcptypes.CallToolResult
	if given != nil {
		result = *given
	}
	if !result.GetIsError() {
		if err := c.checkOutput(result.StructuredContent); err != nil {
			return nil, err
		}
	}
	var text bytes.Buffer
	if len(result.StructuredContent) > 0 && json.Compact(&text, result.StructuredContent) == nil && !slices.ContainsFunc(result.Content, holdsJSON(text.String())) {
		result.Content = append(slices.Clip(result.Content), &mcptypes.TextContent{Text: text.String()})
	}
	downgraded, _ := mcptypes.Downgrade(rev, &result)
	return downgraded, nil
}

// holdsJSON returns a test for a block that holds the compact JSON, however it is spaced.
func holdsJSON(compact string) func(mcptypes.ContentBlock) bool {
	return func(block mcptypes.ContentBlock) bool {
		var text bytes.Buffer
		t, _ := block.(*mcptypes.TextContent)
		return t != nil && json.Compact(&text, []byte(t.Text)) == nil && text.String() == compact
	}
}
