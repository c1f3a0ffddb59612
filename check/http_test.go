package check_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/tables"
)

type header = map[string]string

// An exchange is a sound one, but for what is set. An empty header is left out.
type exchange struct {
	method, body  string
	header, reply header
	status        int
	answer        string
}

func (x exchange) complete() exchange {
	merge := func(usual, own header) header {
		maps.Copy(usual, own)
		maps.DeleteFunc(usual, func(_, value string) bool { return value == "" })
		return usual
	}
	x.method, x.status = cmp.Or(x.method, "POST"), cmp.Or(x.status, 200)
	x.header = merge(header{"Accept": "application/json, text/event-stream", "Authorization": "Bearer s3cret"}, x.header)
	x.reply = merge(header{"Content-Type": "application/json", "Set-Cookie": "s3cret"}, x.reply)
	return x
}

func multi(h header) map[string][]string {
	all := map[string][]string{}
	for name, value := range h {
		all[name] = []string{value}
	}
	return all
}

// recorded returns two lines for each exchange.
func recorded(exchanges ...exchange) (lines []string) {
	for i, x := range exchanges {
		x = x.complete()
		lines = append(lines,
			recordLine(check.Record{Sender: tables.Client, Exchange: i + 1, Method: x.method, Header: multi(x.header), Data: []byte(x.body)}),
			recordLine(check.Record{Sender: tables.Server, Exchange: i + 1, Status: x.status, Header: multi(x.reply), Data: []byte(x.answer), End: true}))
	}
	return lines
}

func recordLine(r check.Record) string {
	line, err := r.AppendLine(nil)
	if err != nil {
		panic(err)
	}
	return strings.TrimSuffix(string(line), "\n")
}

func inSession(id string, x exchange) exchange {
	own := x.header
	x.header = header{"mcp-session-id": id, "MCP-Protocol-Version": string(june)}
	maps.Copy(x.header, own)
	return x
}

// session puts a handshake, on lines 1 to 4, before some exchanges.
func session(id string, rest ...exchange) []exchange {
	all := []exchange{{body: legacy(june)[0], reply: header{"Mcp-Session-Id": id}, answer: legacy(june)[1]}, inSession(id, exchange{body: initialized, status: 202})}
	for _, x := range rest {
		all = append(all, inSession(id, x))
	}
	return all
}

