package contract

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/contract/internal/hosts"
	"github.com/mcpwire/mcpwire/eras"
)

func lint(text string, opts LintOptions) (lines []string) {
	for _, f := range must(Lint(parse("f", text), opts)) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", f.Severity, f.Rule, f.Pointer, f.Host)))
	}
	return lines
}

func repeated(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func TestLint(t *testing.T) {
	const plain, closed = `'inputSchema':{'type':'object'}`, `'type':'object','additionalProperties':false`
	named := func(name string) string { return `[{'name':'` + name + `',` + plain + `}]` }
	tool := func(members string) string { return `[{'name':'t',` + plain + `,` + members + `}]` }
	root := func(keywords string) string { return `[{'name':'t','inputSchema':{` + closed + `,` + keywords + `}}]` }
	argument := func(schema string) string { return root(`'required':['a'],'properties':{'a':` + schema + `}`) }
	const at = " /0/inputSchema/properties/a"
	seen := map[string]bool{}
	for _, c := range [][]string{
		{"all", argument(`{'type':'string','pattern':'^[(?=]\\\\1\\(?!','default':{'const':1,'type':'array'},'properties':{'oneOf':{},'$ref':{}}}`)},
		{"all", named("a.b"), "error name-characters /0/name anthropic,claude-desktop,openai,bedrock"},
		{"claude-desktop,gemini", named("a.b"), "warning name-characters /0/name claude-desktop"},
		{"openai", named("a b"), "error tool-name /0/name openai"},
		{"bedrock", named(""), "error tool-name /0/name bedrock"},
		{"all", named(strings.Repeat("n", 59))},
		{"all", named(strings.Repeat("n", 64)), "warning name-length /0/name cursor"},
		{"openai-strict", `[{'name':'` + strings.Repeat("n", 65) + `','inputSchema':{` + closed + `}}]`, "error name-length /0/name openai-strict"},
		{"all", tool(`'description':''`), "error description-empty /0/description bedrock"},
		{"all", tool(`'description':'` + strings.Repeat("é", 2048) + `'`)},
		{"all", tool(`'description':'` + strings.Repeat("é", 2049) + `'`), "warning description-length /0/description claude-code"},
		{"all", tool(`'outputSchema':{'$schema':'http://json-schema.org/draft-07/schema#','type':'array'}`), "warning output-dialect /0/outputSchema/$schema claude-code"},
		{"all", tool(`'outputSchema':{'$schema':'https://json-schema.org/draft/2019-09/schema'}`), "warning output-dialect /0/outputSchema/$schema claude-code"},
		{"all", tool(`'outputSchema':{'$schema':'https://json-schema.org/draft/2020-12/schema'}`)},
		{"all", root(`'properties':{'a[]':{}}`), "warning argument-name" + at + "[] claude-code"},
		{"all", root(`'oneOf':[{}],'not':false`), "warning root-combinator /0/inputSchema/oneOf anthropic,vscode,gemini", "warning root-condition /0/inputSchema/not vscode"},
		{"all", `{'tools':[` + repeated(129, `{'name':'t%d',`+plain+`}`) + `]}`, "warning tool-count /tools vscode"},
		{"all", argument(`true`), "warning boolean-schema" + at + " legacy-sdk"},
		{"all", argument(`{'type':'array'}`), "error array-without-items" + at + " vscode"},
		{"vscode", argument(`{'additionalItems':7}`), "error not-draft-07" + at + "/additionalItems vscode"},
		{"all", argument(`{'items':{'pattern':'(a)\\1'}}`), "warning pattern-lookaround" + at + "/items/pattern re2"},
		{"all", argument(`{'type':['string','null'],'enum':['',null]}`), "warning type-list" + at + "/type gemini", "warning enum-not-string" + at + "/enum gemini"},
		{"all", argument(`{'enum':['']}`), "warning enum-empty-string" + at + "/enum gemini"},
		{"all", argument(`{'type':'array','items':{},'enum':['a']}`), "warning enum-on-array" + at + "/enum gemini"},
		{"all", argument(`{'allOf':[{'const':1}],'oneOf':[{}]}`), "warning all-of" + at + "/allOf gemini", "warning const" + at + "/allOf/0/const gemini", "warning one-of" + at + "/oneOf gemini"},
		{"all", argument(`{'anyOf':[{'$ref':'#'},{'$ref':'#'}]}`), "warning ref" + at + "/anyOf/0/$ref gemini"},
		{"all", `[` + repeated(3, `{'name':'t%d','inputSchema':{'type':'object','$defs':{'d':{'const':1}}}}`) + `]`, "warning const /0/inputSchema/$defs/d/const gemini"},

		{"anthropic-strict", argument(`{'items':{'$ref':'#'},'minItems':2}`), "error recursion" + at + "/items/$ref anthropic-strict", "error min-items" + at + "/minItems anthropic-strict"},
		{"anthropic-strict", root(`'$defs':{'d':{'$anchor':'n','items':{'$ref':'#n'}}}`), "error recursion /0/inputSchema/$defs/d/items/$ref anthropic-strict"},
		{"anthropic-strict", root(`'$defs':{'d':{'$id':'Node','items':{'$ref':'Node'}}}`), "error recursion /0/inputSchema/$defs/d/items/$ref anthropic-strict"},
		{"anthropic-strict", argument(`{'minimum':0,'maximum':1,'maxLength':1,'minItems':1,'not':false}`),
			"error numeric-bound" + at + "/minimum anthropic-strict", "error string-length" + at + "/maxLength anthropic-strict", "error not" + at + "/not anthropic-strict"},
		{"anthropic-strict", argument(`{'type':'string','anyOf':[{'enum':[[]]},{'enum':[1]}]}`),
			"error any-of-beside-type" + at + "/anyOf anthropic-strict", "error enum-not-scalar" + at + "/anyOf/0/enum anthropic-strict"},
		{"anthropic-strict", root(`'properties':{` + repeated(25, `'p%d':{}`) + `}`), "warning optional-count  anthropic-strict"},
		{"anthropic-strict", root(`'properties':{` + repeated(17, `'p%d':{'anyOf':[{}]}`) + `}`), "warning union-count  anthropic-strict"},
		{"all,openai-strict", argument(`{'properties':{'b':{}},'if':{}}`),
			"warning open-object" + at + " openai-strict", "warning optional-property" + at + "/properties/b openai-strict", "warning conditional" + at + "/if openai-strict"},
		{"openai-strict", argument(`{'enum':[` + repeated(1001, "%d") + `]}`), "warning enum-count /0/inputSchema openai-strict"},
		{"openai-strict", argument(strings.Repeat(`{`+closed+`,'required':['a'],'properties':{'a':`, 9) + `{}` + strings.Repeat("}}", 9))},
		{"openai-strict", argument(strings.Repeat(`{`+closed+`,'required':['a'],'properties':{'a':`, 10) + `{}` + strings.Repeat("}}", 10)), "warning nesting /0/inputSchema openai-strict"},

		{"all", `{'nextCursor':'2','tools':[7,{'name':'a','inputSchema':{'type':'string'}},{'name':'a',` + plain + `}]}`,
			"warning partial-list /nextCursor", "error tool-definition /tools/0", "error tool-root-type /tools/1/inputSchema/type", "warning tool-duplicate-name /tools/2/name"},
		{"all", `{'prompts':[{'name':'a','title':null},{'name':'a'}],'resources':[{'uri':'a:'}]}`, "warning duplicate /prompts/1/name", "error definition /resources/0/name"},
	} {
		got := lint(c[1], LintOptions{Hosts: strings.Split(c[0], ",")})
		if !slices.Equal(got, c[2:]) {
			t.Errorf("%s on %.300s\n got %q\nwant %q", c[0], c[1], got, c[2:])
		}
		for _, line := range got {
			seen[strings.Fields(line)[1]] = true
		}
	}
	// The other two are tested in package hosts.
	for _, row := range strings.Split(strings.Split(hosts.Markdown(), "\n## ")[3], "\n| `")[1:] {
		if name, _, _ := strings.Cut(row, "`"); !seen[name] && name != "name-empty" && name != "property-count" {
			t.Errorf("no case finds the construct %s", name)
		}
	}
}

func TestLintOptions(t *testing.T) {
	const tool = `[{'name':'%s','inputSchema':{'type':'object'},'outputSchema':{'type':'array'}}]`
	got := lint(fmt.Sprintf(tool, strings.Repeat("n", 55)), LintOptions{Server: "weather", Revision: eras.V20251125})
	if want := []string{"warning name-length /0/name cursor", "error tool-root-type /0/outputSchema/type"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := Lint(parse("f", "[]"), LintOptions{Hosts: []string{"gemeni"}}); err == nil || !strings.Contains(err.Error(), `(did you mean "gemini"?)`) {
		t.Errorf("got %v", err)
	}
}

func TestManualHasEveryRuleOfCompare(t *testing.T) {
	page := string(must(os.ReadFile("../docs/breaking.md")))
	for _, declaration := range strings.Split(string(must(os.ReadFile("change.go"))), ` Rule = "`)[1:] {
		if rule, _, _ := strings.Cut(declaration, `"`); !strings.Contains(page, "| `"+rule+"` |") {
			t.Errorf("docs/breaking.md has no row for %s", rule)
		}
	}
}
