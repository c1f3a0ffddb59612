package tools

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/mcpwire/mcpwire/toolset"
)

func shapes() []byte { return must(os.ReadFile("testdata/shapes.json")) }

func shop() []byte { return must(os.ReadFile("testdata/shop.json")) }

func TestGoTypes(t *testing.T) {
	p := must(Generate("shapes.json", shapes(), "shapes"))
	code := strings.Join(strings.Fields(string(p.Files["tools_types_gen.go"])+string(p.Files["tools_gen.go"])), " ")
	for _, want := range []string{
		"Count int64 `", "Ratio *float64 `", "Level *int64 `", "Tags []string `", "Anything json.RawMessage `",
		`ScalarsModePlus1 ScalarsMode = "+1"`, `ScalarsModeAB2 ScalarsMode = "a_b"`, `ScalarsModeNotPlanned ScalarsMode = "NOT_PLANNED"`,
		"v.Mode == nil { return ScalarsModeAB }", "v.Ratio == nil { return 0.5 }", "v.Misfit == nil { return 0 }",
		"Optional toolset.Nullable[string] `", "Needed *int64 `", "List toolset.Nullable[[]*float64] `",
		"Root *TreeNode `", "Again *TreeNode `", "Self *TreeArgs `", "Children []TreeNode `", "Next *TreeNode `",
		"type TreeOutput []TreeOutputItem", "type UnionsOutput int64", "type Names2Args map[string]int64",
		"type UnionsShape struct { String *string Circle *UnionsShapeCircle Box *UnionsShapeBox }",
		"Labels map[string]string `", "Patterned map[string]int64 `", "A *int64 `", "Point []float64 `", "Hidden *Draft07ABC `",
		"Name2 *int64 `", "Extra2 *string `", "X1st *string `", "X名前 *string `", "GetName2() string",
		"toolset.Define[NullsArgs, *string]", "var Tool2fa = toolset.Define[Tool2faArgs, *mcptypes.CallToolResult]",
	} {
		if !strings.Contains(code, want) {
			t.Errorf("the code lacks %q", want)
		}
	}
	want := "shapes.json:17:9: /0/inputSchema/properties/anything: ScalarsArgs.Anything stays raw JSON: it may be any JSON value"
	if !slices.Contains(p.Notices, want) || len(p.Notices) != 6 {
		t.Errorf("notices:\n%s", strings.Join(p.Notices, "\n"))
	}
}

