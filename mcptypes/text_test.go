package mcptypes_test

import (
	"testing"

	"github.com/mcpwire/mcpwire/mcptypes"
)

func TestTextLeavesOutOtherContent(t *testing.T) {
	a, b, image := &mcptypes.TextContent{Text: "a"}, &mcptypes.TextContent{Text: "b"}, new(mcptypes.ImageContent)
	for _, c := range []struct {
		result interface{ Text() string }
		want   string
	}{
		{&mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{a, image, nil, (*mcptypes.TextContent)(nil), b}}, "a\nb"},
		{&mcptypes.GetPromptResult{Messages: []mcptypes.PromptMessage{{Content: a}, {Content: image}, {Content: b}}}, "a\nb"},
		{&mcptypes.ReadResourceResult{Contents: []mcptypes.ResourceContents{
			&mcptypes.TextResourceContents{Text: "a"}, new(mcptypes.BlobResourceContents), &mcptypes.TextResourceContents{Text: "b"},
		}}, "a\nb"},
		{(*mcptypes.CallToolResult)(nil), ""},
		{(*mcptypes.GetPromptResult)(nil), ""},
		{(*mcptypes.ReadResourceResult)(nil), ""},
	} {
		if got := c.result.Text(); got != c.want {
			t.Errorf("%T: got %q, want %q", c.result, got, c.want)
		}
	}
}
