package dispatch_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// gated has a tool with a mirrored argument, a tool that asks, and an extension's method.
func gated(t *testing.T) *dispatch.Router {
	row, _ := tables.Core().Lookup(tables.MethodListTools, modern, tables.Client)
	table := must(tables.Core().With(tables.RowSpec{
		Revisions: []eras.Revision{legacy, modern},
		Row:       tables.Row{Method: "acme/list", Sender: tables.Client, Kind: tables.KindRequest, Status: tables.Active, Params: row.Params, Extension: "com.acme/x"},
		Results:   row.Results(),
	}))
	wire, _ := collecting()
	config := dispatch.Config{Wire: wire, FindTool: func(_ context.Context, _ *dispatch.Call, name string) (*mcptypes.Tool, error) {
		return &mcptypes.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)}, nil
	}}
	r := newRouterOf(t, table, config, func(ctx context.Context, c *dispatch.Call, p *toolParams) (*toolResult, error) {
		switch p.Name {
		case "ask":
			return interview(ctx, c, p)
		case "fail":
			return nil, dispatch.Errorf(tables.CodeInvalidParams, "no such tool")
		}
		return &toolResult{}, nil
	})
	const list = tables.Request[*mcptypes.PaginatedRequestParams, *mcptypes.ListToolsResult]("acme/list")
	dispatch.Handle(r, list, returning[*mcptypes.PaginatedRequestParams](&mcptypes.ListToolsResult{}, nil))
	return r
}

type gateCase struct {
	name, frame string
	header      []string
	status      int
	want        string
}

func mirror(method, name string, more ...string) []string {
	return append([]string{headers.ProtocolVersion, string(modern), headers.Method, method, headers.Name, name}, more...)
}

