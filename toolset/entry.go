package toolset

import (
	"context"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
)

// An Entry is a tool with its handler, for [Register] or a [Set]. Its methods
// return a copy with one more option.
type Entry struct {
	//lint:ignore U1000 package mcpwire uses its method
	marker
	entry sets.Entry[served]
}

// marker makes an Entry one for mcpwire.NewServer.
type marker = sets.Marker

// VisibleIf hides the tool from each request that the rule refuses: it is not
// listed, and is answered as one that does not exist. Decide by the caller's
// authorization, for a list may not vary by connection.
func (e Entry) VisibleIf(rule func(ctx context.Context, c *dispatch.Call) bool) Entry {
	return Entry{entry: e.entry.VisibleIf(rule)}
}

// Authorize leaves the tool listed, but has the check see each request to call it
// first. An error refuses the request, and is treated as the handler's would be.
func (e Entry) Authorize(check func(ctx context.Context, c *dispatch.Call) error) Entry {
	return Entry{entry: e.entry.Authorize(check)}
}

func unwrap(entries []Entry) []sets.Entry[served] {
	inner := make([]sets.Entry[served], len(entries))
	for i, e := range entries {
		inner[i] = e.entry
	}
	return inner
}
