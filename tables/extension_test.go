package tables_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"
)

func TestAnOlderExtensionIsOutdatedInANewerRevision(t *testing.T) {
	const newer, newest = "2098-01-01", "2099-01-01"
	removal := tables.RowSpec{Revisions: []eras.Revision{modern, newer, newest}, Row: tables.Row{
		Method: "x/reused", Sender: tables.Client, Kind: tables.KindRequest, Status: tables.Removed, Since: modern, Reason: "r", Replacement: "s",
	}}
	core := with(t, new(tables.Table), request("x/core", legacy, modern, newer, newest), request("x/reused", legacy), removal)
	table := with(t, with(t, core, request("x/own", modern), request("x/reused", modern))) // the verdict outlasts another With
	for _, method := range []string{"x/own", "x/reused"} {
		if !lookup(t, table, method, modern, tables.Client).Live() {
			t.Errorf("%s is not served at the revision that it knows", method)
		}
		for _, rev := range []eras.Revision{newer, newest} {
			row := lookup(t, table, method, rev, tables.Client)
			if _, err := row.DecodeParams(nil); row.Status != tables.Outdated || err == nil || !strings.Contains(err.Error(), "after 2026-07-28: generate it again") {
				t.Errorf("%s is %s: %v", row, row.Status, err)
			}
		}
	}
	if !lookup(t, with(t, table, request("x/own", newer, newest)), "x/own", newest, tables.Client).Live() {
		t.Error("a live row did not replace the outdated one")
	}
}

func TestAnExtensionJoinsATableOfAnyRevisions(t *testing.T) {
	extension := tables.ExtensionChanges{
		request("x/both", eras.V20250618, legacy, modern), request("x/modern", modern),
		extraResult("x/core", tables.Result{ShownBy: "uri"}),
	}
	table := with(t, new(tables.Table), request("x/core", legacy), extension)
	if !slices.Equal(table.Revisions(), []eras.Revision{legacy}) || !slices.Equal(table.Methods(), []string{"x/both", "x/core"}) {
		t.Errorf("got %v at %v", table.Methods(), table.Revisions())
	}
	if alone := with(t, new(tables.Table), extension[1:2], extension[:1]); len(alone.Revisions()) != 3 {
		t.Errorf("without a core, the extensions have only %v", alone.Revisions())
	}
}
