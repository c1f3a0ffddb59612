package gen

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

func TestBadConfigurationWritesNothing(t *testing.T) {
	t.Parallel()
	for entry, want := range map[string]string{
		`{"revision": []}`:                            `mcpwire.json:2:2: /generate/1/revision: unknown key "revision" (did you mean "revisions"?)`,
		`{"revisions": ["2026-07-27"]}`:               `mcpwire.json:2:16: /generate/1/revisions/0: unknown revision "2026-07-27"`,
		`{"methods": ["tool/call"]}`:                  `2:14: /generate/1/methods/0: unknown method "tool/call" (did you mean "tools/call"?)`,
		`{"revisions":["modern"],"methods":["ping"]}`: `it was removed in 2026-07-28`,
		`{"extension": "gone.json"}`:                  `2:1: /generate/1: open `,
		`{"out": "./a"}`:                              `an earlier entry writes in`,
		`{"tools": "t", "methods": ["ping"]}`:         `2:2: /generate/1/tools: tools are generated on mcptypes`,
		`{"tools": ""}`:                               `2:2: /generate/1/tools: is empty`,
		`{,}`:                                         `mcpwire.json:2:2: invalid character`,
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, "mcpwire.json")
		write(t, file, []byte(`{"version": 1, "generate": [{"out": "a", "tools": "t.json"},`+"\n"+entry+"]}"))
		write(t, filepath.Join(dir, "t.json"), []byte(`[{"name": "a", "inputSchema": {"type": "object"}}]`))
		_, err := RunFile(file, FileOptions{})
		if wantError(t, err, want); len(snapshot(t, dir)) != 2 {
			t.Errorf("%s: something was written", entry)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"mcpwire.json", "notes.json"} {
		text := "\uFEFF" + strings.ReplaceAll(string(must(os.ReadFile("../examples/extend/"+name))), "\n", "\r\n")
		write(t, filepath.Join(dir, name), must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))))
	}
	must(RunFile(filepath.Join(dir, "mcpwire.json"), FileOptions{}))
	if !maps.EqualFunc(snapshot(t, filepath.Join(dir, "notes")), snapshot(t, "../examples/extend/notes"), bytes.Equal) {
		t.Error("the output differs from the example's")
	}
}

func TestEditorSchemaHasEveryKey(t *testing.T) {
	var doc struct {
		Defs struct {
			Target struct{ Properties map[string]any }
		} `json:"$defs"`
	}
	if err := json.Unmarshal(must(os.ReadFile("mcpwire.schema.json")), &doc); err != nil {
		t.Fatal(err)
	}
	var keys []string
	for field := range reflect.TypeFor[load.Target]().Fields() {
		keys = append(keys, field.Tag.Get("json"))
	}
	if slices.Sort(keys); !slices.Equal(keys, slices.Sorted(maps.Keys(doc.Defs.Target.Properties))) {
		t.Errorf("the schema does not list just %v", keys)
	}
}

func TestBadExtension(t *testing.T) {
	t.Parallel()
	core := must(build(Config{}))
	method := func(name, more string) string {
		return `,"methods":{"` + name + `":{"name":"M","kind":"request","since":{"client":"2026-07-28"}` + more + `}}`
	}
	const complete = `,"params":"mcp:RequestParams","result":"mcp:EmptyResult"`
	for _, c := range []struct{ facts, definition, want string }{
		{method("x/y", `,"params":"mcp:RequestParams"`), `{}`, "the request has no result"},
		{method("tools/list", complete), `{}`, "clashes with a live row of the core"},
		{method("x/y", `,"params":"A","result":"mcp:EmptyResult"`), `{"type":"object"}`, `add to it "allOf": [{"$ref": "mcp:RequestParams"}]`},
		{method("x/y", `,"params":"B"`), `{}`, `no definition is named "B"`},
		{strings.Replace(method("x/y", complete), `"client":"2026-07-28"`, `"server":"2025-11-25"`, 1), `{}`, "a server sends no requests"},
		{`,"since":"2026-07-28","extends":{"ping":{"sender":"client","moreResults":[{"result":"A"}]}}`,
			`{"allOf":[{"$ref":"mcp:Result"}],"properties":{"resultType":{"const":"a"}}}`, "the core has no such request"},
		{`,"errors":{"codes":{"E":{"meaning":"m","code":{"2026-07-28":-32050}}}}`, `{}`, "reserves the codes"},
		{`,"keys":{"K":{"in":"mcp:Tool","key":"name","type":"A"}}`, `{}`, `has a field for "name" already`},
		{`,"extension":"search"`, `{}`, "/x-mcpwire/extension"},
		{`,"method":{}`, `{}`, `did you mean "methods"`},
		{``, `{"$ref":"mcp:Toool"}`, `x.json:2:7: /$defs/A/$ref: dangling reference`},
		{``, `{"$ref":"https://example.com/a.json"}`, "remote reference"},
		{``, `{"$ref":"mcp:SubscriptionFilter"}`, `only from 2026-07-28; set "since"`},
		{``, `{"type":"string","pattern":"(?=a)"}`, "without look-around"},
		{``, `{"type":"array","uniqueItems":true}`, `keyword "uniqueItems"`},
		{``, `{"enum":[1,"a"]}`, "all strings, all numbers or all booleans"},
		{``, `{"oneOf":[{"type":"integer"},{"type":"number"}]}`, "cannot be told apart"},
		{``, `{"type":"object","properties":{"a":{"$ref":"#/$defs/A"}},"required":["a"]}`, "never ends"},
		{``, `{"allOf":[{"$ref":"mcp:Result"}],"additionalProperties":false}`, `use "unevaluatedProperties"`},
		{``, `{"type":"object","properties":{"a_b":{},"aB":{}}}`, "give one another in types.fields"},
	} {
		_, err := core.Extend("x.json", []byte(`{"x-mcpwire":{"version":1`+c.facts+`},"$defs":{`+"\n \"A\":"+c.definition+`}}`))
		wantError(t, err, c.want)
	}
}