func TestEveryFormOfFileGivesTheSameCode(t *testing.T) {
	clean := string(shapes())
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := must(Generate("f", []byte(clean), "p")).Files
	for name, data := range map[string]string{
		"again":    clean,
		"BOM":      "\ufeff" + clean,
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":   string(wide),
		"result":   `{"tools":` + clean + `}`,
		"response": `{"jsonrpc":"2.0","id":1,"result":{"tools":` + clean + `}}`,
	} {
		if p, err := Generate("f", []byte(data), "p"); err != nil || !maps.EqualFunc(p.Files, want, slices.Equal) {
			t.Errorf("%s: other code, or the error %v", name, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	const ok = `{"name":"a","inputSchema":{"type":"object"}}`
	for data, want := range map[string]string{
		"":                                "f:1:1: the file is empty",
		"[\n" + ok + ",]":                 "f:2:46: invalid character ']'",
		ok:                                "f:1:1: want an array of tools",
		`{"error":{"message":"no"}}`:      `f:1:2: /error: want a list of tools, found the error response "no"`,
		"[7]":                             "f:1:2: /0: not a valid tool",
		`[{"name":"a"}]`:                  "f:1:2: /0: not a valid tool: missing property 'inputSchema'",
		"[" + ok + ",\n" + ok + "]":       `f:2:2: /1/name: a second tool named "a"; the first is on line 1`,
		`[{"execution":7,` + ok[1:] + "]": "f:1:3: /0/execution: not a valid tool",
	} {
		if _, err := Generate("f", []byte(data), "p"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", data, err, want)
		}
	}
}

// The generator must refuse what would otherwise fail when the program starts.
func TestBadSchemas(t *testing.T) {
	const at = "/0/inputSchema/properties/a"
	for member, want := range map[string]string{
		`{"$ref":"#/$defs/gone"}`:                            `f:2:2: ` + at + `/$ref: refers to "#/$defs/gone", which is not in`,
		`{"$ref":"#gone"}`:                                   `f:2:2: ` + at + `/$ref: refers to "#gone", which is not in`,
		`{"$ref":"other.json#/a"}`:                           `f:2:2: ` + at + `/$ref: refers to "other.json#/a", outside`,
		`{"$ref":"https://schemas.invalid/a.json"}`:          `f:2:2: ` + at + `/$ref: refers to "https://schemas.invalid/a.json", outside`,
		`{"$ref":"http://json-schema.org/draft-03/schema#"}`: `f:2:2: ` + at + `/$ref: refers to "http://json-schema.org/draft-03/schema#", outside`,
		`{"type":"strng"}`:                                   `f:2:2: ` + at + `/type: not valid JSON Schema`,
		`{"pattern":"("}`:                                    `f:2:2: ` + at + `/pattern: not valid JSON Schema`,
		`{"x-mcp-header":"a b","type":"string"}`:             `f:2:2: ` + at + `/x-mcp-header: `,
		`{"$schema":"http://json-schema.org/schema#"}`:       `f:2:2: ` + at + `/$schema: want JSON Schema 2020-12`,
	} {
		tool := `{"name":"a","inputSchema":{"type":"object","properties":{"a":` + "\n" + member + `}}}`
		if _, err := Generate("f", []byte("["+tool+"]"), "p"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", member, err, want)
		}
		if _, err := toolset.Define[struct{}, string](tool).Call(t.Context(), nil, struct{}{}); err == nil {
			t.Errorf("%s: package toolset accepts it", member)
		}
	}
}

func TestSchemasThatMultiplyStaySmall(t *testing.T) {
	var defs []string
	for i := range 60 {
		next := fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)
		defs = append(defs, fmt.Sprintf(`"d%d":{"anyOf":[%s,%[2]s],"allOf":[%[2]s,%[2]s]}`, i, next))
	}
	p := must(Generate("f", []byte(`[{"name":"a","inputSchema":{"type":"object","properties":{"a":{"$ref":"#/$defs/d0"}},"$defs":{`+
		strings.Join(defs, ",")+`,"d60":{"type":"string"}}}}]`), "p"))
	if p.Types != 1 || p.Typed != 1 {
		t.Errorf("%d types, %d typed arguments; want one of each", p.Types, p.Typed)
	}
}

func TestOnePageOfAListIsNoticed(t *testing.T) {
	p := must(Generate("f", []byte(`{"result":{"tools":[],"nextCursor":"2"}}`), "p"))
	if len(p.Notices) != 1 || !strings.HasPrefix(p.Notices[0], "f:1:23: /result/nextCursor: the list has more pages") {
		t.Errorf("notices: %q", p.Notices)
	}
}

func TestSchemasAsConvertersWriteThem(t *testing.T) {
	for _, c := range []struct{ member, code, notice string }{
		{member: `{"anyOf":[{"not":{}},{"type":"string"}]}`, code: "A *string `"},
		{member: `{"anyOf":[{"anyOf":[{"not":true},{"type":"string"}]},{"type":"null"}]}`, code: "A toolset.Nullable[string] `"},
		{member: `{"type":"string","not":false}`, code: "A *string `"},
		{member: `{"type":"string","not":{"const":"x"}}`, code: "A *string `"},
		{member: `{"$ref":"#/components/schemas/Pet"}`, code: "A *TPet `"},
		{member: `{"type":"string","example":{"$schema":"x","$ref":"https://json-schema.org/x"}}`, code: "A *string `"},
		{member: `{"type":["string","null"],"nullable":true}`, code: "A toolset.Nullable[string] `"},
		{member: `{"type":"string","nullable":true}`, code: "A *string `", notice: "/a/nullable: null will be refused"},
	} {
		p, err := Generate("f", []byte(`[{"name":"t","inputSchema":{"type":"object","properties":{"a":`+c.member+
			`},"components":{"schemas":{"Pet":{"type":"object","properties":{"id":{"type":"integer"}}}}}}}]`), "p")
		if err != nil {
			t.Errorf("%s: %v", c.member, err)
			continue
		}
		code, notices := strings.Join(strings.Fields(string(p.Files["tools_types_gen.go"])), " "), strings.Join(p.Notices, "\n")
		if !strings.Contains(code, c.code) || !strings.Contains(notices, c.notice) || c.notice == "" && notices != "" {
			t.Errorf("%s: want %q and the notice %q; got %q and\n%s", c.member, c.code, c.notice, notices, code)
		}
	}
}
