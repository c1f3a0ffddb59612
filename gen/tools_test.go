package gen_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/gen"
)

func TestToolsJoinTheFoldersPackage(t *testing.T) {
	const list = "../examples/tools/tools.json"
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte("package main\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for out, want := range map[string]string{dir: "main", filepath.Join(dir, "todo"): "todo", filepath.Join(dir, "to-do"): "tools"} {
		summary, err := gen.Run(gen.Config{Tools: list, Out: out})
		code, _ := os.ReadFile(filepath.Join(out, "tools_gen.go"))
		if err != nil || summary.String() != "2 tools, 4 types, 4 of 4 arguments typed" || !strings.Contains(string(code), "\npackage "+want+"\n") {
			t.Errorf("%s: got %v, %v; want package %s", out, summary, err, want)
		}
	}
	if _, err := gen.Run(gen.Config{Tools: list, Out: "../examples/tools/todo", Check: true}); err != nil {
		t.Error(err)
	}
}

func TestBadToolsWriteNothing(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	for _, file := range []string{"missing.json", "tools_test.go"} {
		_, err := gen.Run(gen.Config{Tools: file, Out: out})
		if _, written := os.Stat(out); err == nil || !strings.Contains(err.Error(), file) || !errors.Is(written, fs.ErrNotExist) {
			t.Errorf("%s: got %v, and for the folder %v", file, err, written)
		}
	}
}
