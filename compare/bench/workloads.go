package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"
)

const revision = eras.V20260728

// A workload is one whole frame.
type workload struct {
	name, what string
	shape      shape
	frame      []byte
}

type shape int

const (
	callRequest shape = iota
	callResult
	listResult
)

func (s shape) method() string {
	if s == listResult {
		return tables.MethodListTools
	}
	return tables.MethodCallTool
}

func workloads() []workload {
	return []workload{
		{"a", "tools/call request", callRequest, request(tagsFirst)},
		{"b", "tool result", callResult, toolResult(`{"type":"text","text":"It is 21 degrees and clear in Lisbon, with a light wind from the north."}`,
			`,"structuredContent":{"celsius":21.5,"sky":"clear","wind":{"from":"north","kph":9},"station":"LIS-04"},"isError":false`)},
		{"c", "tools/list, 224 tools", listResult, toolList(224, tagsFirst)},
		{"d", "base64 image", callResult, image(1 << 20)},
		{"e", "escaped, non-ASCII text", callResult, text(70_000)},
		{"a'", "a, with id and method last", callRequest, request(tagsLast)},
		{"c'", "c, with id and tags last", listResult, toolList(224, tagsLast)},
	}
}

// An order joins an object's identifying members and its other ones.
type order func(tags, rest string) string

func tagsFirst(tags, rest string) string { return "{" + tags + "," + rest + "}" }
func tagsLast(tags, rest string) string  { return "{" + rest + "," + tags + "}" }

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
	`"io.modelcontextprotocol/clientInfo":{"name":"trip-planner","version":"3.2.0"},` +
	`"io.modelcontextprotocol/clientCapabilities":{"elicitation":{"form":{}}},"progressToken":"p-41"}`

func request(o order) []byte {
	return []byte(o(`"jsonrpc":"2.0","id":41,"method":"tools/call"`,
		`"params":{"name":"forecast","arguments":{"city":"Lisbon","days":3,"units":"metric","hourly":false},`+modernMeta+`}`))
}

func response(o order, members string) []byte {
	return []byte(o(`"jsonrpc":"2.0","id":41`, `"result":`+o(`"resultType":"complete"`, members)))
}

func toolResult(block, more string) []byte { return response(tagsFirst, `"content":[`+block+`]`+more) }

func image(size int) []byte {
	data := make([]byte, size/4*3)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return toolResult(`{"type":"image","mimeType":"image/png","data":"`+base64.StdEncoding.EncodeToString(data)+`"}`, "")
}

var (
	plainWords = strings.Fields("the a of for in each when given list create update remove search record page item branch comment label owner project account filter result value number newest order state")
	mixedWords = strings.Fields(`the report shows that each value rose again over time and "quoted" C:\tmp\out café größer naïve данные 日本語 → 🙂`)
)

func sentence(r *rand.Rand, words []string, n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = words[r.IntN(len(words))]
	}
	return strings.Join(picked, " ") + "."
}

func text(size int) []byte {
	r := rand.New(rand.NewPCG(1, 1))
	var b strings.Builder
	for b.Len() < size {
		line := strconv.Quote(strings.Repeat("\t", r.IntN(2)) + sentence(r, mixedWords, 6+r.IntN(10)) + "\n")
		b.WriteString(line[1 : len(line)-1])
	}
	return toolResult(`{"type":"text","text":"`+b.String()+`"}`, "")
}

func toolList(count int, o order) []byte {
	r := rand.New(rand.NewPCG(2, 2))
	tools := make([]string, count)
	for i := range tools {
		properties := make([]string, 3+r.IntN(6))
		for j := range properties {
			kind := [...]string{`"type":"string"`, `"type":"string"`, `"type":"integer","minimum":1`, `"type":"boolean"`,
				`"type":"string","enum":["open","closed","all"]`, `"type":"array","items":{"type":"string"}`}[r.IntN(6)]
			properties[j] = fmt.Sprintf(`"field_%d":{%s,"description":%q}`, j, kind, sentence(r, plainWords, 4+r.IntN(10)))
		}
		tools[i] = fmt.Sprintf(`{"name":"tool_%03d","description":%q,"inputSchema":{"type":"object","properties":{%s},"required":["field_0","field_1"]},`+
			`"annotations":{"title":%q,"readOnlyHint":%t,"idempotentHint":%t}}`,
			i, sentence(r, plainWords, 12+r.IntN(40)), strings.Join(properties, ","), sentence(r, plainWords, 3), i%2 == 0, i%3 == 0)
	}
	return response(o, `"tools":[`+strings.Join(tools, ",")+`],"ttlMs":60000,"cacheScope":"public"`)
}
