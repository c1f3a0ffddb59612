package dispatch

import (
	"context"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestARevisionThatRequiresMoreOfInfoIsLeftOut(t *testing.T) {
	// No revision has added to what Implementation requires, so this stands in: only 2025-11-25 requires its elicitationId.
	info := &mcptypes.ElicitRequestURLParams{URL: "https://example.com"}
	reports := 0
	e := newEndpoint(WireConfig{OnError: func(context.Context, error) { reports++ }}, nil, tables.Server)
	both := []eras.Revision{eras.V20251125, eras.V20260728}
	if got := e.withoutUnfit(both, info); !slices.Equal(got, both[1:]) || reports != 1 {
		t.Errorf("got %v, and %d reports", got, reports)
	}
	if got := e.withoutUnfit(both[:1], info); !slices.Equal(got, both[:1]) || reports != 1 {
		t.Errorf("with no other revision: got %v, and %d reports", got, reports)
	}
}