func TestGateModern(t *testing.T) {
	call, future := request("tools/call", `"name":"t",`+modernMeta), strings.ReplaceAll(modernMeta, string(modern), "2099-01-01")
	usual := mirror("tools/call", "t")
	for _, c := range []gateCase{
		{"sound", call, usual, 200, success(`"resultType":"complete","content":[],` + signature)},
		{"1 not JSON", `{"id":1,`, usual, 400, `{"jsonrpc":"2.0","error":{"code":-32700,"message":"not JSON: at the top level: expected a member name, found the end of the input (byte 8)"}}`},
		{"2 no message", `{"jsonrpc":"1.0","id":1,"method":"ping"}`, usual, 400, failure(`"code":-32600,"message":"not a valid JSON-RPC message: at /jsonrpc: expected \"2.0\", found \"1.0\""`)},
		{"2 batch", "[" + call + "]", usual, 400, `{"jsonrpc":"2.0","error":{"code":-32600,"message":"only the revision 2025-03-26 has batches"}}`},
		{"3 no _meta", request("tools/call", `"name":"t"`), usual, 400, failure(`"code":-32602,"message":"params._meta must have io.modelcontextprotocol/protocolVersion"`)},
		{"3 no capabilities, before 4", request("tools/call", `"_meta":{"io.modelcontextprotocol/protocolVersion":"2099-01-01"}`), usual, 400, failure(`"code":-32602,"message":"params._meta must have io.modelcontextprotocol/clientCapabilities"`)},
		{"4 other version, before 5", request("tools/call", future), usual, 400, failure(`"code":-32020,"message":"header mismatch: Mcp-Protocol-Version is \"2026-07-28\" but the body has \"2099-01-01\""`)},
		{"4 no header", call, []string{"Accept", "*/*"}, 400, failure(`"code":-32020,"message":"header mismatch: Mcp-Protocol-Version is missing; the body has \"2026-07-28\""`)},
		{"4 legacy header", call, []string{headers.ProtocolVersion, string(legacy)}, 400, failure(`"code":-32020,"message":"header mismatch: Mcp-Protocol-Version is \"2025-11-25\" but the body has \"2026-07-28\""`)},
		{"5 not served, before 6", request("tools/call", future), []string{headers.ProtocolVersion, "2099-01-01"}, 400, failure(`"code":-32022,"message":"protocol version \"2099-01-01\" is not served: use one of 2026-07-28, 2025-11-25, 2025-06-18, 2025-03-26, 2024-11-05","data":{"requested":"2099-01-01","supported":["2026-07-28","2025-11-25","2025-06-18","2025-03-26","2024-11-05"]}`)},
		{"6 method, before 7", request("ping", modernMeta), usual, 400, failure(`"code":-32020,"message":"header mismatch: Mcp-Method is \"tools/call\" but the body has \"ping\""`)},
		{"6 name", call, mirror("tools/call", "u"), 400, failure(`"code":-32020,"message":"header mismatch: Mcp-Name is \"u\" but the body has \"t\""`)},
		{"6 name, before 9", request("tools/call", `"name":"t","arguments":7,`+modernMeta), mirror("tools/call", "u"), 400, failure(`"code":-32020,"message":"header mismatch: Mcp-Name is \"u\" but the body has \"t\""`)},
		{"7 removed", request("ping", modernMeta), mirror("ping", ""), 404, failure(`"code":-32601,"message":"method \"ping\" was removed in 2026-07-28: there is no session to keep alive; in its place: the transport's own keepalive, or server/discover to see that a server answers"`)},
		{"7 initialize", request("initialize", modernMeta), mirror("initialize", ""), 404, failure(`"code":-32601,"message":"method \"initialize\" was removed in 2026-07-28: there is no handshake: each request states its own version and capabilities; in its place: the version and capabilities in each request's _meta, and server/discover to learn the server's"`)},
		{"7 unknown", request("acme/other", modernMeta), mirror("acme/other", ""), 404, failure(`"code":-32601,"message":"method \"acme/other\" is not served"`)},
		{"7 no handler", request("prompts/list", modernMeta), mirror("prompts/list", ""), 404, failure(`"code":-32601,"message":"method \"prompts/list\" is not served"`)},
		{"8 extension, before 9", request("acme/list", `"cursor":7,`+modernMeta), mirror("acme/list", ""), 400, failure(`"code":-32021,"message":"the client did not declare the capability extensions.com.acme/x","data":{"requiredCapabilities":{"extensions":{"com.acme/x":{}}}}`)},
		{"9 params", request("tools/call", `"name":7,`+modernMeta), usual, 400, failure(`"code":-32602,"message":"invalid params: at /params/name: expected a string, found 7 (revision 2026-07-28)"`)},
		{"10 argument", request("tools/call", `"name":"t","arguments":{"region":"eu"},`+modernMeta), mirror("tools/call", "t", "Mcp-Param-Region", "us"), 400, failure(`"code":-32020,"message":"header mismatch: Mcp-Param-Region is \"us\" but the body has \"eu\""`)},
		{"11 result", request("tools/call", `"name":"ask",`+modernMeta), mirror("tools/call", "ask"), 400, failure(`"code":-32021,"message":"the client did not declare the capability elicitation","data":{"requiredCapabilities":{"elicitation":{}}}`)},
		{"handler's error", request("tools/call", `"name":"fail",`+modernMeta), mirror("tools/call", "fail"), 200, failure(`"code":-32602,"message":"no such tool"`)},
		{"notification", notification("notifications/cancelled", `"requestId":9`), usual[:2], 202, ""},
		{"response", success(""), usual[:2], 400, ""},
		{"malformed response", `{"jsonrpc":"2.0","id":1,"result":7}`, usual[:2], 400, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScript(t, gated(t), dispatch.ConnOptions{Stateless: true})
			wantReply(t, s.serve(c.frame, c.header...), c.status, c.want)
		})
	}
}

