package gen

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestPublishedSchemasGiveOurModel(t *testing.T) {
	published, err := build(Config{Schemas: testenv.SpecDir(t)})
	if err != nil {
		t.Fatal(err)
	}
	ignoreDocs := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Doc" || p.Last().String() == ".Inputs" }, cmp.Ignore())
	if diff := cmp.Diff(must(build(Config{})), published, ignoreDocs); diff != "" {
		t.Errorf("(-ours +published):\n%s", diff)
	}
}

func snapshot(t *testing.T, dir string) output.Files {
	t.Helper()
	files := output.Files{}
	fsys := os.DirFS(dir)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(fsys, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestRunsAgreeWhereverTheyReadAndWrite(t *testing.T) {
	t.Parallel()
	first, second := t.TempDir(), t.TempDir()
	must(Run(Config{Out: first}))
	must(Run(Config{Out: second, Schemas: "../schema"}))
	a, b := snapshot(t, first), snapshot(t, second)
	if len(a) != len(b) || a["docs/methods.md"] == nil {
		t.Errorf("the runs wrote %d and %d files", len(a), len(b))
	}
	for name := range a {
		if !bytes.Equal(a[name], b[name]) {
			t.Errorf("%s differs", name)
		}
		if !strings.HasPrefix(name, "mcptypes/") && name != "docs/methods.md" {
			t.Errorf("%s does not compile outside the module", name)
		}
	}
}

// schemasWith returns a copy of the built-in inputs with one text replaced in one file.
func schemasWith(t *testing.T, file, old, replacement string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, schema.FS()); err != nil {
		t.Fatal(err)
	}
	content := must(fs.ReadFile(schema.FS(), file))
	if !bytes.Contains(content, []byte(old)) {
		t.Fatalf("%s does not hold %s", file, old)
	}
	write(t, filepath.Join(dir, file), bytes.ReplaceAll(content, []byte(old), []byte(replacement)))
	return dir
}

func TestFailedRunChangesNothing(t *testing.T) {
	t.Parallel()
	generated := []byte("// " + output.Header + "\n")
	for stage, c := range map[string]struct {
		config Config
		want   string
	}{
		"config": {Config{Package: "my-types"}, `"my-types" is not a Go package name`},
		"load":   {Config{Schemas: schemasWith(t, "2026-07-28.json", `"maxItems"`, `"maxContains"`)}, `keyword "maxContains"`},
		"model":  {Config{Schemas: schemasWith(t, "facts.json", `"JSONArray"`, `"NoSuchType"`)}, "/types/raw"},
		"matrix": {Config{Schemas: schemasWith(t, "2025-03-26.json", `"logging/setLevel"`, `"logging/set"`)}, "logging/setLevel"},
		"output": {Config{}, "methods.md: will not overwrite"},
	} {
		t.Run(stage, func(t *testing.T) {
			c.config.Out = t.TempDir()
			write(t, filepath.Join(c.config.Out, "mcptypes/old_gen.go"), generated)
			write(t, filepath.Join(c.config.Out, "docs/methods.md"), []byte("# Written by hand\n"))
			before := snapshot(t, c.config.Out)
			if _, err := Run(c.config); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
			if diff := cmp.Diff(before, snapshot(t, c.config.Out)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCheckListsDriftAndWritesNothing(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	write(t, filepath.Join(out, "mcptypes/old_gen.go"), []byte("// "+output.Header))
	write(t, filepath.Join(out, "docs/methods.md"), []byte("<!-- "+output.Header+" -->"))
	before := snapshot(t, out)
	_, err := Run(Config{Out: out, Check: true})
	if !errors.Is(err, ErrOutOfDate) {
		t.Fatalf("got %v, want ErrOutOfDate", err)
	}
	for _, want := range []string{"methods.md differs", "old_gen.go is no longer generated", "_gen.go is missing"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%v\nlacks %q", err, want)
		}
	}
	if diff := cmp.Diff(before, snapshot(t, out)); diff != "" {
		t.Error(diff)
	}
}
