package toolset

import (
	"cmp"
	"strings"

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
	return cmp.Or(strings.Join(texts(e.Result), "\n"), "the tool failed")
}

func texts(result *mcptypes.CallToolResult) (all []string) {
	if result == nil {
		return nil
	}
	for _, block := range result.Content {
		if text, _ := block.(*mcptypes.TextContent); text != nil {
			all = append(all, text.Text)
		}
	}
	return all
}