func TestGateLegacy(t *testing.T) {
	call, usual := request("tools/call", `"name":"t"`), []string{headers.ProtocolVersion, string(legacy)}
	served := success(`"content":[]`)
	for _, c := range []gateCase{
		{"sound", call, usual, 200, served},
		{"1 not JSON", `{"id":1,`, usual, 400, `{"jsonrpc":"2.0","error":{"code":-32700,"message":"not JSON: at the top level: expected a member name, found the end of the input (byte 8)"}}`},
		{"2 no message", `{"jsonrpc":"2.0","id":null,"method":"ping"}`, usual, 400, `{"jsonrpc":"2.0","error":{"code":-32600,"message":"not a valid JSON-RPC message: at /id: expected a string or an integer, found null"}}`},
		{"2 batch", "[" + call + "]", usual, 400, `{"jsonrpc":"2.0","error":{"code":-32600,"message":"only the revision 2025-03-26 has batches"}}`},
		{"3 legacy version in _meta", request("tools/call", `"name":"t","_meta":{"io.modelcontextprotocol/protocolVersion":"2025-11-25"}`), usual, 200, served},
		{"4 repeated header", call, append(usual, usual...), 400, failure(`"code":-32020,"message":"header mismatch: Mcp-Protocol-Version is sent 2 times; send it once"`)},
		{"5 unknown header", call, []string{headers.ProtocolVersion, "1900-01-01"}, 400, failure(`"code":-32602,"message":"params._meta must have io.modelcontextprotocol/protocolVersion, as the header Mcp-Protocol-Version is \"1900-01-01\", which is no legacy revision"`)},
		{"6 is not checked", call, append(usual, headers.Method, "ping"), 200, served},
		{"7 not yet", request("server/discover", ""), usual, 200, failure(`"code":-32601,"message":"method \"server/discover\" is not available at 2025-11-25: it arrives in 2026-07-28"`)},
		{"7 no handler", request("prompts/list", ""), usual, 200, failure(`"code":-32601,"message":"method \"prompts/list\" is not served"`)},
		{"7 the server's", request("roots/list", ""), usual, 200, failure(`"code":-32601,"message":"method \"roots/list\" is not available at 2025-11-25: only the server sends it"`)},
		{"8 extension", request("acme/list", ""), usual, 200, failure(`"code":-32021,"message":"the client did not declare the capability extensions.com.acme/x","data":{"requiredCapabilities":{"extensions":{"com.acme/x":{}}}}`)},
		{"9 params", request("tools/call", `"name":7`), usual, 200, failure(`"code":-32602,"message":"invalid params: at /params/name: expected a string, found 7 (revision 2025-11-25)"`)},
		{"10 is not checked", request("tools/call", `"name":"t","arguments":{"region":"eu"}`), usual, 200, served},
		{"11 result", request("tools/call", `"name":"ask"`), usual, 200, failure(`"code":-32021,"message":"the client did not declare the capability elicitation","data":{"requiredCapabilities":{"elicitation":{}}}`)},
		{"unknown notification", notification("acme/hello", ""), usual, 202, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScript(t, gated(t), sessionAt(legacy))
			wantReply(t, s.serve(c.frame, c.header...), c.status, c.want)
		})
	}
}

func TestVersionEcho(t *testing.T) {
	some := []eras.Revision{eras.V20250618, oldest, modern}
	for _, c := range []struct{ asked, ofAll, ofSome eras.Revision }{
		{"2024-11-05", "2024-11-05", "2024-11-05"},
		{"2025-03-26", "2025-03-26", "2025-06-18"},
		{"2025-06-18", "2025-06-18", "2025-06-18"},
		{"2025-11-25", "2025-11-25", "2025-06-18"},
		{"2026-07-28", "2025-11-25", "2025-06-18"},
		{"2024-10-07", "2025-11-25", "2025-06-18"},
	} {
		for i, served := range [][]eras.Revision{nil, some} {
			s := newScript(t, newRouter(t, dispatch.Config{Revisions: served}, nil), dispatch.ConnOptions{})
			reply, want := s.serve(initialize(c.asked)), []eras.Revision{c.ofAll, c.ofSome}[i]
			wantReply(t, reply, 200, success(`"protocolVersion":"`+string(want)+`","capabilities":{},"serverInfo":{"name":"s","version":"1"}`))
			session, _ := s.conn.Session()
			wantEqual(t, reply.Initialized, true)
			wantEqual(t, session.Revision, want)
		}
	}
}

func TestOneEraOnly(t *testing.T) {
	modernOnly := newScript(t, newRouterOf(t, tables.Core().Era(eras.Modern), dispatch.Config{}, nil), dispatch.ConnOptions{})
	wantReply(t, modernOnly.serve(initialize(legacy)), 400, failure(`"code":-32022,"message":"protocol version \"2025-11-25\" is not served: use one of 2026-07-28","data":{"requested":"2025-11-25","supported":["2026-07-28"]}`))
	wantReply(t, modernOnly.serve(request("ping", "")), 400, failure(`"code":-32602,"message":"params._meta must have io.modelcontextprotocol/protocolVersion"`))

	legacyOnly := newScript(t, newRouter(t, dispatch.Config{Revisions: []eras.Revision{legacy}}, nil), dispatch.ConnOptions{})
	wantReply(t, legacyOnly.serve(request("server/discover", modernMeta)), 400, failure(`"code":-32600,"message":"protocol version \"2026-07-28\" is not served: use one of 2025-11-25","data":{"requested":"2026-07-28","supported":["2025-11-25"]}`))
}

