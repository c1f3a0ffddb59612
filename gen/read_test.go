package gen

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema"
)

// withDraft returns the built-in schemas beside a draft that renames prompts/list.
func withDraft(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, schema.FS()); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "errata.json"), []byte(`{"version":1}`))
	draft := strings.Replace(string(must(fs.ReadFile(schema.FS(), last+".json"))), `"prompts/list"`, `"prompts/all"`, 1)
	write(t, filepath.Join(dir, "draft", "schema.json"), []byte(draft))
	write(t, filepath.Join(dir, "draft", "errata.json"), []byte(`{"version":1}`))
	return dir
}

func TestTheDraftIsReadOnlyByName(t *testing.T) {
	testenv.SkipUnlessFull(t)
	t.Parallel()
	dir := withDraft(t)
	for _, schemas := range []string{dir, filepath.Join(dir, "draft") + string(filepath.Separator)} {
		if got := must(Diff(Config{Schemas: schemas}, last, "draft")); len(got) != 2 || got[0].Name != "prompts/all from the client" {
			t.Errorf("%s: got %v", schemas, got)
		}
	}
	if got := must(read(Config{Schemas: dir})).Revisions(); len(got) != len(schema.Revisions()) {
		t.Errorf("read %v", got)
	}
	_, err := Diff(Config{}, last, "draft")
	wantError(t, err, "no draft/schema.json here")

	c := Config{Schemas: dir, Revisions: []string{"draft"}, Methods: []string{"prompts/all"}, Out: t.TempDir()}
	_, err = Run(c)
	wantError(t, err, `prompts/all at draft from the client: it appears without a fact`, `"since": {"client": "draft"}`)
	c.Facts = filepath.Join(t.TempDir(), "facts.json")
	write(t, c.Facts, []byte(`{"version":1,"methods":{
		"prompts/all":{"name":"AllPrompts","since":{"client":"draft"},"capability":{"draft":"server.prompts"}},
		"prompts/list":{"removed":{"client":{"in":"draft","reason":"draft","replacement":"prompts/all"}}}}}`))
	must(Run(c))
	if rows := string(snapshot(t, c.Out)["rows_gen.go"]); !strings.Contains(rows, `[]eras.Revision{"9999-12-31"}`) || strings.Contains(rows, last+`"}`) {
		t.Errorf("the rows are not the draft's alone:\n%s", rows)
	}
}
