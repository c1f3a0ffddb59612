package drill

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
)

var run = flag.Bool("drill", false, "run the drill, which builds the module twice")

// next is the made-up revision.
const next eras.Revision = "2099-01-01"

// cases are those that only a person can write: what the tests in package gaps
// must say is missing, and the edit that settles it.
var cases = []struct{ missing, file, before, insert string }{
	{"VideoContent cannot be sent", "mcptypes/downgrade_content.go", "case *UnknownArm:", `case *VideoContent:
		if b != nil && !d.has(b) {
			text = &TextContent{Text: "[video at " + b.URI + "]"}
			d.note(pointer, "wrote a video as text")
		}
	`},
	{"the content in a SearchResult", "mcptypes/downgrade.go", "case *GetPromptResult:", `case *SearchResult:
		v.Preview = each("/preview", v.Preview, d.contentBlock)
	`},
	{"ColorSchema cannot be sent", "internal/tests/gaps/downgrade_test.go", `"ToolResultContent",`, `"ColorSchema", `},
	{"a ColorSchema takes any answer", "dispatch/server_form.go", "case *mcptypes.NumberSchema:", `case *mcptypes.ColorSchema:
		return checkString(new(mcptypes.StringSchema), value)
	`},
	{"the format time takes any answer", "dispatch/server_form.go", "case mcptypes.StringFormatDate:", `case mcptypes.StringFormatTime:
		_, err = time.Parse(time.TimeOnly, text)
	`},
	{"the log level trace", "dispatch/server_call_notify.go", "mcptypes.LoggingLevelDebug,", "mcptypes.LoggingLevelTrace, "},
	{"the error RegionRequired", "dispatch/server_serve.go", "code == tables.CodeHeaderMismatch,", "code == tables.CodeRegionRequired, "},
}

func TestDrill(t *testing.T) {
	if !*run {
		t.Skip(`"make drill" runs it`)
	}
	m := copyModule(t)

	t.Log("1. add the schema")
	m.merge("schema/"+string(eras.Latest())+".json", "testdata/schema.json", "schema/"+string(next)+".json")

	t.Log("2. generate, and add the facts that it asks for")
	m.fails([]string{"make", "generate"},
		[]string{"schema/", "search/run at 2099-01-01", "without a fact"},
		[]string{"schema/", "widgets/list at 2099-01-01", "without a fact"},
		[]string{"schema/", "notifications/widgets/list_changed at 2099-01-01", "without a fact"},
		[]string{"schema/", "location/get at 2099-01-01", "without a fact"})
	m.merge("schema/facts.json", "testdata/facts-methods.json", "schema/facts.json")
	m.fails([]string{"make", "generate"},
		[]string{"schema/facts.json", `nothing needs the capability "server.search"`},
		[]string{"schema/facts.json", `nothing needs the capability "server.widgets.listChanged"`},
		[]string{"schema/facts.json", `nothing needs the capability "client.location.exact"`},
		[]string{"schema/facts.json", `add "filter": "widgetsListChanged"`})
	m.merge("schema/facts.json", "testdata/facts-features.json", "schema/facts.json")
	m.passes("make", "generate")

	t.Log("3. add the cases that the tests ask for")
	var missing [][]string
	for _, c := range cases {
		missing = append(missing, []string{c.missing, c.file})
	}
	m.fails([]string{"go", "test", "-vet=off", "./internal/tests/gaps"}, missing...)
	for _, c := range cases {
		text := m.read(c.file)
		if !strings.Contains(text, c.before) {
			t.Fatalf("%s no longer has %s: mend the drill, and the message that names the file", c.file, c.before)
		}
		m.write(c.file, strings.Replace(text, c.before, c.insert+c.before, 1))
	}

	t.Log("4. build, use the new features, and run the programs that were written before")
	m.passes("go", "build", "./...")
	t.Log(m.passes("go", "test", "-vet=off", "-v", "-tags=drill", "./internal/tests/drill"))
	m.passes("go", "test", "-vet=off", "./internal/tests/gaps", "./internal/tests/frozen")
	for _, example := range []string{"examples/extend", "examples/pin"} { // their generated code is not generated again
		m.passes("go", "test", "-C", example, "-vet=off", ".")
	}
}

// A module is a copy of this one.
type module struct {
	t    *testing.T
	root string
}

func (m module) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func copyModule(t *testing.T) module {
	m, original := module{t, t.TempDir()}, os.DirFS("../../..")
	m.check(fs.WalkDir(original, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == ".git" || name == "bin"):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := fs.ReadFile(original, name)
		m.write(name, string(content))
		return err
	}))
	return m
}

func (m module) read(name string) string {
	content, err := os.ReadFile(filepath.Join(m.root, name))
	m.check(err)
	return string(content)
}

func (m module) write(name, content string) {
	file := filepath.Join(m.root, name)
	m.check(os.MkdirAll(filepath.Dir(file), 0o777))
	m.check(os.WriteFile(file, []byte(content), 0o666))
}

// merge writes a JSON file of the module's with additions: objects are merged and lists joined.
func (m module) merge(from, additions, to string) {
	var base, added any
	m.check(json.Unmarshal([]byte(m.read(from)), &base))
	m.check(json.Unmarshal([]byte(m.read("internal/tests/drill/"+additions)), &added))
	text, err := json.MarshalIndent(merged(base, added), "", "  ")
	m.check(err)
	m.write(to, string(text))
}

func merged(base, added any) any {
	switch base := base.(type) {
	case []any:
		return append(base, added.([]any)...)
	case map[string]any:
		for key, value := range added.(map[string]any) {
			base[key] = merged(base[key], value)
		}
		return base
	}
	return added
}

// run runs a command without the shared data. With -trimpath, what an earlier drill built is used again.
// The compiler's flags are those of "make generate", for the same reason.
func (m module) run(command []string) (string, error) {
	cmd := exec.CommandContext(m.t.Context(), command[0], command[1:]...)
	cmd.Dir = m.root
	cmd.Env = append(os.Environ(), "MCP_SPEC_DIR=", "MCPWIRE_TESTDATA=", "GOWORK=off", "GOFLAGS=-buildvcs=false -trimpath -gcflags=all=-dwarf=false")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (m module) passes(command ...string) string {
	m.t.Helper()
	output, err := m.run(command)
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return output
}

// fails demands a failure with, for each list of texts, a line that has them all.
func (m module) fails(command []string, lines ...[]string) {
	m.t.Helper()
	output, err := m.run(command)
	for _, texts := range lines {
		hasAll := func(line string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(line, text) })
		}
		if err == nil || !slices.ContainsFunc(strings.Split(output, "\n"), hasAll) {
			m.t.Fatalf("%s must fail with a line that has %q, but gave (error: %v):\n%s", command, texts, err, output)
		}
	}
}
