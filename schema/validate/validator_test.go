package validate_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	r2411, r2503, r2506, r2511, r2607 = eras.V20241105, eras.V20250326, eras.V20250618, eras.V20251125, eras.V20260728

	meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

func rpc(members string) string { return `{"jsonrpc":"2.0",` + members + `}` }

func TestValueReportsInsideUnions(t *testing.T) {
	v := validate.New(tables.Core())
	for _, c := range []struct {
		rev                    eras.Revision
		definition, data, want string
	}{
		{r2511, "ContentBlock", `{"type":"image","data":7}`, `/mimeType is required but missing; /data must be a string, not the number 7`},
		{r2411, "PromptMessage", `{"role":"user","content":{"type":"audio","data":"","mimeType":""}}`, `/content/type must be "text", "image" or "resource", not "audio"`},
		{r2511, "ContentBlock", `{"text":"a"}`, `/type is required but missing`},
		{r2511, "ContentBlock", `{"type":5,"text":"a"}`, `/type must be a string, not the number 5`},
		{r2511, "ContentBlock", `null`, `the value must be an object, not null`},
		{r2511, "EmbeddedResource", `{"type":"resource","resource":{"uri":"a"}}`, `/resource must have the member "text" or "blob"`},
		{r2511, "EmbeddedResource", `{"type":"resource","resource":{"uri":"a","blob":1}}`, `/resource/blob must be a string, not the number 1`},
		{r2511, "SamplingMessage", `{"role":"user","content":[{"type":"tool_result","toolUseId":"a","content":[{"type":"text","text":null}]}]}`, `/content/0/content/0/text must be a string, not null`},
		{r2511, "PrimitiveSchemaDefinition", `{"type":"string","enum":5}`, `/enum must be an array, not the number 5`},
		{r2511, "PrimitiveSchemaDefinition", `{"type":"integer","minimum":"0"}`, `/minimum must be a number, not "0"`},
		{r2607, "ElicitRequestParams", `{"mode":"url","message":"m"}`, `/url is required but missing`},
		{r2607, "CallToolResultResponse", rpc(`"id":1,"result":{"resultType":"complete","content":7}`), `/result/content must be an array, not the number 7`},
		{r2607, "Tool", `{"name":"a","inputSchema":{"type":"object"}}`, ``},
		{r2607, "Tol", `{}`, `validate: 2026-07-28 has no definition "Tol" (did you mean "Tool"?)`},
	} {
		if got := text(v.Value(c.rev, c.definition, []byte(c.data))); got != c.want {
			t.Errorf("%s %s:\n got %s\nwant %s", c.definition, c.data, got, c.want)
		}
	}
	if err := v.Value("2020-01-01", "Tool", []byte(`{}`)); !strings.Contains(text(err), "2020-01-01") {
		t.Errorf("an unknown revision gave %v", err)
	}
}

