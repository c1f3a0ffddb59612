package contract

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A ToolSize is the bytes of a tool's definition, without spaces between its tokens.
type ToolSize struct {
	Name  string
	Bytes int
}

// ToolSizes returns the bytes of the list of tools, which every client holds in
// its model's context, and of each tool, the largest first.
func (c *Contract) ToolSizes() (total int, tools []ToolSize) {
	for _, tool := range c.file.Entries(contractfile.Tool) {
		tools = append(tools, ToolSize{tool.Find("name").Text(), len(compact(tool))})
	}
	slices.SortStableFunc(tools, func(a, b ToolSize) int { return b.Bytes - a.Bytes })
	return len(compact(c.file.Lists[contractfile.Tool])), tools
}

func compact(value jsonfile.Value) []byte {
	var text bytes.Buffer
	_ = json.Compact(&text, value.Source()) // it was read as JSON, or is absent and stays empty
	return text.Bytes()
}
