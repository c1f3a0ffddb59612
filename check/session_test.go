package check_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

func sessionScenarios() []scenario {
	offer, agree := legacy(june)[0], legacy(june)[1]
	listTools, noTools := call(1, "tools/list", ""), answer(1, `"tools":[]`)
	modernCall := func(id int, rest string) string { return call(id, "tools/call", callSum+rest+","+meta("")) }
	needs := func(id int, rest string) string { return answer(id, `"resultType":"input_required"`+rest) }
	page := func(id int, scope, rest string) string {
		return answer(id, complete+`,"ttlMs":0,"tools":[],"cacheScope":"`+scope+`"`+rest)
	}
	const (
		withToken = callSum + `,"_meta":{"progressToken":"p"}`
		needsN    = `"tools":[{"name":"sum","inputSchema":{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]}}]`
	)
	refusal := func(code int, rest string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"error":{"code":%d,%s}}`, code, rest)
	}
	return []scenario{
		{"an unanswered initialize, and a restart", append(list{offer}, legacy(june, listTools, noTools)...), list{"1 warning unanswered /id"}},
		{"unanswered requests", legacy(june, listTools, call(2, "ping", ""), call(3, "ping", ""), call(4, "tools/list", ""), notify("cancelled", `"requestId":4`), answer(2, "")),
			list{"3 warning unanswered /id", "5 warning unanswered /id"}},
		{"what may go unanswered", list{call(1, "tools/list", meta("")), page(1, "public", ""), call(2, "subscriptions/listen", `"notifications":{},`+meta(""))}, nil},
		{"an unanswered discovery, then the handshake", append(list{call(0, "server/discover", meta(""))}, legacy(june, listTools, noTools)...), nil},
		{"unanswered, but for an error without an id", legacy(june, listTools, failure("null", -32700)), nil},
		{"unanswered on the client's side alone", list{offer, initialized, listTools}, nil},
		{"an unanswered subscription, and a restart", slices.Repeat(list{call(1, "server/discover", meta("")),
			answer(1, cached+`,"supportedVersions":["2026-07-28"],"capabilities":{}`), call(2, "subscriptions/listen", `"notifications":{},`+meta(""))}, 2), nil},

		{"no initialized", list{offer, agree, call(2, "ping", ""), listTools, noTools, call(3, "tools/list", "")}, list{"4 warning handshake /method"}},
		{"the server does not wait", list{offer, agree, call(1, "roots/list", ""), initialized}, list{"3 warning handshake /method"}},
		{"a request before the answer", list{offer, listTools, agree, initialized, noTools}, list{"2 warning handshake /method"}},
		{"a request before initialize", append(list{listTools, failure(1, -32600)}, legacy(june)...), list{"1 warning handshake /method"}},
		{"the end of an earlier session", append(list{call(7, "tools/list", ""), answer(7, `"tools":[]`)}, legacy(june)...), nil},
		{"initialized before initialize", list{initialized, offer, agree}, list{"1 warning handshake /method"}},
		{"a recording that starts at the end of a handshake", list{initialized, call(2, "tools/list", ""), answer(2, `"tools":[]`), offer, agree}, nil},
		{"a request after a refusal", list{offer, failure(0, -32603), listTools}, list{"3 warning handshake /method"}},
		{"a refused version", list{offer, refusal(-32602, `"message":"Unsupported protocol version"`)}, list{"2 warning handshake /error"}},
		{"a modern server has no version to offer", list{offer, refusal(-32602, `"message":"Unsupported protocol version","data":{"supported":["2026-07-28"]}`)}, nil},
		{"a legacy server's answer to discovery", list{call(0, "server/discover", meta("")), failure(0, -32002), offer, agree}, nil},
		{"a cancelled initialize, unanswered", list{offer, notify("cancelled", `"requestId":0`)}, list{"2 error cancellation /params/requestId", "1 warning unanswered /id"}},

		{"an id used again", legacy(june, listTools, noTools, listTools, noTools, call(`"a"`, "tools/list", ""), answer(`"a"`, `"tools":[]`), call(`"a"`, "tools/list", ""), call(65, "tools/list", ""), call(1, "roots/list", "")),
			list{"5 error duplicate-id /id", "9 error duplicate-id /id"}},
		{"a modern id used again", slices.Repeat(list{call(1, "tools/list", meta("")), page(1, "public", "")}, 2), nil},
		{"a token used twice", legacy(june, call(1, "tools/call", withToken), answer(1, `"content":[]`), call(2, "tools/call", withToken), call(3, "tools/call", withToken)),
			list{"6 error progress /params/_meta/progressToken"}},

		{"arguments", legacy(eras.V20241105, listTools, answer(1, needsN), call(2, "tools/call", callSum+`,"arguments":{"n":1}`), call(3, "tools/call", callSum+`,"arguments":{"n":"1"}`), call(4, "tools/call", callSum)),
			list{"6 warning input-schema /params/arguments/n", "7 warning input-schema /params/arguments/n"}},
		{"structured content with and without text", legacy(june, call(1, "tools/call", callSum), answer(1, `"content":[{"type":"text","text":"{}"}],"structuredContent":{}`),
			call(2, "tools/call", callSum), answer(2, `"content":[],"structuredContent":{}`), call(3, "tools/call", callSum), answer(3, `"content":[],"structuredContent":{}`)),
			list{"6 warning structured-text /result/content"}},

		{"sound retries", list{modernCall(1, ""), modernCall(2, ""), needs(1, `,"requestState":"a"`), needs(2, `,"requestState":"b"`),
			modernCall(3, `,"requestState":"\u0061"`), modernCall(4, `,"requestState":"a"`), modernCall(5, ""), modernCall(6, `,"requestState":"b"`)}, nil},
		{"faulty retries", list{modernCall(1, ""), needs(1, `,"requestState":"a"`), modernCall(2, `,"requestState":"A"`), modernCall(3, `,"inputResponses":{}`), modernCall(1, `,"requestState":"a"`)},
			list{"3 error retry /params/requestState", "4 error retry /params/requestState", "5 error retry /id"}},
		{"pages", list{call(1, "tools/list", meta("")), page(1, "private", `,"nextCursor":"2"`), call(2, "tools/list", `"cursor":"2",`+meta("")), page(2, "private", `,"nextCursor":"3"`),
			call(3, "tools/list", `"cursor":"3",`+meta("")), page(3, "public", ""), call(4, "tools/list", meta("")), page(4, "public", "")},
			list{"6 error cache-scope /result/cacheScope"}},
	}
}

func TestMemoryIsBoundedWhenRequestsNeverClose(t *testing.T) {
	testenv.SkipUnlessFull(t)
	var found []check.Finding
	c, err := check.New(check.Options{Revision: june}, func(f check.Finding) { found = append(found, f) })
	if err != nil {
		t.Fatal(err)
	}
	add := func(frame string) {
		if err := c.Add(check.Frame{Data: []byte(frame)}); err != nil {
			t.Fatal(err)
		}
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, id := heap(), 0
	for _, load := range []struct{ requests, size int }{{50_000, 0}, {90, 1 << 20}} {
		for params := `"uri":"a:` + strings.Repeat("x", load.size) + `"`; load.requests > 0; load.requests-- {
			id++
			add(call(id, "resources/read", params))
		}
		if grown := heap() - before; grown > int64(24<<20+load.size*48) {
			t.Errorf("requests of %d bytes hold %d MiB", load.size, grown>>20)
		}
	}
	if add(answer(1, `"contents":[]`)); len(found) > 0 {
		t.Errorf("the answer to a forgotten request is blamed: %v", found)
	}
}

func TestASchemaThatRunsOutOfTimeIsNotRunAgain(t *testing.T) {
	testenv.SkipUnlessFull(t)
	t.Parallel()
	const slow = `"tools":[{"name":"sum","inputSchema":{"type":"object","properties":{"a":{"pattern":"^(?=a)(a+)+$"}}}}]`
	frames := legacy(june, call(1, "tools/list", ""), answer(1, slow))
	for id := 2; id < 5; id++ {
		frames = append(frames, call(id, "tools/call", `"name":"sum","arguments":{"a":"`+strings.Repeat("a", 60)+`!"}`), answer(id, `"content":[]`))
	}
	var got []string
	_, err := check.Read(strings.NewReader(strings.Join(frames, "\n")), check.Options{}, func(f check.Finding) {
		if f.Rule == check.RuleInputSchema {
			got = append(got, f.Message)
		}
	})
	if err != nil || len(got) != 1 || !strings.Contains(got[0], "nor will later values be") {
		t.Errorf("got %q, %v", got, err)
	}
}