func TestFrame(t *testing.T) {
	table, err := tables.Core().With(tables.Keep(tables.Ping))
	if err != nil {
		t.Fatal(err)
	}
	v := validate.New(table)
	const client, server = tables.Client, tables.Server
	call, ping := rpc(`"id":1,"method":"tools/call","params":{"name":"a"}`), rpc(`"id":2,"method":"ping"`)
	task := rpc(`"id":1,"result":{"task":{"taskId":"t","status":"working","createdAt":"","lastUpdatedAt":"","ttl":null}}`)
	for _, c := range []struct {
		rev                 eras.Revision
		sender              tables.Sender
		data, request, want string
	}{
		{r2411, client, call, "", ""},
		{r2607, client, call, "", "/params/_meta is required"},
		{r2411, server, call, "", "/method names tools/call, which the server may not send"},
		{r2411, client, `{"id":1,"method":"ping"}`, "", "/jsonrpc is required"},
		{r2411, client, rpc(`"method":"ping"`), "", "/id is required"},
		{r2511, client, rpc(`"id":null,"method":"ping"`), "", "/id must be"},
		{r2511, client, rpc(`"id":1,"method":"notifications/initialized"`), "", "/id must be absent"},
		{r2511, client, rpc(`"id":1,"method":"no/such"`), "", `/method names "no/such", which is not a method`},
		{r2607, client, rpc(`"id":1,"method":"logging/setLevel"`), "", "/method names logging/setLevel, which the client may not send at 2026-07-28: there is no session"},
		{r2607, server, rpc(`"id":1,"method":"roots/list"`), "", "/method names roots/list, which at 2026-07-28 is no frame"},
		{r2511, server, rpc(`"id":1`), "", `the value must have the member "method", "result" or "error"`},
		{r2511, server, rpc(`"id":1,"result":{},"error":{"code":1,"message":""}`), "", `/error must not be beside "result"`},

		{r2511, server, rpc(`"id":1,"result":{}`), "", ""},
		{r2511, server, rpc(`"id":1,"result":{}`), call, "/result/content is required"},
		{r2511, server, task, call, "/result/content is required"},
		{r2511, server, task, rpc(`"id":1,"method":"tools/call","params":{"name":"a","task":{}}`), ""},
		{r2607, server, rpc(`"id":1,"result":{"resultType":"input_required","requestState":""}`), call, ""},
		{r2607, server, rpc(`"id":1,"result":{"resultType":"banana","content":[]}`), call, `/result/resultType must be "complete"`},
		{r2607, server, rpc(`"id":1,"result":{"resultType":"complete"}`), rpc(`"id":1,"method":"initialize"`), "/result must be an error"},
		{r2607, server, rpc(`"id":null,"error":{"code":-32700,"message":""}`), "{", ""},
		{r2607, server, rpc(`"id":1,"error":{"code":-32022,"message":"","data":{"requested":""}}`), "", "/error/data/supported is required"},

		{r2607, client, rpc(`"id":2,"method":"ping","params":{` + meta + `}`), "", ""},
		{r2607, client, ping, "", "/params is required"},
		{r2607, server, rpc(`"id":2,"result":{"resultType":"complete"}`), ping, ""},
		{r2607, server, rpc(`"id":2,"result":{}`), ping, "/result/resultType is required"},

		{r2503, client, "[" + call + "," + ping + "]", "", ""},
		{r2506, client, "[" + call + "]", "", "the value must be an object, not an array"},
		{r2503, client, "[]", "", "the value must have at least 1 item"},
		{r2503, server, "[" + rpc(`"id":2,"result":{}`) + "," + rpc(`"id":1,"result":{}`) + "]", "[" + call + "," + ping + "]", "/1/result/content is required"},
	} {
		err := v.Frame(validate.Frame{Revision: c.rev, Sender: c.sender, Data: []byte(c.data), Request: []byte(c.request)})
		e, _ := errors.AsType[*validate.Error](err)
		if c.want == "" && err != nil || c.want != "" && (e == nil || len(e.Faults) != 1 || !strings.HasPrefix(e.Error(), c.want)) {
			t.Errorf("%s %s:\n got %v\nwant %s", c.rev, c.data, err, c.want)
		}
	}
}

func pointers(found []validate.Foreign, err error) string {
	list := []string{text(err)}
	for _, f := range found {
		list = append(list, f.Pointer)
	}
	return strings.TrimSpace(strings.Join(list, " "))
}

