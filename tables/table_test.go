package tables_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"
)

const legacy, modern = eras.V20251125, eras.V20260728

func lookup(t testing.TB, table *tables.Table, method string, rev eras.Revision, sender tables.Sender) tables.Row {
	t.Helper()
	row, known := table.Lookup(method, rev, sender)
	if !known {
		t.Fatalf("no row for %s at %s from the %s", method, rev, sender)
	}
	return row
}

// TestStatuses spells each method's fate: a letter a revision, the client's and
// then the server's. A is active, D deprecated, R removed, and a dot not yet.
// Lower case is an input request.
func TestStatuses(t *testing.T) {
	want := map[string]string{
		"AAAAA .....": "completion/complete prompts/get prompts/list resources/list resources/read resources/templates/list tools/call tools/list",
		"AAAAR .....": "initialize logging/setLevel notifications/initialized notifications/roots/list_changed resources/subscribe resources/unsubscribe",
		"....A .....": "server/discover subscriptions/listen",
		"AAAAA AAAAA": "notifications/cancelled",
		"AAAAR AAAAA": "notifications/progress",
		"AAAAR AAAAR": "ping",
		"...AR ...AR": "notifications/tasks/status tasks/cancel tasks/get tasks/list tasks/result",
		"..... AAAAA": "notifications/prompts/list_changed notifications/resources/list_changed notifications/resources/updated notifications/tools/list_changed",
		"..... AAAAD": "notifications/message",
		"..... AAAAd": "roots/list sampling/createMessage",
		"..... ..AAa": "elicitation/create",
		"..... ...AR": "notifications/elicitation/complete",
		"..... ....A": "notifications/subscriptions/acknowledged",
	}
	letters := map[tables.Status]string{tables.NotYet: ".", tables.Active: "A", tables.Deprecated: "D", tables.Removed: "R"}
	got := map[string]string{}
	for _, method := range tables.Core().Methods() {
		fate := ""
		for _, sender := range []tables.Sender{tables.Client, tables.Server} {
			fate += " "
			for _, rev := range eras.All() {
				row := lookup(t, tables.Core(), method, rev, sender)
				if row.Kind == tables.KindInputRequest {
					fate += strings.ToLower(letters[row.Status])
				} else {
					fate += letters[row.Status]
				}
				if row.Method != method || row.Revision != rev || row.Sender != sender || row.Kind == "" || (row.Reason == "") != (row.Status == tables.Active) {
					t.Errorf("%s at %s from the %s has the row %#v", method, rev, sender, row)
				}
			}
		}
		got[fate[1:]] = strings.TrimSpace(got[fate[1:]] + " " + method)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestTraits(t *testing.T) {
	for name, c := range map[string]struct {
		rev  eras.Revision
		has  func(tables.Row) bool
		want string
	}{
		"paged":             {legacy, func(r tables.Row) bool { return r.Paged }, "prompts/list resources/list resources/templates/list tasks/list tools/list"},
		"cacheable":         {modern, func(r tables.Row) bool { return r.Cacheable }, "prompts/list resources/list resources/read resources/templates/list server/discover tools/list"},
		"named":             {modern, func(r tables.Row) bool { return r.NameFrom != "" }, "prompts/get resources/read tools/call"},
		"no legacy headers": {legacy, func(r tables.Row) bool { return r.Cacheable || r.NameFrom != "" }, ""},
		"input required":    {modern, func(r tables.Row) bool { return len(r.Results()) > 1 }, "prompts/get resources/read tools/call"},
		"tasks":             {legacy, func(r tables.Row) bool { return len(r.Results()) > 1 }, "elicitation/create sampling/createMessage tools/call"},
		"ungated at first":  {eras.V20241105, func(r tables.Row) bool { return r.Capability.Path == "completions" }, ""},
		"gated later":       {eras.V20250326, func(r tables.Row) bool { return r.Capability.Path == "completions" }, "completion/complete"},
		"the client's tasks": {legacy, func(r tables.Row) bool {
			return r.Sender == tables.Server && r.Capability == tables.Capability{Owner: tables.Client, Path: "tasks"}
		}, "tasks/get tasks/result"},
	} {
		var got []string
		for row := range tables.Core().At(c.rev).Rows() {
			if c.has(row) {
				got = append(got, row.Method)
			}
		}
		if text := strings.Join(slices.Compact(got), " "); text != c.want {
			t.Errorf("%s: got %q, want %q", name, text, c.want)
		}
	}
}

func TestUnknown(t *testing.T) {
	for name, find := range map[string]func() (tables.Row, bool){
		"method":    func() (tables.Row, bool) { return tables.Core().Lookup("Ping", legacy, tables.Client) },
		"revision":  func() (tables.Row, bool) { return tables.Core().Lookup("ping", "2099-01-01", tables.Client) },
		"sender":    func() (tables.Row, bool) { return tables.Core().Lookup("ping", legacy, "") },
		"other era": func() (tables.Row, bool) { return tables.Core().Era(eras.Modern).Lookup("ping", legacy, tables.Client) },
		"both eras": func() (tables.Row, bool) {
			return tables.Core().Era(eras.Modern).At(legacy).Lookup("ping", legacy, tables.Client)
		},
		"zero table": func() (tables.Row, bool) { return new(tables.Table).Lookup("ping", legacy, tables.Client) },
	} {
		if row, known := find(); known {
			t.Errorf("%s: found %s", name, row)
		}
	}
}

func TestEra(t *testing.T) {
	old, recent := tables.Core().Era(eras.Legacy), tables.Core().Era(eras.Modern)
	if !slices.Equal(old.Revisions(), eras.Legacy.Revisions()) || !slices.Contains(old.Methods(), "ping") || slices.Contains(recent.Methods(), "ping") {
		t.Errorf("legacy has %v and %v; modern has %v", old.Revisions(), old.Methods(), recent.Methods())
	}
	if len(old.Deprecations()) != 2 || len(recent.Deprecations()) != 6 {
		t.Errorf("deprecations: %v and %v", old.Deprecations(), recent.Deprecations())
	}
	kept := with(t, recent, tables.Keep(tables.Ping))
	if !slices.Equal(kept.Revisions(), recent.Revisions()) || !lookup(t, kept, "ping", modern, tables.Client).Kept {
		t.Errorf("after With the era has %v", kept.Revisions())
	}
}

func TestCallersCannotChangeATable(t *testing.T) {
	core := tables.Core()
	read := func() string {
		return fmt.Sprint(core.Methods(), core.Revisions(), core.Deprecations(), core.ErrorCodes(modern),
			lookup(t, core, "tools/call", modern, tables.Client).Results())
	}
	before := read()
	clear(core.Methods())
	clear(core.Revisions())
	clear(core.Deprecations())
	clear(core.ErrorCodes(modern))
	clear(lookup(t, core, "tools/call", modern, tables.Client).Results())
	if after := read(); after != before {
		t.Errorf("%s\nbecame\n%s", before, after)
	}
}

func BenchmarkLookup(b *testing.B) {
	core := tables.Core()
	b.ReportAllocs()
	for b.Loop() {
		core.Lookup(tables.MethodCallTool, modern, tables.Client)
	}
}
