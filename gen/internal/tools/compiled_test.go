package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sharedLists returns the files of tools and each distinct list in the recorded
// traffic, by the name of a package.
func sharedLists(t *testing.T) map[string][]byte {
	dir, lists, seen := testenv.DataDir(t), map[string][]byte{}, map[string]bool{}
	for i, file := range must(filepath.Glob(filepath.Join(dir, "tools", "*.json"))) {
		lists[fmt.Sprint("file", i)] = must(os.ReadFile(file))
	}
	for _, file := range must(filepath.Glob(filepath.Join(dir, "traffic", "*.jsonl"))) {
		for line := range bytes.Lines(must(os.ReadFile(file))) {
			frame, err := jsonfile.Read(file, line)
			if list := frame.Find("result", "tools"); err == nil && list.IsArray() && !seen[string(list.Source())] {
				seen[string(list.Source())] = true
				lists[fmt.Sprint("traffic", len(seen))] = line
			}
		}
	}
	return lists
}

func TestRealToolsGetRealTypes(t *testing.T) {
	var tools, arguments, typed int
	lists := sharedLists(t)
	for name, data := range lists {
		p := must(Generate(name, data, name))
		tools, arguments, typed = tools+p.Entries[contractfile.Tool], arguments+p.Arguments, typed+p.Typed
	}
	t.Logf("%d lists, %d tools, %d of %d arguments typed", len(lists), tools, typed, arguments)
	if tools < 117 || typed*100 < arguments*95 {
		t.Error("want at least 117 tools, and 95% of their arguments typed")
	}
}

// TestCompiled builds every list into one program, and holds that to the
// reference validator. With $STATICCHECK set, as by "make lint-tools", it adds
// the shared lists, which are slow to compile, and lints the code too.
func TestCompiled(t *testing.T) {
	testenv.SkipUnlessFull(t)
	staticcheck := os.Getenv("STATICCHECK")
	lists := map[string][]byte{
		"shapes": shapes(), "empty": []byte("[]"), "shoptools": shop(),
		asContract + "shapes": shapes(), asContract + "empty": []byte("{}"), asContract + "shop": shop(),
	}
	t.Run("shared", func(t *testing.T) {
		if staticcheck == "" {
			t.Skip(`"make lint-tools" runs it`)
		}
		for name, data := range sharedLists(t) {
			lists[name], lists[asContract+name] = data, data
		}
		for i, file := range must(filepath.Glob(filepath.Join(testenv.DataDir(t), "contracts", "*.json"))) {
			lists[fmt.Sprint(asContract, i)] = must(os.ReadFile(file))
		}
	})
	dir := writeModule(t, lists)
	testenv.Output(t, dir, "", "go", "test", "-vet=off", "./shop")
	// Vet and staticcheck compile the packages too. With the same flags, that is done once.
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" '-gcflags=driver/...=-N -l -dwarf=false'")
	if staticcheck != "" {
		testenv.Output(t, dir, "", "go", "vet", "./...")
		testenv.Output(t, dir, "", staticcheck, "./...")
	}

	var trials []trial
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		trials = append(trials, trialsOf(t, name, lists[name])...)
	}
	var input strings.Builder
	for _, trial := range trials {
		input.WriteString(trial.line + "\n")
	}
	replies := strings.Split(strings.TrimSuffix(testenv.Output(t, dir, input.String(), "go", "run", "-ldflags=-s -w", "."), "\n"), "\n")
	if len(replies) != len(trials) {
		t.Fatalf("%d replies to %d requests", len(replies), len(trials))
	}
	outcomes := map[string]int{}
	for i, trial := range trials {
		outcome := trial.judge(must(jsonfile.Read("reply", []byte(replies[i]))).Find("result"))
		if outcomes[outcome]++; outcome == wrong && outcomes[wrong] < 10 {
			t.Errorf("%.600s\ngot %.600s", trial.line, replies[i])
		}
	}
	t.Log(outcomes)
	if outcomes["accepted"] < 100 || outcomes["refused"] < 100 || outcomes["output"] < 10 {
		t.Error("too few trials of some kind")
	}
}

// asContract starts the name of a list that is to be generated as a contract.
const asContract = "contract"