func TestForeign(t *testing.T) {
	v := validate.New(tables.Core())
	for _, c := range []struct {
		rev                    eras.Revision
		definition, data, want string
	}{
		{r2411, "Tool", `{"name":"a","title":7,"mine":1,"inputSchema":{"$schema":"","type":"object"}}`, "/title"},
		{r2411, "Annotated", `{"annotations":{"lastModified":""}}`, "/annotations/lastModified"},
		{r2511, "ListRootsResult", `{"resultType":"complete"}`, ""},
		{r2511, "GetTaskPayloadResult", `{"resultType":"complete"}`, ""},
		{r2607, "Tool", `{"name":"a","execution":{},"inputSchema":{"type":"object","properties":{}}}`, "/execution"},
		{r2411, "CallToolResult", `{"content":[{"type":"text","text":"","_meta":{},"icons":[]}]}`, "/content/0/_meta"},
		{r2506, "CallToolResult", `{"content":[{"type":"resource_link","name":"","uri":"","icons":[]}],"structuredContent":{"ttlMs":1}}`, "/content/0/icons"},
		{r2506, "ClientCapabilities", `{"sampling":{"tools":{}},"experimental":{"tasks":{}}}`, "/sampling/tools"},
		{r2506, "PrimitiveSchemaDefinition", `{"type":"number","default":1,"enumNames":[]}`, "/default"},
		{r2506, "PrimitiveSchemaDefinition", `{"type":"string","enum":[],"default":""}`, "/default"},
		{r2511, "PrimitiveSchemaDefinition", `{"type":"string","oneOf":[],"maxLength":1}`, ""},
		{r2506, "ElicitRequest", `{"params":{"mode":"form","url":""}}`, "/params/mode"},
		{r2607, "RequestMetaObject", `{"io.modelcontextprotocol/clientCapabilities":{"roots":{"listChanged":true}}}`, "/io.modelcontextprotocol~1clientCapabilities/roots/listChanged"},
		{r2511, "ElicitRequest", `{"params":{"mode":"url","requestedSchema":{}}}`, ""},
		{r2511, "EnumSchema", `{"type":"array","items":{"anyOf":[]},"enum":[]}`, ""},
		{r2511, "EmptyResult", `{"_meta":{"io.modelcontextprotocol/serverInfo":{}}}`, "/_meta/io.modelcontextprotocol~1serverInfo"},
	} {
		if got := pointers(v.ForeignInValue(c.rev, c.definition, []byte(c.data))); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.rev, c.data, got, c.want)
		}
	}
	list := rpc(`"id":1,"method":"tools/list"`)
	for _, c := range []struct{ data, want string }{
		{rpc(`"id":1,"result":{"tools":[]}`), ""},
		{rpc(`"id":1,"error":{"code":1,"message":"","data":{}}`), ""},
		{rpc(`"method":"notifications/tools/list_changed"`), ""},
		{`[` + rpc(`"id":1,"result":{"tools":[],"ttlMs":0,"resultType":"complete"}`) + `]`, "/0/result/resultType /0/result/ttlMs"},
	} {
		if got := pointers(v.ForeignInFrame(validate.Frame{Revision: r2503, Sender: tables.Server, Data: []byte(c.data), Request: []byte(list)})); got != c.want {
			t.Errorf("%s: got %q, want %q", c.data, got, c.want)
		}
	}
}

func TestToolsByRevision(t *testing.T) {
	tools := []byte(`[
		{"name":"a b","inputSchema":{"type":"object","properties":{"n":{"type":"number","x-mcp-header":"N"}}}},
		{"name":"a b","inputSchema":{},"outputSchema":{"type":"array","items":{"$ref":"#/no"}}},
		{"name":"","inputSchema":{"type":"object"},"description":7}]`)
	for rev, want := range map[eras.Revision]string{
		r2503: "1root-type 1duplicate-name 2definition ",
		r2506: "1root-type 1root-type 1duplicate-name 1schema 2definition ",
		r2511: "0name 1root-type 1root-type 1name 1duplicate-name 1schema 2definition 2name ",
		r2607: "0name 0header 1root-type 1name 1duplicate-name 1schema 2definition 2name ",
	} {
		faults, err := validate.Tools(rev, tools)
		got := text(err)
		for _, f := range faults {
			got += fmt.Sprintf("%d%s ", f.Index, strings.TrimPrefix(string(f.Rule), "tool-"))
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", rev, got, want)
		}
	}
	if _, err := validate.Tools(r2607, []byte(`{}`)); text(err) != "the value must be an array of tools, not an object" {
		t.Errorf("got %v", err)
	}
}

func TestNilTableIsCore(t *testing.T) {
	ping := validate.Frame{Revision: eras.V20250618, Sender: tables.Client, Data: []byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)}
	if err := validate.New(nil).Frame(ping); err != nil {
		t.Error(err)
	}
}
