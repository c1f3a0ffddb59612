package toolset

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// Call calls the tool on a server and returns its validated output. Invalid
// arguments are not sent. A result with isError is an [*Error]. If the server
// answers with a task, Call follows it to its end as tasks.CallTool does.
func (t *Tool[In, Out]) Call(ctx context.Context, server dispatch.Peer, args In, opts ...dispatch.RequestOption) (Out, error) {
	var out, zero Out
	result, err := t.untyped.call(ctx, server, &args, opts)
	if err == nil {
		err = t.untyped.compiled.readOutput(result, &out)
	}
	if err != nil {
		return zero, err
	}
	return out, nil
}

// CallResult is like [Tool.Call] but returns the whole result.
func (t *Tool[In, Out]) CallResult(ctx context.Context, server dispatch.Peer, args In, opts ...dispatch.RequestOption) (*mcptypes.CallToolResult, error) {
	return t.untyped.call(ctx, server, &args, opts)
}

func (t *untyped) call(ctx context.Context, server dispatch.Peer, args any, opts []dispatch.RequestOption) (*mcptypes.CallToolResult, error) {
	tool, err := t.compile()
	if err != nil {
		return nil, err
	}
	arguments, err := tool.in.Encode(args)
	if string(arguments) == "null" { // a nil map or pointer
		arguments = []byte("{}")
	}
	if err == nil {
		err = tool.input.Validate(arguments)
	}
	if err != nil {
		return nil, tool.badArguments(err)
	}
	opts = append([]dispatch.RequestOption{dispatch.WithBindings(tool.headers)}, opts...)
	result, err := tool.callToEnd(ctx, server, &mcptypes.CallToolRequestParams{Name: tool.definition.Name, Arguments: arguments}, opts)
	if err != nil {
		return nil, err
	}
	if result.GetIsError() {
		return nil, &Error{result}
	}
	if err := tool.checkOutput(structuredContent(result)); err != nil {
		return nil, err
	}
	return result, nil
}

// readOutput undoes [compiled.result].
func (c *compiled) readOutput(result *mcptypes.CallToolResult, out any) error {
	switch out := out.(type) {
	case **mcptypes.CallToolResult:
		*out = result
		return nil
	case *string:
		if c.output == nil {
			*out = result.Text()
			return nil
		}
	}
	structured := structuredContent(result)
	if structured == nil {
		return c.badOutput(errNoContent)
	}
	if err := decodeValid(c.out, c.output, structured, out); err != nil {
		return c.badOutput(err)
	}
	return nil
}

// structuredContent falls back on the last text that is JSON, which is how the
// content reaches a peer whose revision cannot carry it.
func structuredContent(result *mcptypes.CallToolResult) json.RawMessage {
	if len(result.StructuredContent) > 0 {
		return result.StructuredContent
	}
	for _, block := range slices.Backward(result.Content) {
		if text, _ := block.(*mcptypes.TextContent); text != nil && json.Valid([]byte(text.Text)) {
			return json.RawMessage(text.Text)
		}
	}
	return nil
}
