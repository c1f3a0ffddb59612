package toolset

import (
	"cmp"

	"github.com/mcpwire/mcpwire/mcptypes"
)

// Text returns a result of one block of text.
func Text(text string) *mcptypes.CallToolResult {
	return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: text}}}
}

func errorResult(message string) *mcptypes.CallToolResult {
	return &mcptypes.CallToolResult{Content: Text(message).Content, IsError: new(true)}
}

// An Error is a result with isError: the tool ran and failed, or refused its arguments.
type Error struct {
	Result *mcptypes.CallToolResult
}

// Error returns the result's text.
func (e *Error) Error() string {
	return cmp.Or(e.Result.Text(), "the tool failed")
}
