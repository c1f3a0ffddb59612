package tables_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func wantJSON(t *testing.T, text []byte, err error, want string) {
	t.Helper()
	var a, b any
	if err := errors.Join(err, json.Unmarshal(text, &a), json.Unmarshal([]byte(want), &b)); err != nil || !reflect.DeepEqual(a, b) {
		t.Errorf("got %s (%v), want %s", text, err, want)
	}
}

func wantFault(t *testing.T, err error, cause codec.Cause, pointer string) {
	t.Helper()
	if f, ok := errors.AsType[*codec.Error](err); !ok || f.Cause != cause || f.Pointer != pointer {
		t.Errorf("got %#v, want a fault of kind %s at %s", err, cause, pointer)
	}
}

func TestResultsAreChosenByTagAndRequest(t *testing.T) {
	const task = `"task":{"taskId":"t","status":"working","createdAt":"a","lastUpdatedAt":"b","ttl":null}`
	asks := &mcptypes.CallToolRequestParams{Task: &mcptypes.TaskMetadata{}}
	for _, c := range []struct {
		rev          eras.Revision
		params       *mcptypes.CallToolRequestParams
		result, want string
	}{
		{modern, nil, `{"content":[],"requestState":"s","resultType":"complete"}`, "CallToolResult"},
		{modern, nil, `{"content":[],"requestState":"s","resultType":"input_required"}`, "InputRequiredResult"},
		{legacy, asks, `{` + task + `}`, "CreateTaskResult"},
		{legacy, asks, `{"content":[]}`, "CallToolResult"},
		{legacy, nil, `{"content":[],` + task + `}`, "CallToolResult"},
		{legacy, &mcptypes.CallToolRequestParams{}, `{"content":[],` + task + `}`, "CallToolResult"},
	} {
		row := lookup(t, tables.Core(), tables.MethodCallTool, c.rev, tables.Client)
		v, err := row.DecodeResult(c.params, []byte(c.result))
		if err != nil || v.WireType().Name != c.want {
			t.Fatalf("%s: got %T, %v; want %s", c.result, v, err, c.want)
		}
		text, err := row.AppendResult(nil, v)
		wantJSON(t, text, err, c.result)

		ordinary, err := tables.CallTool.DecodeResult(row, c.params, []byte(c.result))
		interim, _ := errors.AsType[*tables.Interim](err)
		if (ordinary != nil) != (c.want == "CallToolResult") || (ordinary == nil) != (interim != nil) {
			t.Errorf("%s: typed as %v, %v", c.result, ordinary, err)
		}
		if interim != nil && (!interim.Received() || interim.Forward().Received()) {
			t.Error("only Forward makes a received result local")
		}
	}
}

func TestUnionParams(t *testing.T) {
	const text = `{"mode":"url","message":"m","url":"https://example.com","elicitationId":"e","task":{}}`
	row := lookup(t, tables.Core(), tables.MethodElicit, legacy, tables.Server)
	params, err := tables.Elicit.DecodeParams(row, []byte(text))
	if _, isURL := params.(*mcptypes.ElicitRequestURLParams); !isURL || err != nil || !row.Results()[1].Answers(params) {
		t.Fatalf("got %#v, %v", params, err)
	}
	frame, err := tables.Elicit.AppendRequest(nil, row, jsonrpc.StringID("a"), params)
	wantJSON(t, frame, err, `{"jsonrpc":"2.0","id":"a","method":"elicitation/create","params":`+text+`}`)

	_, err = tables.Elicit.AppendRequest(nil, lookup(t, tables.Core(), tables.MethodElicit, eras.V20250618, tables.Server), jsonrpc.IntID(1), params)
	wantFault(t, err, codec.CauseUnsupported, "/params")
	_, err = tables.Elicit.AppendRequest(nil, lookup(t, tables.Core(), tables.MethodElicit, modern, tables.Server), jsonrpc.IntID(1), params)
	wantFault(t, err, codec.CauseUnsupported, "/method")
}