func httpScenarios() []scenario {
	ping := func(id int, h header) exchange {
		return exchange{body: call(id, "ping", ""), header: h, answer: answer(id, "")}
	}
	inOne := func(rest ...exchange) []string { return recorded(session("s", rest...)...) }
	modern := func(method, params string, h header, status int, response string) exchange {
		usual := header{"Mcp-Protocol-Version": "2026-07-28", "Mcp-Method": method}
		maps.Copy(usual, h)
		return exchange{body: call(1, method, params+meta("")), header: usual, status: status, answer: response}
	}
	const mirrored = `,"tools":[{"name":"sum","inputSchema":{"type":"object","properties":{"n":{"type":"integer","x-mcp-header":"N"}}}}]`
	listed, summed := modern("tools/list", "", nil, 200, answer(1, cached+mirrored)), answer(1, complete+`,"content":[]`)
	interleave := func(a, b []exchange) (all []exchange) {
		for i := range a {
			all = append(all, a[i], b[i])
		}
		return all
	}
	listTools := exchange{body: call(1, "tools/list", ""), answer: answer(1, `"tools":[]`)}
	note := notify("roots/list_changed", "")
	stdio := func(sender tables.Sender, data string) string {
		return recordLine(check.Record{Sender: sender, Data: []byte(data)})
	}
	return []scenario{
		{"a sound session, with nothing unanswered", inOne(exchange{method: "GET", status: 405, answer: "no"}, ping(1, nil), exchange{method: "DELETE", status: 204}, exchange{body: call(2, "ping", ""), status: 404, answer: "gone"}), nil},
		{"two sessions", recorded(interleave(session("a", listTools), session("b", listTools))...), nil},
		{"two clients without sessions", recorded(interleave(session("", listTools), session("", listTools))...), nil},
		{"a client's headers", inOne(ping(1, header{"Accept": "*/*"}), ping(2, header{"mcp-session-id": ""}), ping(3, header{"MCP-Protocol-Version": ""}), ping(4, header{"MCP-Protocol-Version": "2025-03-26"})),
			list{"5 error http", "7 error http", "9 error http", "11 warning http"}},
		{"a notification's status", inOne(exchange{body: notify("cancelled", `"requestId":9`), status: 204}, exchange{body: notify("cancelled", `"requestId":9`), status: 202, reply: header{"Content-Length": "2"}}),
			list{"6 error http", "8 error http"}},
		{"a request's status, and not unanswered too", inOne(exchange{body: call(1, "ping", ""), status: 202}, exchange{body: call(2, "ping", ""), reply: header{"Content-Type": "text/plain"}, answer: answer(2, "")}),
			list{"6 error http", "8 error http"}},
		{"GET", inOne(exchange{method: "GET"}, exchange{method: "GET", status: 400}, exchange{method: "GET", status: 404}, ping(1, nil)), list{"6 error http", "8 error http", "10 error http"}},
		{"GET in a session that has expired", inOne(exchange{method: "GET", status: 404}), nil},
		{"401", inOne(exchange{body: call(1, "ping", ""), status: 401, reply: header{"WWW-Authenticate": "Bearer"}}, exchange{body: note, status: 401, answer: `{"error":"who?"}`})[:8],
			list{"7 error capability /method", "8 error http"}},
		{"a deleted session", inOne(exchange{method: "DELETE"}, exchange{body: call(1, "ping", ""), status: 400}, ping(2, nil)), list{"8 error http", "10 warning http"}},
		{"a session id with a space", recorded(session("a b")...), list{"2 error http"}},
		{"sound modern requests", recorded(listed, modern("tools/call", callSum+`,"arguments":{"n":1},`, header{"Mcp-Name": "sum", "Mcp-Param-N": "1"}, 200, summed), modern("prompts/list", "", nil, 404, failure(1, -32601))), nil},
		{"modern headers", recorded(listed, modern("tools/call", callSum+`,"arguments":{"n":1},`, header{"Mcp-Name": "other"}, 200, summed), modern("tools/list", "", header{"Mcp-Method": ""}, 400, failure(1, -32020))),
			list{"3 error http", "3 error http", "4 error http", "5 error http"}},
		{"modern statuses", recorded(listed, modern("prompts/list", "", nil, 200, failure(1, -32601)), modern("tools/list", "", nil, 200, failure(1, -32020))), list{"4 error http", "6 error http"}},
		{"a legacy server's status for discovery", recorded(append([]exchange{modern("server/discover", "", nil, 200, failure(1, -32601))}, session("s")...)...), nil},
		{"records of stdio, unanswered", list{stdio(tables.Client, legacy(june)[0]), stdio(tables.Server, "ready \xff"), stdio(tables.Server, `{"level":1}`), recordLine(check.Record{Sender: tables.Server, End: true}), stdio(tables.Server, "[")},
			list{"2 error syntax", "3 error invalid /jsonrpc", "1 warning unanswered /id", "5 error syntax"}},
		{"dropped records leave nothing unanswered", append(inOne(), recordLine(check.Record{Dropped: 3}), stdio(tables.Client, legacy(june)[0]), stdio(tables.Server, answer(7, ""))), list{"5 warning truncated"}},
	}
}

func TestRecordsKeepNoCredentials(t *testing.T) {
	if text := strings.Join(recorded(session("s3cret")...), "\n"); strings.Contains(text, "s3cret") || !strings.Contains(text, "Mcp-Session-Id") {
		t.Error(text)
	}
}

