package matrix_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema"
)

func builtIn(t *testing.T) *load.Inputs {
	t.Helper()
	in, err := load.Dir(schema.FS(), load.BuiltIn)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func build(t *testing.T, in *load.Inputs) (*matrix.Matrix, error) {
	t.Helper()
	m, err := model.Build(in)
	if err != nil {
		t.Fatal(err)
	}
	return matrix.Build(in, m)
}

func TestEveryCellIsDecided(t *testing.T) {
	mx, err := build(t, builtIn(t))
	if err != nil {
		t.Fatal(err)
	}
	if len(mx.Methods) != 34 {
		t.Errorf("%d methods, want 34", len(mx.Methods))
	}
	for _, m := range mx.Methods {
		if len(m.Cells) != 2*len(mx.Revisions) {
			t.Errorf("%s has %d cells", m.Method, len(m.Cells))
		}
		for _, c := range m.Cells {
			if c.Kind == "" || c.Status == "" || (c.Params != "") != c.Live() || (c.Results != nil) != (c.Live() && c.Kind != matrix.Notification) {
				t.Errorf("%s: %+v", m.Method, c)
			}
		}
	}
}

func TestPublishedSchemasGiveTheSameTable(t *testing.T) {
	dir := testenv.SpecDir(t)
	in, err := load.Dir(os.DirFS(dir), dir)
	if err != nil {
		t.Fatal(err)
	}
	published, err1 := build(t, in)
	ours, err2 := build(t, builtIn(t))
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(published, ours, cmpopts.IgnoreFields(matrix.Method{}, "Doc")); diff != "" {
		t.Error(diff)
	}
}

func edit(in *load.Inputs, method string, change func(*load.Method)) {
	m := in.Facts.Methods[method]
	change(&m)
	in.Facts.Methods[method] = m
}

// undefine takes a definition out of a document and its unions.
func undefine(doc *load.Document, name string) {
	delete(doc.Definitions, name)
	for _, d := range doc.Definitions {
		d.AnyOf = slices.DeleteFunc(d.AnyOf, func(arm *load.Schema) bool { return arm.Ref == name })
	}
}

func TestOpenCellsAreNamed(t *testing.T) {
	for name, c := range map[string]struct {
		spoil  func(*load.Inputs)
		faults int
		want   []string
	}{
		"a result's fact": {
			func(in *load.Inputs) { edit(in, "ping", func(m *load.Method) { m.Result = "" }) }, 8,
			[]string{"facts.json:", "ping at 2024-11-05 from the client: the request has no result", "ping at 2025-11-25 from the server", `add "result"`},
		},
		"a result's response": {
			func(in *load.Inputs) { undefine(in.Documents[4], "DiscoverResultResponse") }, 1,
			[]string{"server/discover at 2026-07-28 from the client: the request has no result", "define DiscoverResultResponse"},
		},
		"a wrong result": {
			func(in *load.Inputs) { edit(in, "tools/list", func(m *load.Method) { m.Result = "ListPromptsResult" }) }, 2,
			[]string{"tools/list at 2026-07-28 from the client: the fact says ListPromptsResult, but ListToolsResultResponse says ListToolsResult"},
		},
		"a removal's reason and replacement": {
			func(in *load.Inputs) { in.Facts.Methods["ping"].Removed["client"] = load.Removal{In: "2026-07-28"} }, 2,
			[]string{"/methods/ping/removed/client", "ping at 2026-07-28 from the client: its removal has no reason", "has no replacement"},
		},
		"a removal": {
			func(in *load.Inputs) { edit(in, "ping", func(m *load.Method) { m.Removed = nil }) }, 2,
			[]string{"ping at 2026-07-28 from the client: it vanishes without a fact", `add "removed": {"server": {"in": "2026-07-28"`},
		},
		"a removal that did not happen": {
			func(in *load.Inputs) {
				edit(in, "tools/list", func(m *load.Method) { m.Removed = in.Facts.Methods["initialize"].Removed })
			}, 1,
			[]string{"tools/list at 2026-07-28 from the client: the fact removes it in 2026-07-28, but the schema has it"},
		},
		"a method from one revision": {
			func(in *load.Inputs) { undefine(in.Documents[2], "PingRequest") }, 2,
			[]string{"ping at 2025-06-18 from the client: it vanishes without a fact", "ping at 2025-06-18 from the server"},
		},
		"a method from every revision": {
			func(in *load.Inputs) {
				for _, doc := range in.Documents {
					undefine(doc, "PingRequest")
				}
			}, 11,
			[]string{"ping at 2024-11-05 from the client: the fact has it since 2024-11-05, but the schema lacks it", "no schema has the method ping"},
		},
		"a method's facts": {
			func(in *load.Inputs) { delete(in.Facts.Methods, "server/discover") }, 1,
			[]string{"2026-07-28.json:", "server/discover at 2026-07-28 from the client: it appears without a fact", `"since": {"client": "2026-07-28"}`},
		},
		"a union": {
			func(in *load.Inputs) { delete(in.Facts.Messages.Unions, "InputRequest") }, 6,
			[]string{"roots/list at 2026-07-28 has no sender"},
		},
		"facts that match nothing": {
			func(in *load.Inputs) {
				edit(in, "tools/call", func(m *load.Method) {
					m.Name, m.Deprecated = "Ping", "tools"
					m.NameFrom = map[string]string{"2026-07-28": "uri"}
					m.Capability = map[string]string{"2026-07-28": "server.tasks", "2030-01-01": "server.tools"}
					m.MoreResults = []load.MoreResult{{Result: "Receipt"}}
				})
			}, 6,
			[]string{
				"ping and tools/call are both named Ping", `no feature "tools"`, `no required string "uri"`,
				"ServerCapabilities has no tasks", `not sent at "2030-01-01"`, "the type Receipt",
			},
		},
		"a result that nothing shows": {
			func(in *load.Inputs) { in.Facts.Methods["tools/call"].MoreResults[0].ShownBy = "" }, 1,
			[]string{"tools/call at 2025-11-25 from the client: nothing tells CreateTaskResult from the ordinary result"},
		},
		"an error code": {
			func(in *load.Inputs) { delete(in.Facts.Errors.Codes, "HeaderMismatch") }, 1,
			[]string{"the error code -32020 at 2026-07-28 appears without a fact"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := builtIn(t)
			c.spoil(in)
			mx, err := build(t, in)
			if err == nil || mx != nil {
				t.Fatal("the table was built")
			}
			for _, want := range c.want {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("no %q in:\n%v", want, err)
				}
			}
			if got := strings.Count(err.Error(), "\n") + 1; got != c.faults {
				t.Errorf("%d faults, want %d:\n%v", got, c.faults, err)
			}
		})
	}
}

