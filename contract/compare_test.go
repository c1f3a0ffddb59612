package contract

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// parse reads JSON that is written with single quotes.
func parse(name, text string) *Contract {
	return must(Parse(name, []byte(strings.ReplaceAll(text, "'", `"`))))
}

func brieflyList(changes []Change) (lines []string) {
	for _, c := range changes {
		line := fmt.Sprintf("%s %s %s %s", c.Verdict, c.Rule, c.Pointer, strings.ReplaceAll(string(c.Witness), `"`, "'"))
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func TestCompare(t *testing.T) {
	tool := func(members string) string { return `[{'name':'t',` + members + `}]` }
	input := func(properties, more string) string {
		return tool(`'inputSchema':{'type':'object','properties':{` + properties + `}` + more + `}`)
	}
	output := func(properties, more string) string {
		return tool(`'outputSchema':{'type':'object','properties':{` + properties + `}` + more + `}`)
	}
	hints := func(text string) string { return tool(`'annotations':{` + text + `}`) }
	prompt := func(arguments string) string { return `{'prompts':[{'name':'p','arguments':[` + arguments + `]}]}` }
	shipping := func(defaults ...int) string {
		var arms []string
		for i, days := range defaults {
			arms = append(arms, fmt.Sprintf(`{'properties':{'by':{'const':%d},'days':{'default':%d}}}`, i, days))
		}
		return input(`'a':{'anyOf':[`+strings.Join(arms, ",")+`]}`, "")
	}
	arm := func(required string, days int) string {
		return fmt.Sprintf(`{'type':'object','required':[%s],'properties':{'days':{'default':%d}}}`, required, days)
	}
	either := func(arms ...string) string { return `'a':{'anyOf':[` + strings.Join(arms, ",") + `]}` }
	const text, date = `{'type':'string'}`, `{'type':'string','format':'date'}`
	const binary, nullable = `{'type':'string','contentEncoding':'base64'}`, `{'type':'string','nullable':true}`
	const at, closed = " /inputSchema/properties/a", `,'additionalProperties':false`
	const compatible = "safe schema-changed /inputSchema"
	for _, c := range [][]string{
		{`{'tools':[{'name':'a'}],'prompts':[{'name':'a'}],'resources':[{'uri':'a:'}],'resourceTemplates':[{'uriTemplate':'a:{b}'}]}`, `[{'name':'b'}]`,
			"breaking removed", "safe added", "breaking removed", "breaking removed", "breaking removed"},
		{`[{'name':'a'}]`, `{'tools':[],'nextCursor':'2'}`, "undecided removed"},
		{tool(`'description':'a'`), tool(`'description':'b','title':null`), "safe description-changed /description"},
		{`{'resources':[{'uri':'a:','mimeType':'a/b'}]}`, `{'resources':[{'uri':'a:','mimeType':'a/c'}]}`, "undecided mime-type-changed /mimeType"},

		{prompt(`{'name':'a'},{'name':'b'},{'name':'c','required':true}`), prompt(`{'name':'b','required':true},{'name':'c'},{'name':'d','required':true},{'name':'e'}`),
			"breaking argument-removed /arguments/0", "breaking argument-required /arguments/0", "safe argument-changed /arguments/1",
			"breaking argument-required /arguments/2", "safe argument-changed /arguments/3"},

		{hints(`'readOnlyHint':true,'destructiveHint':false`), hints(""), "breaking hint-changed /annotations/readOnlyHint"},
		{hints(`'destructiveHint':false,'idempotentHint':true,'openWorldHint':false`), hints(""),
			"breaking hint-changed /annotations/destructiveHint", "breaking hint-changed /annotations/idempotentHint", "breaking hint-changed /annotations/openWorldHint"},
		{hints(`'idempotentHint':true`), hints(`'readOnlyHint':true`), "safe hint-changed /annotations/readOnlyHint"},
		{hints(""), hints(`'readOnlyHint':false,'destructiveHint':true,'idempotentHint':false,'openWorldHint':true`)},
		{hints(""), tool(`'execution':{'taskSupport':'required'}`), "breaking task-support-changed /execution/taskSupport"},
		{hints(""), tool(`'execution':{'taskSupport':'optional'}`), "safe task-support-changed /execution/taskSupport"},

		{input(`'a':{}`, ""), input("", ""), "breaking argument-removed" + at},
		{input(`'a':{},'b':{}`, closed), input("", closed), "breaking argument-removed" + at + " {'a':'a'}", "breaking argument-removed /inputSchema/properties/b {'b':'a'}"},
		{input(`'a':{}`, ""), input("", `,'allOf':[{'$ref':'#/$defs/d'}],'$defs':{'d':{'properties':{'a':{}}}}`), compatible},
		{input(`'a':{'properties':{'b':{}}}`, ""), input(`'a':{}`, ""), "safe member-removed" + at + "/properties/b", compatible},
		{input(`'a':{}`, ""), input(`'a':{},'b':{}`, `,'required':['a','b']`), "breaking input-narrowed" + at + " {}", "breaking input-narrowed /inputSchema/properties/b {}"},
		{input(`'a':{'description':'x'}`, ""), input(`'a':{'description':'y'}`, ""), "safe description-changed" + at + "/description"},
		{input(`'a':{}`, ""), input(`'a':{'type':'strng'}`, ""), "undecided schema-changed /inputSchema"},

		{input(`'a':{'default':1}`, ""), input(`'a':{'default':1.0}`, ""), compatible},
		{input(`'a':{'default':1}`, ""), input(`'a':{'$ref':'#/$defs/d'}`, `,'$defs':{'d':{'default':2}}`), "breaking default-changed /inputSchema/$defs/d/default"},
		{input(`'a':{'items':{'default':1}}`, ""), input(`'a':{'items':{}}`, ""), "breaking default-changed" + at + "/items/default"},
		{input(`'a':{'default':1}`, ""), input(`'a':{}`, `,'required':['a']`), "breaking input-narrowed" + at + " {}"},
		{input(`'a':{'default':null}`, ""), input(`'a':{}`, ""), compatible},
		{input(`'a':{'default':null}`, ""), input(`'a':{'default':1}`, ""), "breaking default-changed" + at + "/default"},
		{input(`'a':{}`, ""), input(`'a':{'default':1}`, ""), "safe default-changed" + at + "/default"},
		{shipping(1, 30, 1), shipping(1, 30, 30), "breaking default-changed" + at + "/anyOf/2/properties/days/default"},
		{shipping(1), shipping(1, 30), compatible},
		{input(either(arm("'x'", 1), arm("'y'", 2)), ""), input(either(arm("'y'", 2), arm("'x'", 1)), ""), compatible},
		{input(either(arm("'x'", 1), arm("'y'", 2)), ""), input(either(arm("'x'", 2), arm("'y'", 2), arm("'z'", 1)), ""), "breaking default-changed" + at + "/anyOf/0/properties/days/default"},
		{input(either(arm("'x','z'", 1), arm("'y'", 2)), ""), input(either(arm("'x'", 3), arm("'y'", 2)), ""), "breaking default-changed" + at + "/anyOf/0/properties/days/default"},
		{output(either(arm("'x'", 1), arm("'y'", 2)), ""), output(`'a':`+arm("'x'", 1), ""), "safe schema-changed /outputSchema"},

		{input(`'a':`+text, ""), input(`'a':`+date, ""), "undecided format-changed" + at + "/format"},
		{input(`'a':`+date, ""), input(`'a':`+text, ""), "safe format-changed" + at + "/format"},
		{output(`'a':`+date, ""), output(`'a':`+text, ""), "undecided format-changed /outputSchema/properties/a/format"},
		{input(`'a':`+date, ""), input(either(date, `{'type':'string','format':'time'}`), ""), "safe format-changed" + at + "/anyOf/1/format", compatible},
		{input(`'a':`+date, ""), input(`'a':{'type':['string','null'],'format':'date'}`, ""), compatible},
		{input(`'a':{'type':'integer','format':'int32'}`, ""), input(`'a':{'type':'integer','format':'int64'}`, ""), "safe format-changed" + at + "/format"},

		{input(`'a':`+text, ""), input(`'a':`+binary, ""), "undecided encoding-changed" + at + "/contentEncoding"},
		{input(`'a':`+binary, ""), input(`'a':`+text, ""), "undecided encoding-changed" + at + "/contentEncoding"},
		{output(`'a':`+binary, ""), output(`'a':{'type':'string','contentEncoding':'base32'}`, ""), "undecided encoding-changed /outputSchema/properties/a/contentEncoding"},
		{input(`'a':`+binary, ""), input(`'a':{'type':'string','contentEncoding':'BASE64'}`, ""), compatible},
		{input(`'a':`+binary, ""), input(either(binary, `{'type':'null'}`), ""), compatible},
		{input(`'a':{'contentEncoding':'base64'}`, ""), input(`'a':{}`, ""), "undecided encoding-changed" + at + "/contentEncoding"},

		{input(`'a':`+nullable, ""), input(`'a':`+text, ""), "undecided nullable-changed" + at + "/nullable"},
		{input(`'a':`+nullable, ""), input(`'a':{'type':'string','nullable':false}`, ""), "undecided nullable-changed" + at + "/nullable"},
		{output(`'a':`+text, ""), output(`'a':`+nullable, ""), "undecided nullable-changed /outputSchema/properties/a/nullable"},
		{input(`'a':`+text, ""), input(`'a':`+nullable, ""), compatible},
		{input(`'a':`+nullable, ""), input(`'a':{'type':['string','null']}`, ""), compatible},
		{input(`'a':`+nullable, ""), input(`'a':{}`, ""), compatible},
		{input(`'a':{'type':['string','null'],'nullable':true}`, ""), input(`'a':`+text, ""), "breaking input-narrowed" + at + "/type {'a':null}"},
		{input(`'a':`+text, ""), input(`'a':{'type':'string','pattern':'('}`, ""), "undecided schema-changed /inputSchema"},

		{input(`'a':{'x-mcp-header':'A'}`, ""), input(`'a':{'x-mcp-header':'a'},'b':{'x-mcp-header':'B'}`, ""), compatible},
		{input(`'a':{'x-mcp-header':'A'}`, ""), input(`'a':{'x-mcp-header':'B'}`, ""), "breaking header-changed" + at + "/x-mcp-header"},
		{input(`'a':{}`, ""), input(`'a':{'x-mcp-header':'B'}`, ""), "breaking header-changed" + at + "/x-mcp-header"},
		{input(`'a':{'x-mcp-header':'A'}`, ""), input(`'a':{}`, ""), "breaking header-changed" + at + "/x-mcp-header"},

		{output("", ""), hints(""), "breaking output-schema-removed /outputSchema"},
		{hints(""), output("", ""), "safe output-schema-added /outputSchema"},
		{output("", closed), output(`'a':{}`, ""), "breaking output-widened /outputSchema/additionalProperties {'a':'a'}"},
		{output(`'a':{}`, ""), output("", ""), "safe member-removed /outputSchema/properties/a", "safe schema-changed /outputSchema"},
	} {
		got := brieflyList(must(Compare(parse("old", c[0]), parse("new", c[1]))))
		if !slices.Equal(got, c[2:]) {
			t.Errorf("old %s\nnew %s\n got %q\nwant %q", c[0], c[1], got, c[2:])
		}
	}
}

func TestSchemasUnderPythonsNamesAreNotPassedOver(t *testing.T) {
	dump := func(schema string) *Contract {
		return parse("f", `[{'name':'t','input_schema':`+schema+`,'output_schema':null}]`)
	}
	got := brieflyList(must(Compare(dump(`{}`), dump(`{'required':['a']}`))))
	if want := []string{"undecided schema-changed /inputSchema"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChangesHaveTheirKind(t *testing.T) {
	var got []Kind
	all := parse("old", `{'tools':[{'name':'a'}],'prompts':[{'name':'a'}],'resources':[{'uri':'a:'}],'resourceTemplates':[{'uriTemplate':'a:{b}'}]}`)
	for _, c := range must(Compare(all, parse("new", `{}`))) {
		got = append(got, c.Kind)
	}
	if want := []Kind{KindTool, KindPrompt, KindResource, KindTemplate}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEntriesThatCannotBePairedAreAllReported(t *testing.T) {
	_, err := Compare(parse("old", `[{}]`), parse("new", `{'prompts':[{'name':'a'},{'name':'a'}]}`))
	if err == nil || !strings.Contains(err.Error(), "old:1:2: /0/name: ") || !strings.Contains(err.Error(), "\nnew:1:27: /prompts/1/name: a second prompt") {
		t.Errorf("got %v", err)
	}
}

func TestAcceptances(t *testing.T) {
	changes := must(Compare(parse("old", `[{'name':'a'},{'name':'b','inputSchema':{'properties':{'x':{},'y':{}}}}]`), parse("new", `[{'name':'b','inputSchema':{}}]`)))
	accepted := must(ParseAcceptances("ok.json", fmt.Appendf(nil, `{"version":1,"accepted":[{"kind":"tool","name":"a","rule":"removed","reason":"unused"},%s,
		{"kind":"prompt","name":"a","rule":"removed"}]}`, must(json.Marshal(changes[1])))))
	var got []string
	for _, c := range accepted.Apply(changes) {
		if c.Verdict != Safe {
			got = append(got, fmt.Sprintf("%s:%d %s %s %t", c.File, c.Line, c.Verdict, c.Rule, c.Accepted))
		}
	}
	want := []string{"old:1 breaking removed true", "new:1 breaking argument-removed true", "new:1 breaking argument-removed false", "ok.json:2 undecided unused-acceptance false"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for text, want := range map[string]string{
		`[]`:                          `f:1:1: want {"version": 1, "accepted": [...]}`,
		`{"version":2,"accepted":[]}`: "f:1:2: /version: want the version 1, which is all that this mcpwire reads",
		`{"version":1,"accepted":[7,{"kind":"tools","name":"a","rul":""}]}`: "f:1:26: /accepted/0: want an object, found a number\n" +
			"f:1:55: /accepted/1/rul: unknown member (did you mean \"rule\"?)\n" +
			"f:1:29: /accepted/1/kind: want tool, prompt, resource or template, found \"tools\"\n" +
			"f:1:28: /accepted/1/rule: want a string, found nothing",
	} {
		if _, err := ParseAcceptances("f", []byte(text)); err == nil || err.Error() != want {
			t.Errorf("%s:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestLabelledChanges(t *testing.T) {
	lines := must(os.ReadFile(filepath.Join(testenv.DataDir(t), "contracts", "changes.jsonl")))
	for line := range bytes.Lines(lines) {
		var c struct {
			Why      string
			Side     Side
			Verdict  Verdict
			Old, New json.RawMessage
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		changes := must(Compare(must(Parse("old", c.Old)), must(Parse("new", c.New))))
		if len(changes) != 1 || changes[0].Verdict != c.Verdict || changes[0].Side != c.Side || (changes[0].Witness != nil) != (c.Verdict == Breaking) {
			t.Errorf("%s: want one change that is %s, got %v", c.Why, c.Verdict, changes)
		}
	}
}

func TestRealLists(t *testing.T) {
	data := testenv.DataDir(t)
	files := append(must(filepath.Glob(filepath.Join(data, "contracts", "*.json"))), must(filepath.Glob(filepath.Join(data, "tools", "*.json")))...)
	for _, file := range files {
		c := must(ReadFile(file))
		if changes := must(Compare(c, c)); changes != nil || len(c.file.Entries(contractfile.Tool)) == 0 {
			t.Errorf("%s beside itself: %v", file, changes)
		}
		// Schemas with the same text are never compiled, so give each a comment.
		var tools []map[string]any
		for _, entry := range c.file.Entries(contractfile.Tool) {
			var tool map[string]any
			if err := json.Unmarshal(entry.Source(), &tool); err != nil {
				t.Fatal(err)
			}
			tool["inputSchema"].(map[string]any)["$comment"] = "edited"
			tools = append(tools, tool)
		}
		changes := must(Compare(c, must(Parse("edited", must(json.Marshal(tools))))))
		if len(changes) != len(tools) || slices.ContainsFunc(changes, func(c Change) bool { return c.Verdict != Safe }) {
			t.Errorf("%s with comments: %v", file, changes)
		}
	}
	counts := map[Verdict]int{}
	for _, c := range must(Compare(must(ReadFile(filepath.Join(data, "contracts", "github.2025-09.json"))), must(ReadFile(filepath.Join(data, "contracts", "github.2026-01.json"))))) {
		counts[c.Verdict]++
	}
	if counts[Breaking] != 20 || counts[Undecided] != 0 {
		t.Errorf("four months of one server: %v", counts)
	}
}
