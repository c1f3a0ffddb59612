package sets_test

import (
	"cmp"
	"context"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

type item struct{}

func (item) Kind() *sets.Kind {
	return &sets.Kind{Package: "test", Noun: "thing", Changed: tables.ToolListChanged}
}

// No tool is refused by only some of today's revisions, so a type that the legacy era lacks stands in.
func TestADefinitionIsServedWhereItCanBe(t *testing.T) {
	verdict, err := sets.Read(item{}.Kind(), "\ufeff"+`{"resultType":"input_required","requestState":"s"}`, new(mcptypes.InputRequiredResult), func() string { return "x" })
	var set sets.Set[item]
	if err := cmp.Or(err, set.Add([]sets.Entry[item]{sets.NewEntry("x", item{}, verdict, true)}, false)); err != nil {
		t.Fatal(err)
	}
	var reported []string
	wire := dispatch.WireConfig{OnError: func(_ context.Context, err error) { reported = append(reported, err.Error()) }}
	set.Attach(dispatch.NewRouter(nil, dispatch.Config{Wire: wire, Revisions: []eras.Revision{eras.V20251125, eras.V20260728}}))
	if len(reported) != 1 || !strings.Contains(reported[0], `the thing "x" is not served at 2025-11-25`) {
		t.Errorf("got the warnings %q", reported)
	}

	router := dispatch.NewRouter(nil, dispatch.Config{})
	dispatch.Handle(router, tables.CallTool, func(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		return &mcptypes.CallToolResult{IsError: new(set.Find(ctx, c, p.Name) == nil)}, nil
	})
	wiretest.AtEachRevision(t, router, func(t *testing.T, rev eras.Revision, c *dispatch.Client) {
		result, err := dispatch.Do(t.Context(), c, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "x"})
		if err != nil || result.GetIsError() != (rev.Era() == eras.Legacy) {
			t.Errorf("missing: %v, %v", result.GetIsError(), err)
		}
	})
}
