package tables_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

const modernMeta = `"_meta":{"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`

func with(t testing.TB, table *tables.Table, changes ...tables.Change) *tables.Table {
	t.Helper()
	changed, err := table.With(changes...)
	if err != nil {
		t.Fatal(err)
	}
	return changed
}

// request declares a client's request with types that no core row pairs.
func request(method string, revisions ...eras.Revision) tables.RowSpec {
	return tables.RowSpec{
		Revisions: revisions,
		Row: tables.Row{
			Method: method, Sender: tables.Client, Kind: tables.KindRequest, Status: tables.Active,
			Params: tables.TypeOf("RequestParams", genrt.New[mcptypes.RequestParams]),
		},
		Results: []tables.Result{{Type: tables.TypeOf("Root", genrt.New[mcptypes.Root])}},
	}
}

func spoilt(change func(*tables.RowSpec)) tables.RowSpec {
	s := request("x/y", modern)
	change(&s)
	return s
}

func extraResult(method string, result tables.Result) tables.ResultSpec {
	result.Type = tables.TypeOf("Root", genrt.New[mcptypes.Root])
	return tables.ResultSpec{Revisions: []eras.Revision{modern}, Method: method, Sender: tables.Client, Result: result}
}

func TestKeptMethodsSpeakTheLaterRevision(t *testing.T) {
	table := with(t, tables.Core(), tables.Keep(tables.Ping), tables.Keep(tables.Subscribe), tables.Keep(tables.Ping))
	for method, params := range map[string]string{"ping": `{` + modernMeta + `}`, "resources/subscribe": `{` + modernMeta + `,"uri":"a:b"}`} {
		row := lookup(t, table, method, modern, tables.Client)
		if row.Status != tables.Active || !row.Kept || !row.ParamsRequired {
			t.Errorf("%#v", row)
		}
		p, err := row.DecodeParams([]byte(params))
		if err != nil {
			t.Fatal(err)
		}
		frame, err := row.AppendRequest(nil, jsonrpc.IntID(1), p)
		wantJSON(t, frame, err, `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`)
		frame, err = row.AppendResponse(nil, jsonrpc.IntID(1), &mcptypes.EmptyResult{})
		wantJSON(t, frame, err, `{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete"}}`)
		_, err = row.DecodeParams([]byte(`{"uri":"a:b"}`))
		wantFault(t, err, codec.CauseMissing, "/params/_meta")
		_, err = row.DecodeResult(p, []byte(`{}`))
		wantFault(t, err, codec.CauseMissing, "/result/resultType")
	}
	if lookup(t, table, "ping", modern, tables.Server).Live() || lookup(t, tables.Core(), "ping", modern, tables.Client).Live() {
		t.Error("Keep reached the server's row, or Core")
	}
}

func TestKeptResultGetsTheTag(t *testing.T) {
	row := lookup(t, with(t, tables.Core(), tables.Keep(tables.ListTasks)), "tasks/list", modern, tables.Client)
	text, err := row.AppendResult(nil, &mcptypes.ListTasksResult{})
	wantJSON(t, text, err, `{"resultType":"complete","tasks":[]}`)
}

func TestANewMethodIsTotal(t *testing.T) {
	removal := tables.RowSpec{Revisions: []eras.Revision{legacy}, Row: tables.Row{
		Method: "x/y", Sender: tables.Client, Kind: tables.KindRequest, Status: tables.Removed, Since: legacy, Reason: "r", Replacement: "s",
	}}
	table := with(t, tables.Core(), request("x/y", eras.V20250618), removal)
	for rev, want := range map[eras.Revision]string{
		eras.V20241105: "not-yet it arrives in 2025-06-18", eras.V20250618: "active ", legacy: "removed r", modern: "removed r",
	} {
		if row := lookup(t, table, "x/y", rev, tables.Client); string(row.Status)+" "+row.Reason != want || row.Revision != rev {
			t.Errorf("%s is %s (%s), want %s", row, row.Status, row.Reason, want)
		}
	}
	if row := lookup(t, table, "x/y", modern, tables.Server); row.Status != tables.NotYet || row.Reason != "only the client sends it" {
		t.Errorf("%#v", row)
	}
}