func TestAbsentParams(t *testing.T) {
	row := lookup(t, tables.Core(), tables.MethodListTools, legacy, tables.Client)
	if p, err := tables.ListTools.DecodeParams(row, nil); p == nil || err != nil {
		t.Errorf("got %v, %v", p, err)
	}
	frame, err := tables.ListTools.AppendRequest(nil, row, jsonrpc.IntID(1), nil)
	wantJSON(t, frame, err, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	frame, err = tables.Initialized.AppendNotification(nil, lookup(t, tables.Core(), tables.MethodInitialized, legacy, tables.Client), nil)
	wantJSON(t, frame, err, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)

	row = lookup(t, tables.Core(), tables.MethodListTools, modern, tables.Client)
	_, err = tables.ListTools.DecodeParams(row, nil)
	wantFault(t, err, codec.CauseMissing, "/params")
	_, err = tables.ListTools.AppendRequest(nil, row, jsonrpc.IntID(1), nil)
	wantFault(t, err, codec.CauseMissing, "/params")
}

func second[T any](_ T, err error) error { return err }

func TestFaultsPointFromTheFrame(t *testing.T) {
	call, id := lookup(t, tables.Core(), tables.MethodCallTool, eras.V20241105, tables.Client), jsonrpc.IntID(1)
	audio := &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.AudioContent{}}}
	wantFault(t, second(call.DecodeParams([]byte(`{"name":1}`))), codec.CauseInvalid, "/params/name")
	wantFault(t, second(call.DecodeResult(nil, []byte(`{"content":7}`))), codec.CauseInvalid, "/result/content")
	wantFault(t, second(call.DecodeResult(nil, nil)), codec.CauseMissing, "/result")
	wantFault(t, second(call.AppendResult(nil, audio)), codec.CauseUnsupported, "/result/content/0")
	wantFault(t, second(tables.CallTool.AppendResponse(nil, call, id, audio)), codec.CauseUnsupported, "/result/content/0")
	wantFault(t, second(tables.CallTool.AppendResponse(nil, call, id, nil)), codec.CauseMissing, "/result")
	wantFault(t, second(call.AppendResponse(nil, id, &mcptypes.InputRequiredResult{})), codec.CauseUnsupported, "/result")
	wantFault(t, second(call.AppendParams(nil, audio)), codec.CauseInvalid, "/params")
	wantFault(t, second(call.AppendNotification(nil, nil)), codec.CauseUnsupported, "/method")
	wantFault(t, second(tables.Ping.DecodeParams(call, nil)), codec.CauseInvalid, "/method")
	wantFault(t, second(tables.Row{}.DecodeParams(nil)), codec.CauseUnsupported, "/method")
	wantFault(t, second(lookup(t, tables.Core(), "ping", modern, tables.Client).DecodeResult(nil, []byte(`{}`))), codec.CauseUnsupported, "/method")
}

func TestName(t *testing.T) {
	row := lookup(t, tables.Core(), tables.MethodReadResource, modern, tables.Client)
	if name, ok := row.Name(&mcptypes.ReadResourceRequestParams{URI: "a:b"}); name != "a:b" || !ok {
		t.Errorf("got %q, %v", name, ok)
	}
	for _, params := range []codec.Value{nil, (*mcptypes.ReadResourceRequestParams)(nil), &mcptypes.CallToolRequestParams{}} {
		if name, ok := row.Name(params); ok {
			t.Errorf("%#v is named %q", params, name)
		}
	}
}

func TestLookupAndAppendDoNotAllocate(t *testing.T) {
	buf, result := make([]byte, 0, 256), &mcptypes.CallToolResult{}
	var err error
	n := testing.AllocsPerRun(1000, func() {
		row, _ := tables.Core().Lookup(tables.MethodCallTool, modern, tables.Client)
		buf, err = tables.CallTool.AppendResponse(buf[:0], row, jsonrpc.IntID(1), result)
	})
	wantJSON(t, buf, err, `{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete","content":[]}}`)
	if n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTranslateError(t *testing.T) {
	for _, c := range []struct {
		code int64
		to   eras.Revision
		want int64
	}{
		{-32002, modern, -32602}, {-32002, legacy, -32002}, {-32602, legacy, -32602},
		{-32042, legacy, -32042}, {-32042, modern, -32603}, {-32021, modern, -32021}, {-32021, legacy, -32021},
		{-32023, modern, -32603}, {-32099, modern, -32603}, {-32019, modern, -32019}, {404, modern, 404},
	} {
		original := &jsonrpc.Error{Code: c.code, Message: "m", Data: json.RawMessage(`[1]`)}
		got := tables.Core().TranslateError(original, c.to)
		if got.Code != c.want || got.Message != "m" || string(got.Data) != `[1]` || original.Code != c.code {
			t.Errorf("%d at %s: got %+v, want %d", c.code, c.to, *got, c.want)
		}
		if forbidden := tables.Core().ForbidsCode(c.code, c.to); forbidden != (c.code != c.want) {
			t.Errorf("%d at %s: forbidden is %v", c.code, c.to, forbidden)
		}
	}
}

func TestLookupError(t *testing.T) {
	for code, want := range map[int64]string{-32602: "InvalidParams", -32002: "", -32023: "", -32020: "HeaderMismatch"} {
		if got, known := tables.Core().LookupError(code, modern); got.Name != want || known != (want != "") {
			t.Errorf("%d is %q, want %q", code, got.Name, want)
		}
	}
	unsupported, _ := tables.Core().LookupError(tables.CodeUnsupportedProtocolVersion, modern)
	const text = `{"requested":"1","supported":["2"]}`
	data, err := unsupported.DecodeData([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	again, err := codec.Marshal(modern, data)
	wantJSON(t, again, err, text)
	wantFault(t, second(unsupported.DecodeData(nil)), codec.CauseMissing, "/error/data")
	wantFault(t, second(unsupported.DecodeData([]byte(`{"requested":"1"}`))), codec.CauseMissing, "/error/data/supported")
}