func TestRecordVersions(t *testing.T) {
	// Files of version 1 must always open.
	const stored = `{"format":"mcpwire","version":1,"time":"2026-12-25T10:00:00Z","connection":"a","sender":"server","frame":{"jsonrpc":"2.0","id":1,"method":"tools/list"}}`
	if got := summary(t, stored, check.Options{Revision: june}); !slices.Equal(got, list{"1 error method /method"}) {
		t.Errorf("got %q", got)
	}
	_, err := check.Read(strings.NewReader(`{"format":"mcpwire","version":2,"sender":7}`), check.Options{}, func(f check.Finding) { t.Error(f) })
	if err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func TestHTTPCaptures(t *testing.T) {
	lines := func(marker string, h header) (text string) {
		for _, name := range slices.Sorted(maps.Keys(h)) {
			text += marker + name + ": " + h[name] + "\r\n"
		}
		return text + marker + "\r\n"
	}
	pairs := func(h header) string {
		var all []string
		for name, value := range h {
			all = append(all, fmt.Sprintf(`{"name":%q,"value":%q}`, name, value))
		}
		return "[" + strings.Join(all, ",") + "]"
	}
	curl := func(x exchange) string {
		return "*   Trying 127.0.0.1:80...\n> " + x.method + " /mcp HTTP/1.1\r\n" + lines("> ", x.header) + "} [9 bytes data]\n" +
			fmt.Sprintf("< HTTP/1.1 %d OK\r\n", x.status) + lines("< ", x.reply) + "{ [9 bytes data]\n" + x.answer + "* Connection #0 left intact\n"
	}
	har := func(x exchange) string {
		return fmt.Sprintf(`{"log":{"entries":[{"request":{"method":%q,"url":"http://h/mcp","headers":%s,"postData":{"text":%s}},"response":{"status":%d,"headers":%s,"content":{"encoding":"base64","text":%q}}}]}}`+"\n",
			x.method, pairs(x.header), quote(x.body), x.status, pairs(x.reply), base64.StdEncoding.EncodeToString([]byte(x.answer)))
	}
	for name, form := range map[string]func(exchange) string{
		"curl -v":            curl,
		"curl with commands": func(x exchange) string { return "$ curl -v http://h/mcp -d '" + x.body + "'\n" + curl(x) },
		"curl --trace-time": func(x exchange) string {
			return regexp.MustCompile(`(?m)^[*<>{}] `).ReplaceAllString(curl(x), "09:15:01.000123 $0")
		},
		"HAR": har,
		"HAR with the page's script": func(x exchange) string {
			return har(exchange{method: "GET", status: 200, answer: `send({"jsonrpc":"2.0","id":n++,"method":m})`}) + har(x)
		},
		"a dump": func(x exchange) string {
			return x.method + " /mcp HTTP/1.1\r\n" + lines("", x.header) + x.body + fmt.Sprintf("\nHTTP/1.1 %d OK\r\n", x.status) + lines("", x.reply) + x.answer + "\n"
		},
	} {
		text := ""
		for _, x := range session("s",
			exchange{method: "GET", status: 400},
			exchange{body: call(1, "tools/list", ""), reply: header{"Content-Type": "text/event-stream"}, answer: "event: message\ndata: " + answer(1, `"tools":[{"name":"a"}]`) + "\n\n"},
			exchange{body: call(2, "ping", ""), header: header{"Accept": "*/*"}, answer: answer(2, "")},
		) {
			text += form(x.complete())
		}
		var got []string
		_, err := check.Read(strings.NewReader(text), check.Options{}, func(f check.Finding) { got = append(got, fmt.Sprintf("%s %.18s", f.Pointer, f.Message)) })
		if want := (list{" GET got status 400", "/result/tools/0/inputSchema is required but mi", " the header Accept "}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v in\n%s", name, got, err, text)
		}
	}
}
