package validate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

const ownExtension = "\ufeff" + `{
	"x-mcpwire": {"version": 1, "since": "2025-11-25", "types": {"renames": {"Hits": "Found"}},
		"methods": {"notes/find": {"params": "Query", "result": "Hits"}}},
	"$defs": {
		"Query": {"allOf": [{"$ref": "mcp:RequestParams"}], "properties": {"q": {"minLength": 1}}},
		"Hits": {"allOf": [{"$ref": "mcp:Result"}], "properties": {"hits": {"items": {"$ref": "mcp:ContentBlock"}}}},
		"Tool": {"type": "string"},
		"Busy": {"properties": {"error": {"properties": {"code": {"const": 7}}, "required": ["data"]}}}
	}}`

func TestOwnExtension(t *testing.T) {
	const rev = eras.V20260728
	table, err := tables.Core().With(tables.RowSpec{
		Revisions: []eras.Revision{rev},
		Row: tables.Row{Method: "notes/find", Sender: tables.Client, Kind: tables.KindRequest, Status: tables.Active, Since: rev,
			Definition: "FindRequest", Params: tables.TypeOf("Query", genrt.New[mcptypes.RequestParams])},
		Results: []tables.Result{{Type: tables.TypeOf("Found", genrt.New[mcptypes.EmptyResult]), ShownBy: "resultType", Tag: "complete"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	base := validate.New(table)
	v, err := base.With([]byte(ownExtension))
	if err != nil {
		t.Fatal(err)
	}
	request := []byte(`{"jsonrpc":"2.0","id":1,"method":"notes/find","params":{"q":""}}`)
	response := func(body string) error {
		return v.Frame(validate.Frame{Revision: rev, Sender: tables.Server, Request: request, Data: []byte(`{"jsonrpc":"2.0","id":1,` + body + `}`)})
	}
	asked := v.Frame(validate.Frame{Revision: rev, Sender: tables.Client, Data: request})
	for _, c := range []struct {
		got  error
		want string
	}{
		{asked, "/params/q "},
		{asked, "/params/_meta is required"},
		{response(`"result":{"resultType":"complete","hits":[]}`), "<nil>"},
		{response(`"result":{"resultType":"banana"}`), `/result/resultType must be "complete"`},
		{response(`"result":{"resultType":"complete","hits":[{"type":"text","text":5}]}`), "/result/hits/0/text must be a string"},
		{response(`"error":{"code":7,"message":"m"}`), "/error/data is required"},
		{v.Value(eras.V20251125, "Query", []byte(`{}`)), "<nil>"},
		{v.Value(eras.V20250618, "Query", []byte(`{}`)), "has no definition"},
		{v.Value(rev, "Tool", []byte(`"own"`)), "<nil>"},
		{v.Value(rev, "mcp:Tool", []byte(`"own"`)), "must be an object"},
		{base.Value(rev, "Tool", []byte(`"own"`)), "must be an object"},
		{base.Value(rev, "DetailedTasks", []byte(`{}`)), `did you mean "DetailedTask"`},
	} {
		if !strings.Contains(fmt.Sprint(c.got), c.want) {
			t.Errorf("got %v, want %s", c.got, c.want)
		}
	}
}

func TestBadExtension(t *testing.T) {
	for _, c := range [][3]string{
		{`"version": 1`, `"version": 2`, "/x-mcpwire/version"},
		{`2025-11-25`, `2025-11-26`, "/x-mcpwire/since"},
		{`mcp:Result`, `mcp:Resul`, "mcp:Resul"},
		{`mcp:Result`, `other.json`, "no definition of the extension or of the core"},
		{`"minLength": 1`, `"minLength": "1"`, "minLength"},
	} {
		_, err := validate.New(tables.Core()).With([]byte(strings.Replace(ownExtension, c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}