func TestAMethodNameCanBeReused(t *testing.T) {
	const reused tables.Request[*mcptypes.RequestParams, *mcptypes.Root] = "tasks/get"
	table := with(t, tables.Core(), request("tasks/get", modern))
	old, recent := lookup(t, table, "tasks/get", legacy, tables.Client), lookup(t, table, "tasks/get", modern, tables.Client)
	if !tables.GetTask.Owns(old) || tables.GetTask.Owns(recent) || reused.Owns(old) || !reused.Owns(recent) {
		t.Error("each descriptor must own its row alone")
	}
	_, err := tables.GetTask.DecodeParams(recent, []byte(`{}`))
	wantFault(t, err, codec.CauseUnsupported, "/method")
}

func TestAResultCanBeAdded(t *testing.T) {
	table := with(t, tables.Core(), extraResult("tools/call", tables.Result{ShownBy: "resultType", Tag: "root"}))
	result := []byte(`{"uri":"file:///","resultType":"root"}`)
	_, err := tables.CallTool.DecodeResult(lookup(t, table, "tools/call", modern, tables.Client), nil, result)
	if interim, ok := errors.AsType[*tables.Interim](err); !ok || interim.Result.WireType().Name != "Root" {
		t.Errorf("got %v", err)
	}
	_, err = tables.CallTool.DecodeResult(lookup(t, tables.Core(), "tools/call", modern, tables.Client), nil, result)
	wantFault(t, err, codec.CauseInvalid, "/result/resultType")
}

func TestWithIsAllOrNothing(t *testing.T) {
	for want, change := range map[string]tables.Change{
		"tools/list at 2026-07-28 from the client clashes":          request("tools/list", modern),
		"tasks/get at 2026-07-28 from the client clashes":           tables.Changes{tables.Keep(tables.GetTask), request("tasks/get", modern)},
		"cannot keep tasks/get at 2026-07-28 from the client":       tables.Changes{request("tasks/get", modern), tables.Keep(tables.GetTask)},
		"cannot keep tools/list: no revision":                       tables.Keep(tables.ListTools),
		"cannot keep notifications/elicitation/complete":            tables.Keep(tables.ElicitationComplete),
		"cannot keep a nil method":                                  tables.Keep(nil),
		"a change is nil":                                           nil,
		"x/y at 2026-07-28 from the client is undecided":            request("x/y", legacy),
		"tools/call at 2030-01-01 from the client is undecided":     request("x/y", "2030-01-01"),
		"has no revision":                                           request("x/y"),
		"the request has no result":                                 spoilt(func(s *tables.RowSpec) { s.Results = nil }),
		"it has no params type":                                     spoilt(func(s *tables.RowSpec) { s.Row.Params = tables.Type{} }),
		"a removal needs a reason":                                  spoilt(func(s *tables.RowSpec) { s.Row.Status = tables.Removed }),
		"a notification has no result":                              spoilt(func(s *tables.RowSpec) { s.Row.Kind = tables.KindNotification }),
		"NameFrom and Name go together":                             spoilt(func(s *tables.RowSpec) { s.Row.NameFrom = "a" }),
		"initialize at 2026-07-28 from the client is no live":       extraResult("initialize", tables.Result{ShownBy: "uri"}),
		"no member shows the result Root":                           extraResult("tools/call", tables.Result{}),
		"the result Root clashes with its result InputRequired":     extraResult("tools/call", tables.Result{ShownBy: "resultType", Tag: "input_required"}),
		"the error InternalError at 2026-07-28 clashes with one of": tables.ErrorCode{Name: "InternalError", Revision: modern, Code: 1},
	} {
		if table, err := tables.Core().With(tables.Keep(tables.Ping), change); table != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if lookup(t, tables.Core(), "ping", modern, tables.Client).Status != tables.Removed {
		t.Error("a failed With changed Core")
	}
}