func TestHandshakeOrder(t *testing.T) {
	s := newScript(t, gated(t), dispatch.ConnOptions{})
	call := request("tools/call", `"name":"t"`)
	wantReply(t, s.serve(call), 400, failure(`"code":-32602,"message":"send initialize first, or name the revision in _meta under io.modelcontextprotocol/protocolVersion"`))
	wantEqual(t, s.serve(request("initialize", `"protocolVersion":"2025-11-25"`)).Initialized, false)

	job := s.conn.Accept(t.Context(), dispatch.Inbound{Frame: []byte(initialize(legacy))})
	wantEqual(t, job.Done(), true)
	s.session = legacy
	wantReply(t, s.serve(call), 200, success(`"content":[]`))
	wantReply(t, s.serve(initialize(oldest)), 400, failure(`"code":-32600,"message":"the session is already initialized"`))
	wantReply(t, s.serve(request("tools/call", `"name":"t",`+modernMeta)), 200, success(`"resultType":"complete","content":[],`+signature))
}

func TestPingBeforeInitialize(t *testing.T) {
	s := newScript(t, gated(t), dispatch.ConnOptions{})
	s.session = legacy
	wantReply(t, s.serve(request("ping", "")), 200, success(""))
}

func TestKeptPing(t *testing.T) {
	table := must(tables.Core().With(tables.Keep(tables.Ping)))
	s := newScript(t, newRouterOf(t, table, dispatch.Config{}, nil), dispatch.ConnOptions{})
	s.table = table
	wantReply(t, s.serve(request("ping", modernMeta)), 200, success(`"resultType":"complete",`+signature))
}

func TestLegacyWithoutSessions(t *testing.T) {
	r := newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
		return says("%s %v", c.Revision(), c.ClientInfo() != nil), nil
	})
	first := newScript(t, r, dispatch.ConnOptions{})
	first.serve(initialize(oldest))
	session, _ := first.conn.Session()
	var restored dispatch.Session
	if err := json.Unmarshal([]byte(asJSON(session)), &restored); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		session *dispatch.Session
		header  []string
		want    string
	}{
		{nil, []string{"Accept", "*/*"}, "2025-03-26 false"},
		{nil, []string{headers.ProtocolVersion, "2025-06-18"}, "2025-06-18 false"},
		{&restored, []string{"Accept", "*/*"}, "2024-11-05 true"},
	} {
		s := newScript(t, r, dispatch.ConnOptions{Stateless: true, Session: c.session})
		s.session = eras.Revision(strings.Fields(c.want)[0])
		wantReply(t, s.serve(request("tools/call", `"name":"t"`), c.header...), 200, success(`"content":[{"type":"text","text":"`+c.want+`"}]`))
	}
}

func TestBatch(t *testing.T) {
	s := newScript(t, gated(t), sessionAt(eras.V20250326))
	note := notification("notifications/initialized", "")
	wantReply(t, s.serve("["+note+"]"), 202, "")
	wantReply(t, s.serve("["+request("ping", "")+","+note+"]"), 200, "["+success("")+"]")
	wantReply(t, s.serve(`[7,`+request("ping", "")+`]`), 200, `[{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"not a valid JSON-RPC message: at /0: expected an object, found 7"}},{"jsonrpc":"2.0","id":1,"result":{}}]`)
	wantReply(t, s.serve("["+initialize(oldest)+"]"), 400, `[{"jsonrpc":"2.0","id":1,"error":{"code":-32600,"message":"a batch may hold neither initialize nor a modern request"}}]`)
	wantReply(t, s.serve(`[]`), 400, `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"not a valid JSON-RPC message: at the top level: expected a batch of at least one message, found an empty array"}}`)
}
