package gen

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema"
)

const last, next = "2026-07-28", "2027-03-01"

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v\nwant %s", err, part)
		}
	}
}

// The steps are those of docs/generate-revision.md, on the specification's own folder.
func TestSixthRevision(t *testing.T) {
	t.Parallel()
	c := Config{Schemas: filepath.Join(t.TempDir(), "schema"), Package: "wire", Out: t.TempDir()}
	if err := os.CopyFS(c.Schemas, os.DirFS(filepath.Join(testenv.SpecDir(t), "schema"))); err != nil {
		t.Fatal(err)
	}
	testenv.Output(t, "..", "", "go", "run", "examples/next-revision/invent/main.go", c.Schemas)

	var lines []string
	for _, d := range must(Diff(c, last, next)) {
		lines = append(lines, d.String())
	}
	if want := []string{
		"- method completion/complete from the client: request for CompleteResult, params required",
		"+ method tools/search from the client: request for SearchToolsResult, params required",
		"+ type SearchToolsRequestParams: object",
		"+ type SearchToolsResult: object",
		"~ member Tool.description: optional string -> required string",
	}; !slices.Equal(lines, want) {
		t.Errorf("the differences are\n%s", strings.Join(lines, "\n"))
	}

	_, err := Run(c)
	wantError(t, err, `tools/search at 2027-03-01 from the client: it appears without a fact`,
		`completion/complete at 2027-03-01 from the client: it vanishes without a fact: add "removed"`)

	c.Facts = "../examples/next-revision/facts.json"
	if summary, err := Run(c); err != nil || summary.Revisions != 6 {
		t.Errorf("got %v, %v", summary, err)
	}
}

// loosened returns schemas in whose newest revision a prompt's name is optional
// and a root's uri has another name, and the facts that keep both fields.
func loosened(t *testing.T) (schemas, facts string) {
	schemas, facts = t.TempDir(), filepath.Join(t.TempDir(), "facts.json")
	var doc map[string]any
	if err := json.Unmarshal(must(fs.ReadFile(schema.FS(), last+".json")), &doc); err != nil {
		t.Fatal(err)
	}
	defs := doc["$defs"].(map[string]any)
	defs["Prompt"] = json.RawMessage(`{"type": "object", "properties": {"name": {"type": "string"}}}`)
	defs["Root"] = json.RawMessage(`{"type": "object", "properties": {"location": {"type": "string"}}, "required": ["location"]}`)
	if err := os.CopyFS(schemas, schema.FS()); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(schemas, next+".json"), must(json.Marshal(doc)))
	write(t, facts, []byte(`{"version": 1, "types": {"plain": ["Prompt.name"], "fields": {"Root.location": "URI"}}}`))
	return schemas, facts
}

func TestReleasedFieldsDoNotChangeUnasked(t *testing.T) {
	testenv.SkipUnlessFull(t)
	t.Parallel()
	schemas, facts := loosened(t)
	_, err := build(Config{Schemas: schemas})
	wantError(t, err, `adding "Prompt.name" to types.plain`, `give its successor the field "URI" in types.fields`)

	write(t, facts, []byte(`{"version": 1, "types": {"changed": ["Prompt.name", "Root.uri"]}}`))
	if p := must(build(Config{Schemas: schemas, Facts: facts})); p.Types.Type("Prompt").Member("name").Plain {
		t.Error("the change was accepted, but not made")
	}
}

func TestPinHasOnlyWhatItsRevisionsAndMethodsUse(t *testing.T) {
	t.Parallel()
	p := must(pin(must(build(Config{})), []string{"2024-11-05"}, []string{"tools/call"}))
	if p.Types.Type("TextContent") == nil || p.Types.Type("AudioContent") != nil || p.Types.Type("Prompt") != nil {
		t.Error("the types are not those of tools/call at 2024-11-05")
	}
	if p.Types.Type("CallToolResult").Member("structuredContent") != nil || len(p.Table.Methods) != 1 {
		t.Error("a later member, or another method, was kept")
	}
}
