package dispatch

import (
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/mcptypes"
)

// SortedTools returns the tools by name, in a new slice. A list that keeps its
// order lets clients cache it, and keeps a model's prompt cache warm.
func SortedTools(tools []mcptypes.Tool) []mcptypes.Tool {
	return slices.SortedStableFunc(slices.Values(tools), func(a, b mcptypes.Tool) int { return strings.Compare(a.Name, b.Name) })
}

// CompletionPage returns the first 100 values, which is all that a result may
// hold, and says how many there are.
func CompletionPage(values []string) *mcptypes.CompleteResult {
	const most = 100
	return &mcptypes.CompleteResult{Completion: mcptypes.Completion{
		Values:  slices.Clone(values[:min(len(values), most)]),
		Total:   new(int64(len(values))),
		HasMore: new(len(values) > most),
	}}
}
