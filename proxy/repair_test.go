package proxy

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/schema/validate"
)

func strict(c *Config) { c.Strict = true }

func request(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
}

func resultOf(reply string) string { return string(rawjson.Find([]byte(reply), "result")) }

func TestAServersFaultsAreMendedOrRefused(t *testing.T) {
	for response, want := range map[string]string{
		`"id":%s,"result":{"structuredContent":{"jars":4}}`:                    `{"content":[{"type":"text","text":"{\"jars\":4}"}],"structuredContent":{"jars":4}}`,
		`"id":%s,"result":{"content":null,"isError":null}`:                     `{"content":[]}`,
		`"id":%s,"result":{"content":[],"_meta":[ ]}`:                          `{"content":[],"_meta":{}}`,
		`"id":%s,"result":{"content":[]},"error":null`:                         `{"content":[]}`,
		`"id":"%s","result":{"content":[]}`:                                    `{"content":[]}`,
		`"id":%s,"result":{"content":[{"type":"text","text":"a","_meta":[]}]}`: `{"content":[{"type":"text","text":"a","_meta":{}}]}`,
		`"id":%s,"result":{"content":[],"structuredContent":[1]}`:              `{"content":[{"type":"text","text":"[1]"}]}`,
	} {
		handle := func(req scriptedRequest) { req.send(response, req.id) }
		call := request("tools/call", `{"name":"t"}`)
		r := newScriptedRig(t, handle)
		equal(t, resultOf(r.converse(initialize, call)), want)
		reported := strings.Count(r.log.String(), "msg=repaired")
		r.converse(initialize, call, call)
		if again := strings.Count(r.log.String(), "msg=repaired"); reported == 0 || again != reported {
			t.Errorf("%s: %d repairs were reported, and then %d", response, reported, again)
		}
		if !strings.Contains(response, `"%s"`) { // which answers no request, until that times out
			contains(t, newScriptedRig(t, handle, strict).converse(initialize, call), `"error":{"code":-32603`)
		}
	}
}

func TestAClientsFaultsAreMendedOrRefused(t *testing.T) {
	echo := func(req scriptedRequest) {
		req.reply(fmt.Sprintf(`{"content":[],"tools":[],"arguments":"%s"}`, rawjson.Find(req.params, "arguments")))
	}
	for want, frames := range map[string][]string{
		`"content":[],"tools":[],"arguments":""`: {initialize, request("tools/call", `{"name":"t","arguments":null}`)},
		`"arguments":"{}"`:                       {initialize, request("tools/call", `{"name":"t","arguments":[]}`)},
		`"tools":[]`:                             {initialize, request("tools/list", `null`)},
		`"content":[]`:                           {initialize, request("acme/list", `null`)},
		`"arguments":""`:                         {modernRequest("tools/call", `"name":"t","arguments":null,`)},
		`"script"`:                               {strings.Replace(initialize, `"capabilities":{}`, `"capabilities":[]`, 1)},
	} {
		r := newScriptedRig(t, echo)
		contains(t, resultOf(r.converse(frames...)), want)
		equal(t, strings.Count(r.log.String(), "msg=repaired peer=client"), 1)
		contains(t, newScriptedRig(t, echo, strict).converse(frames...), `"error":{"code":-3260`)
	}
	contains(t, newScriptedRig(t, echo).converse(initialize, request("tools/call", `{"name":null}`)), "found null")
}

func TestOneBadToolNeverCostsTheList(t *testing.T) {
	const good = `{"name":"good","inputSchema":{"type":"object","required":[],"default":{"properties":[]}}}`
	for tool, mended := range map[string]string{
		`{"name":"odd","inputSchema":{"type":"object","properties":[]}}`:                      `{"type":"object","properties":{}}`,
		`{"name":"odd","inputSchema":{"type":"object","properties":{"a":{"properties":[]}}}}`: `{"type":"object","properties":{"a":{"properties":{}}}}`,
		`{"name":"odd","inputSchema":{"anyOf":[{"type":"object"}]}}`:                          `{"anyOf":[{"type":"object"}],"type":"object"}`,
		`{"name":"odd","inputSchema":{"type":"object"},"description":null}`:                   `{"type":"object"}`,
		`{"name":"odd"}`: `{"type":"object"}`,
		`{"name":"odd","inputSchema":{"type":"string"}}`:                 ``,
		`{"name":"odd","inputSchema":{"type":"object"},"description":7}`: ``,
	} {
		handle := func(req scriptedRequest) { req.reply(`{"tools":[` + tool + `,` + good + `],"nextCursor":"more"}`) }
		r := newScriptedRig(t, handle)
		want := good
		if mended != "" {
			want = `{"name":"odd","inputSchema":` + mended + `},` + good
		}
		equal(t, resultOf(r.converse(initialize, listTools, listTools)), `{"tools":[`+want+`],"nextCursor":"more"}`)
		equal(t, strings.Count(r.log.String(), `"left out" method=tools/list name=odd`) == 1, mended == "")

		r = newScriptedRig(t, handle, strict)
		equal(t, resultOf(r.converse(initialize, listTools)), `{"tools":[`+good+`],"nextCursor":"more"}`)
		contains(t, r.log.String(), `"left out" method=tools/list name=odd`)
	}
}

func TestOneBadResourceNeverCostsTheList(t *testing.T) {
	r := newScriptedRig(t, func(req scriptedRequest) { req.reply(`{"resources":[{"uri":"x:a"},7,{"name":"b","uri":"x:b"}]}`) })
	equal(t, resultOf(r.converse(initialize, request("resources/list", `{}`))), `{"resources":[{"name":"b","uri":"x:b"}]}`)
	contains(t, r.log.String(), `name="number 2"`)
}

func TestSchemasAreChecked(t *testing.T) {
	var maximum, calls atomic.Int32
	maximum.Store(5)
	r := newScriptedRig(t, func(req scriptedRequest) {
		if req.method == "tools/list" {
			req.reply(fmt.Sprintf(`{"tools":[{"name":"t","inputSchema":{"type":"object","properties":{"n":{"maximum":%d}}},`+
				`"outputSchema":{"type":"object","required":["n"]}}]}`, maximum.Load()))
			return
		}
		calls.Add(1)
		req.reply(fmt.Sprintf(`{"content":[],"structuredContent":%s}`, rawjson.Find(req.params, "arguments")))
	}, func(c *Config) { c.CheckSchemas = validate.Checker })
	u := r.newUser(modern, overHTTP)
	call := func(arguments string) string { return fmt.Sprint(u.call(t.Context(), "t", arguments)) }
	contains(t, call(`{"n":9}`), "do not fit the tool's inputSchema: /n must be at most 5")
	equal(t, calls.Load(), 0)
	equal(t, call(`{"n":1}`), `{"n":1}<nil>`)
	contains(t, call(`{}`), "does not fit its outputSchema")
	maximum.Store(10) // with no notification
	equal(t, call(`{"n":9}`), `{"n":9}<nil>`)
}