// An extension needs no unions, and may add a result to a core method.
func TestExtension(t *testing.T) {
	in, err := load.Dir(fstest.MapFS{
		"2026-07-28.json": {Data: []byte(`{"$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": {
			"Redeem": {"type": "object", "required": ["method", "params"], "properties": {
				"method": {"type": "string", "const": "tickets/redeem"}, "params": {"$ref": "#/$defs/RedeemParams"}}},
			"RedeemParams": {"type": "object", "required": ["code"], "properties": {"code": {"type": "string"}}},
			"Goods": {"type": "object", "properties": {"count": {"type": "integer"}}},
			"Ticket": {"type": "object", "required": ["resultType"], "properties": {"resultType": {"type": "string", "const": "ticket"}}}}}`)},
		"facts.json": {Data: []byte(`{"version": 1, "modernSince": "2026-07-28", "extension": "com.example/tickets",
			"messages": {"resultTag": "resultType", "ordinaryTag": "complete"},
			"methods": {"tickets/redeem": {"name": "Redeem", "kind": "request", "since": {"client": "2026-07-28"},
				"result": "Goods", "nameFrom": {"2026-07-28": "code"}}},
			"extends": {"tools/call": {"sender": "client", "moreResults": [{"result": "Ticket"}]}}}`)},
	}, "tickets")
	if err != nil {
		t.Fatal(err)
	}
	got, err := build(t, in)
	if err != nil {
		t.Fatal(err)
	}
	const rev = "2026-07-28"
	want := &matrix.Matrix{
		Revisions: []string{rev}, Extension: "com.example/tickets",
		Methods: []*matrix.Method{{Method: "tickets/redeem", GoName: "Redeem", Params: "RedeemParams", Result: "Goods", Cells: []matrix.Cell{
			{
				Revision: rev, Sender: matrix.Client, Kind: matrix.Request, Status: matrix.Active, Since: rev, Definition: "Redeem",
				Params: "RedeemParams", ParamsRequired: true, Results: []matrix.Result{{Type: "Goods"}}, NameFrom: "code",
			},
			{Revision: rev, Sender: matrix.Server, Kind: matrix.Request, Status: matrix.NotYet},
		}}},
		Additions: []matrix.Addition{{
			Method: "tools/call", Revision: rev, Sender: matrix.Client,
			Result: matrix.Result{Type: "Ticket", ShownBy: "resultType", Tag: "ticket"},
		}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
