package main

import (
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
)

type toolResult = mcptypes.CallToolResult

// A toolFunc is the handler of a tool that takes no arguments.
type toolFunc = func(ctx context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error)

// always shares one result among all calls, which is safe because it is never changed.
func always(result *toolResult) toolFunc {
	return func(context.Context, *dispatch.Call, struct{}) (*toolResult, error) { return result, nil }
}

func textf(format string, args ...any) mcptypes.ContentBlock {
	return &mcptypes.TextContent{Text: fmt.Sprintf(format, args...)}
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