func generateList(name string, data []byte) *Package {
	switch {
	case name == asContract+"shapes":
		return must(GenerateContract(name, data, name, Settings{Rename: map[string]string{
			"tools/Names": "BigNames", "tools/scalars/input/mode=a_b": "Joined", "tools/names/input/NAME": "BigName",
			"tools/names/input/get_name": "Getter", "tools/names/input/args:type": "Letter",
		}}))
	case strings.HasPrefix(name, asContract):
		return must(GenerateContract(name, data, name, Settings{}))
	}
	return must(Generate(name, data, name))
}

// shopPackage returns a package with custom types, and the tests of its behaviour.
func shopPackage() map[string][]byte {
	files := must(GenerateContract("shop.json", shop(), "shop", Settings{
		Types:   map[string]string{"$defs/Money": "Amount", "resourceTemplates/order/input/id": "int"},
		Formats: map[string]string{"date-time": "time.Time"},
	})).Files
	files["amount.go"] = []byte("package shop\n\ntype Amount struct {\n\tCents int `json:\"cents\"`\n}\n")
	files["shop_test.go"] = must(os.ReadFile("testdata/shop_test.go"))
	return files
}

func writeModule(t *testing.T, lists map[string][]byte) string {
	dir, root := t.TempDir(), must(filepath.Abs("../../.."))
	files := map[string][]byte{
		"main.go": must(os.ReadFile("testdata/driver/main.go")),
		"go.sum":  must(os.ReadFile(filepath.Join(root, "go.sum"))),
		"go.mod": fmt.Appendf(bytes.Replace(must(os.ReadFile(filepath.Join(root, "go.mod"))), []byte(gocode.Module), []byte("driver"), 1),
			"\nrequire %s v0.0.0\nreplace %[1]s => %q\n", gocode.Module, root),
	}
	for file, content := range shopPackage() {
		files[filepath.Join("shop", file)] = content
	}
	var imports, sets string
	for name, data := range lists {
		p := generateList(name, data)
		for file, content := range p.Files {
			files[filepath.Join(name, file)] = content
		}
		sets += fmt.Sprintf("%q: {", name)
		for i, tool := range regexp.MustCompile(`(?m)^var (\S+) = toolset`).FindAllSubmatch(append(p.Files["tools_gen.go"], p.Files["contract_gen.go"]...), -1) {
			if sets += fmt.Sprintf("echo(%s.%s),", name, tool[1]); i == 0 {
				imports += fmt.Sprintf("import %q\n", "driver/"+name)
			}
		}
		sets += "},\n"
	}
	files["sets.go"] = fmt.Appendf(nil, "package main\nimport %q\n%svar sets = map[string][]toolset.Entry{\n%s}\n", gocode.ToolsetPath, imports, sets)
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// A trial is a request, and a judge that names the outcome of its result.
type trial struct {
	line  string
	judge func(result jsonfile.Value) string
}

const wrong = "wrong"

func verdict(right bool, outcome string) string {
	if right {
		return outcome
	}
	return wrong
}

func request(set, method, meta, params string) string {
	return fmt.Sprintf(`%s {"jsonrpc":"2.0","id":1,"method":%q,"params":{%s"_meta":{%s`+
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`, set, method, params, meta)
}

func compact(source []byte) string {
	var text bytes.Buffer
	_ = json.Compact(&text, source) // nothing for nothing
	return text.String()
}

func equal(text []byte, value any) bool {
	parsed, err := jsonvalue.Parse(text, 512)
	return err == nil && jsonvalue.Key(parsed.Root) == jsonvalue.Key(value)
}

func trialsOf(t *testing.T, set string, data []byte) []trial {
	tools := must(contractfile.Read(set, data)).Entries(contractfile.Tool)
	trials := []trial{{request(set, "tools/list", "", ""), func(result jsonfile.Value) string {
		return verdict(result.Exists() && slices.EqualFunc(result.Find("tools").Children(), tools, func(got, want jsonfile.Value) bool {
			same := func(member string) bool {
				return compact(got.Find(member).Source()) == compact(want.Find(member).Source())
			}
			return got.Find("name").Text() == want.Find("name").Text() && same("inputSchema") && same("outputSchema")
		}), "listed")
	}}}
	for _, tool := range tools {
		name := `"name":` + string(tool.Find("name").Source()) + ","
		samples(t, set, tool.Find("inputSchema"), func(text string, value any, valid bool) {
			if strings.HasPrefix(text, "{") { // the protocol refuses the rest
				trials = append(trials, trial{request(set, "tools/call", "", name+`"arguments":`+text+","), judgeArguments(set, value, valid)})
			}
		})
		arguments := must(json.Marshal(must(must(schemagen.Load(tool.Find("inputSchema").Source())).Generator(1).Value(schemagen.Root))))
		samples(t, set, tool.Find("outputSchema"), func(text string, value any, valid bool) {
			if valid && !isHuge(value) {
				trials = append(trials, trial{request(set, "tools/call", `"output":`+text+",", name+`"arguments":`+string(arguments)+","), func(result jsonfile.Value) string {
					structured := result.Find("structuredContent")
					same := equal(structured.Source(), value) || strings.HasPrefix(set, asContract) && structured.Exists() && equalButForDefaults(structured.Plain(), value)
					return verdict(same && equal([]byte(result.Find("content", "0", "text").Text()), structured.Plain()), "output")
				}})
			}
		})
	}
	return trials
}

// samples yields values of a schema and their mutants, with the reference's verdict.
func samples(t *testing.T, set string, schema jsonfile.Value, yield func(text string, value any, valid bool)) {
	if !schema.Exists() {
		return
	}
	reference, rounds := must(schemagen.Load(schema.Source())), 6
	if strings.Contains(set, "shapes") || strings.Contains(set, "shop") {
		rounds = 60
	}
	g := reference.Generator(1)
	for range rounds {
		value, err := g.Value(schemagen.Root)
		if err != nil {
			t.Fatalf("%s: %v", schema.At(), err)
		}
		yield(compact(g.Marshal(value)), value, true)
		donor := must(g.Value(schemagen.Root))
		for _, mutation := range schemagen.Mutations() {
			if mutant, ok := g.Mutate(mutation, value, donor); ok {
				yield(compact(g.Marshal(mutant)), mutant, reference.Accepts(schemagen.Root, mutant))
			}
		}
	}
}

// judgeArguments wants the reference's verdict, and valid arguments to come
// back from their Go type as they went in. A number that a Go type cannot hold
// may be refused, or if it is a fraction, rounded.
func judgeArguments(set string, value any, valid bool) func(jsonfile.Value) string {
	return func(result jsonfile.Value) string {
		text := result.Find("content", "0", "text").Text()
		echoed, ran := strings.CutPrefix(text, "got ")
		switch {
		case !valid:
			return verdict(strings.HasPrefix(text, "invalid arguments"), "refused")
		case ran && equal([]byte(echoed), value):
			return "accepted"
		case ran && strings.HasPrefix(set, asContract) && equalButForDefaults(must(jsonvalue.Parse([]byte(echoed), 512)).Root, value):
			return "accepted, with a default tag added or a default null dropped"
		case ran:
			var got, want any
			err := errors.Join(json.Unmarshal([]byte(echoed), &got), json.Unmarshal(must(json.Marshal(value)), &want))
			return verdict(err == nil && isHuge(value) && (reflect.DeepEqual(got, want) || strings.HasPrefix(set, asContract) && equalButForDefaults(got, want)), "accepted, with a fraction rounded")
		}
		return verdict(isHuge(value) && strings.Contains(text, " 64"), "valid, but too large for Go")
	}
}

// equalButForDefaults lets got have more members that are strings, and fewer that are null.
func equalButForDefaults(got, want any) bool {
	switch want := want.(type) {
	case []any:
		items, ok := got.([]any)
		return ok && slices.EqualFunc(items, want, equalButForDefaults)
	case map[string]any:
		members, ok := got.(map[string]any)
		for name, member := range members {
			_, wanted := want[name]
			_, isTag := member.(string)
			ok = ok && (wanted || isTag)
		}
		for name, member := range want {
			ok = ok && equalButForDefaults(members[name], member)
		}
		return ok
	}
	return equal(must(json.Marshal(got)), must(jsonvalue.Parse(must(json.Marshal(want)), 1)).Root)
}

// isHuge reports whether the value has a number that 64 bits may not hold.
func isHuge(value any) bool { return hugeNumber.Match(must(json.Marshal(value))) }

var hugeNumber = regexp.MustCompile(`[0-9.]{16}|[0-9][eE][-+]?[0-9]{2}`)
