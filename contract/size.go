package contract

import (
	"slices"

	"github.com/mcpwire/mcpwire/internal/contractfile"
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
		tools = append(tools, ToolSize{tool.Find("name").Text(), len(tool.Compact())})
	}
	slices.SortStableFunc(tools, func(a, b ToolSize) int { return b.Bytes - a.Bytes })
	return len(c.file.Lists[contractfile.Tool].Compact()), tools
}
