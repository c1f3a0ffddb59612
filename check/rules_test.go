package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
)

func call(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":{%s}}`, id, method, params)
}

func notify(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/%s","params":{%s}}`, method, params)
}

func answer(id any, result string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"result":{%s}}`, id, result)
}

func failure(id any, code int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"error":{"code":%d,"message":"no"}}`, id, code)
}

// legacy puts a handshake, on lines 1 and 2, before some frames. If there are
// any, line 2 also has the notification that ends it.
func legacy(rev eras.Revision, frames ...string) []string {
	const info = `{"name":"a","version":"1"}`
	all := append([]string{
		call(0, "initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":{"roots":{},"sampling":{}},"clientInfo":%s`, rev, info)),
		answer(0, fmt.Sprintf(`"protocolVersion":%q,"capabilities":{"tools":{"listChanged":true}},"serverInfo":%s`, rev, info)),
	}, frames...)
	if len(frames) > 0 {
		all[1] += initialized
	}
	return all
}

func meta(capabilities string) string {
	return `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{` + capabilities + `}}`
}

var withTasks = meta(`"extensions":{"io.modelcontextprotocol/tasks":{}}`)

func taskIn(status string) string {
	return fmt.Sprintf(`"taskId":"t","status":%q,"createdAt":"x","lastUpdatedAt":"x","ttlMs":null`, status)
}

func on(subscription int) string {
	return fmt.Sprintf(`"_meta":{"io.modelcontextprotocol/subscriptionId":%d}`, subscription)
}

const (
	june, november = eras.V20250618, eras.V20251125

	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	complete    = `"resultType":"complete"`
	cached      = complete + `,"ttlMs":0,"cacheScope":"private"`
	sumTool     = `"tools":[{"name":"sum","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"n":{"type":"integer"}}}}]`
	callSum     = `"name":"sum"`
	askRoots    = `"resultType":"input_required","inputRequests":{"r":{"method":"roots/list"}}`
	task        = `"task":{"taskId":"t","status":"working","createdAt":"x","lastUpdatedAt":"x","ttl":null}`
	idPointer   = "/_meta/io.modelcontextprotocol~1subscriptionId"
)

// summary gives what a test pins of each finding.
func summary(t *testing.T, text string, opts check.Options) (found []string) {
	t.Helper()
	_, err := check.Read(strings.NewReader(text), opts, func(f check.Finding) {
		found = append(found, strings.TrimSpace(fmt.Sprintf("%d %s %s %s", f.Line, f.Severity, f.Rule, f.Pointer)))
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

type scenario struct {
	name         string
	frames, want []string
}

type list = []string

func scenarios() []scenario {
	return slices.Concat(frameScenarios(), sessionScenarios(), logScenarios(), httpScenarios())
}

func frameScenarios() []scenario {
	return append(skillScenarios(), []scenario{
		{"every fault of a frame", legacy(june, call(1, "tools/list", ""), answer(1, `"tools":[{"name":1,"inputSchema":{"type":"object"}},{"name":"b"}]`)),
			list{"4 error invalid /result/tools/0/name", "4 error invalid /result/tools/1/inputSchema"}},
		{"a broken request keeps its answer, and hides nothing", legacy(june, `{"jsonrpc":"2.0","id":1,"method":"ping",`, answer(1, ""), "oops", answer(2, "")),
			list{"3 error syntax", "5 error syntax", "6 error answer /id"}},
		{"a faulty envelope still pairs", legacy(june, `{"id":1,"method":"tools/list"}`, answer(1, "")),
			list{"3 error invalid /jsonrpc", "4 error invalid /result/tools"}},
		{"frames before the handshake", append(list{call(9, "ping", `"_meta":5`)}, legacy(june, answer(9, ""))...), list{"1 error invalid /params/_meta"}},
		{"one id on both sides, the older answered first", legacy(june, call(1, "tools/call", callSum), call(1, "roots/list", ""), answer(1, `"content":[]`), answer(1, `"roots":[]`)), nil},
		{"one id on both sides, with a ping", legacy(june, call(1, "tools/call", callSum), call(1, "ping", ""), answer(1, `"content":[]`), answer(1, "")), nil},
		{"one id on both sides, with an error", legacy(june, call(1, "tools/call", callSum), call(1, "roots/list", ""), failure(1, -32603), answer(1, `"roots":[]`), answer(1, "")),
			list{"7 error answer /id"}},
		{"one id twice on one side", legacy(june, call(1, "tools/list", ""), call(1, "tools/list", "")), list{"4 error duplicate-id /id"}},
		{"an id that changed type", legacy(june, call(1, "ping", ""), answer(`"1"`, "")), list{"4 error answer /id"}},
		{"an answer to a notification", legacy(june, notify("initialized", ""), failure("null", -32601), failure("null", -32700)), list{"4 error answer"}},
		{"a notification with an id", legacy(june, call(1, "notifications/initialized", ""), answer(1, "")), list{"3 error invalid /id", "4 error answer /result"}},
		{"a batch where there are some", legacy(eras.V20250326, "["+call(1, "ping", "")+","+call(2, "tools/call", "")+"]"), list{"3 error invalid /1/params/name"}},
		{"a batch where there are none", legacy(june, "["+call(1, "ping", "")+"]"), list{"3 error invalid"}},
		{"a removed method", list{call(1, "ping", meta("")), answer(1, complete)}, list{"1 error method /method", "2 warning answer /result"}},
		{"a later method", legacy(june, call(1, "tasks/list", "")), list{"3 error method /method"}},
		{"a vendor's method", legacy(june, call(1, "Tools/List", "")), list{"3 warning method /method", "3 warning case /method"}},
		{"a fall back to the handshake", append(list{call(7, "server/discover", meta("")), failure(7, -32601)}, legacy(june, call(1, "ping", ""))...), nil},
		{"a modern handshake", legacy(eras.V20260728), list{"2 error revision /result/protocolVersion"}},
		{"an unknown revision", legacy("2024-10-07"), list{"2 warning revision /result/protocolVersion"}},
		{"the server's side alone", list{legacy(june)[1], answer(1, `"tools":[{"name":"a"}]`)},
			list{"1 warning unpaired /id", "2 warning unpaired /id", "2 error invalid /result/tools/0/inputSchema"}},
		{"the server's side alone, with its own requests, twice", slices.Repeat(list{legacy(june)[1], call(1, "ping", ""), call(2, "roots/list", ""), answer(2, `"content":[]`), answer(1, `"content":5`)}, 2),
			list{"1 warning unpaired /id", "4 warning unpaired /id", "5 error invalid /result/content", "10 error invalid /result/content"}},
		{"the client's side alone, twice", slices.Repeat(list{legacy(june)[0], notify("initialized", ""), call(1, "tools/call", callSum), answer(1, `"roots":[{}]`), answer(0, ""), failure(5, -1)}, 2),
			list{"4 warning unpaired /id", "4 error invalid /result/roots/0/uri", "5 warning unpaired /id", "10 error invalid /result/roots/0/uri"}},
		{"a client that does not wait", list{legacy(june)[0], notify("initialized", ""), call(1, "tools/list", ""), legacy(june)[1], answer(1, ""), answer(2, "")},
			list{"2 warning handshake /method", "5 error invalid /result/tools", "6 error answer /id"}},
		{"two frames on a line of a log", list{"> " + strings.Join(legacy(june), " < ") + " > " + initialized, "> " + call(1, "tools/list", "") + ` {"id":7,"method":"x"} { took: 1 } < ` + answer(1, "")},
			list{"2 error invalid /result/tools"}},
		{"a handshake that settles lower", list{legacy(november)[0], strings.Replace(legacy(eras.V20241105)[1], `"name":"a"`, `"name":"a","title":"b"`, 1)},
			list{"2 warning other-revision /result/serverInfo/title"}},
		{"error codes", list{
			call(1, "tools/list", meta("")), failure(1, -32002), call(2, "tools/list", meta("")), failure(2, -32023),
			call(3, "tools/list", meta("")), failure(3, -32500), call(4, "tools/list", meta("")), failure(4, -32022)},
			list{"2 error error-code /error/code", "4 error error-code /error/code", "6 warning error-code /error/code", "8 error invalid /error/data"}},
		{"an undeclared capability", legacy(june, call(1, "prompts/list", "")), list{"3 error capability /method"}},
		{"an undeclared capability, when advised against", legacy(eras.V20241105, call(1, "prompts/list", "")), list{"3 warning capability /method"}},
		{"undeclared tools in sampling", legacy(november, call(1, "sampling/createMessage", `"messages":[],"maxTokens":1,"tools":[],"includeContext":"thisServer"`)),
			list{"3 error capability /params/tools", "3 warning deprecated /params/includeContext"}},
		{"an undeclared input request", list{call(1, "tools/call", callSum+","+meta("")), answer(1, askRoots)},
			list{"2 error capability /result/inputRequests/r/method", "2 warning deprecated /result/inputRequests/r/method"}},
		{"an input response", list{call(1, "tools/call", callSum+","+meta(`"roots":{}`)), answer(1, askRoots), call(2, "tools/call", callSum+`,"inputResponses":{"r":{"roots":5},"x":{}},`+meta(""))},
			list{"2 warning deprecated /result/inputRequests/r/method", "3 error invalid /params/inputResponses/r/roots"}},
		{"an extension's task", list{call(1, "tools/call", callSum+","+withTasks), answer(1, `"resultType":"task",`+taskIn("working")),
			call(2, "tasks/get", `"taskId":"t",`+withTasks), answer(2, complete+","+taskIn("completed")+`,"result":{"content":[]}`)}, nil},
		{"a task for a client without the extension", list{call(1, "tools/call", callSum+","+meta("")), answer(1, `"resultType":"task",`+taskIn("working")),
			call(2, "tasks/cancel", `"taskId":"t",`+meta("")), failure(2, -32602)}, list{"2 error capability /result", "3 error capability /method"}},
		{"a task without its outcome", list{call(1, "tasks/get", `"taskId":"t",`+withTasks), answer(1, complete+","+taskIn("failed")),
			call(2, "tasks/get", `"taskId":"t",`+withTasks), answer(2, complete+","+taskIn("completed")+`,"result":{"content":5}`)},
			list{"2 error invalid /result/error", "4 error invalid /result/result/content"}},
		{"notifications of tasks", list{call(1, "subscriptions/listen", `"notifications":{"taskIds":["t"]},`+withTasks),
			notify("subscriptions/acknowledged", `"notifications":{"taskIds":["t"]},`+on(1)), notify("tasks", taskIn("working")+","+on(1)),
			notify("tasks", strings.Replace(taskIn("working"), `"t"`, `"u"`, 1)+","+on(1)), notify("tasks", taskIn("working"))},
			list{"4 error subscription /params/taskId", "5 error subscription /params" + idPointer}},
		{"a task's result", legacy(november, call(1, "tools/call", callSum+`,"task":{}`), answer(1, task), call(2, "tasks/result", `"taskId":"t"`), answer(2, `"content":5`)),
			list{"4 error capability /result", "5 error capability /method", "6 error invalid /result/content"}},
		{"subscriptions", list{
			call(1, "subscriptions/listen", `"notifications":{"toolsListChanged":true},`+meta("")), notify("tools/list_changed", on(1)),
			notify("subscriptions/acknowledged", `"notifications":{},`+on(1)), notify("tools/list_changed", on(1)),
			notify("tools/list_changed", ""), notify("tools/list_changed", on(2)), notify("prompts/list_changed", on(1)), answer(1, complete+","+on(2))},
			list{"2 error subscription /method", "5 error subscription /params" + idPointer, "6 error subscription /params" + idPointer,
				"7 error subscription /method", "8 error subscription /result" + idPointer}},
		{"progress", legacy(june, call(1, "tools/call", callSum+`,"_meta":{"progressToken":"p"}`), notify("progress", `"progressToken":"p","progress":0`),
			notify("progress", `"progressToken":"p","progress":0`), answer(1, `"content":[]`), notify("progress", `"progressToken":"p","progress":1`)),
			list{"5 error progress /params/progress", "7 error progress /params/progressToken"}},
		{"cancellation", legacy(november, call(1, "tools/list", ""), notify("cancelled", `"requestId":1`), answer(1, `"tools":[]`), notify("cancelled", "")),
			list{"6 error cancellation /params/requestId"}},
		{"unasked logs", list{call(1, "tools/list", meta("")), notify("message", `"level":"info","data":1`)}, list{"2 warning deprecated /method", "2 error log-level /method"}},
		{"a root on the web", legacy(june, call(1, "roots/list", ""), answer(1, `"roots":[{"uri":"https://example.com"}]`)), list{"4 error root-uri /result/roots/0/uri"}},
		{"tool definitions", list{call(1, "tools/list", meta("")), answer(1, cached+`,"tools":[{"name":"a b","inputSchema":{"type":"object","properties":{"n":{"type":"number","x-mcp-header":"N"}}}},`+
			`{"name":"c","inputSchema":{"type":"object","minProperties":"1"}}]`)},
			list{"2 warning tool-name /result/tools/0/name", "2 error tool-header /result/tools/0/inputSchema/properties/n/x-mcp-header", "2 warning tool-schema /result/tools/1/inputSchema/minProperties"}},
		{"structured content", legacy(june, call(1, "tools/list", ""), answer(1, sumTool),
			call(2, "tools/call", callSum), answer(2, `"content":[],"structuredContent":{"n":"1"}`), call(3, "tools/call", callSum), answer(3, `"content":[]`),
			call(4, "tools/call", callSum), answer(4, `"content":[],"isError":true`), notify("tools/list_changed", ""), call(5, "tools/call", callSum), answer(5, `"content":[]`)),
			list{"6 warning structured-text /result/content", "6 error output-schema /result/structuredContent/n", "8 error output-schema /result/structuredContent"}},
		{"one cause, one warning", legacy(june, call(1, "tools/list", ""), answer(1, cached+`,"tools":[]`), call(2, "tools/list", ""), answer(2, cached+`,"tools":[]`)),
			list{"4 warning other-revision /result/resultType"}},
		{"case", legacy(june, call(1, "tools/call", callSum+`,"Title":1,"arguments":{"Name":1}`), answer(1, `"content":[],"is_error":true`), `{"jsonrpc":"2.0","ID":2,"method":"ping"}`),
			list{"4 warning case /result/is_error", "5 warning case /ID", "5 error invalid /id"}},
		{"base64", legacy(november, call(1, "sampling/createMessage", `"maxTokens":1,"messages":[{"role":"user","content":{"type":"image","mimeType":"a/b","data":"data:,"}}]`),
			answer(1, `"role":"user","model":"m","content":{"type":"image","mimeType":"a/b","data":"AAAA"}`)),
			list{"3 warning base64 /params/messages/0/content/data"}},
	}...)
}

func TestRules(t *testing.T) {
	for _, s := range scenarios() {
		t.Run(s.name, func(t *testing.T) {
			got := summary(t, strings.Join(s.frames, "\n"), check.Options{})
			if !strings.Contains(s.name, "unanswered") { // the others end where they have made their point
				got = slices.DeleteFunc(got, func(f string) bool { return strings.Contains(f, "unanswered") })
			}
			if diff := cmp.Diff(s.want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestRulesAreListedAndTested(t *testing.T) {
	var tested []string
	for _, s := range scenarios() {
		for _, want := range s.want {
			tested = append(tested, strings.Join(strings.Fields(want)[1:3], " "))
		}
	}
	for _, d := range check.Rules() {
		before := len(tested)
		tested = slices.DeleteFunc(tested, func(kind string) bool {
			return d.Error != "" && kind == "error "+string(d.Rule) || d.Warning != "" && kind == "warning "+string(d.Rule)
		})
		if len(tested) == before {
			t.Errorf("no scenario breaks the rule %s", d.Rule)
		}
	}
	if len(tested) > 0 {
		t.Errorf("Rules does not describe %q", tested)
	}
}
