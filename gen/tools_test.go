package gen_test

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/gen"
)

func TestToolsJoinTheFoldersPackage(t *testing.T) {
	const list = "../examples/tools/contract.json"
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
	if _, err := gen.RunFile("../examples/tools/mcpwire.json", gen.FileOptions{Check: true}); err != nil {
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

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheManualsSettings(t *testing.T) {
	page, err := os.ReadFile("../docs/generate-tools.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"mcpwire.json": regexp.MustCompile("(?s)```json\n(.*?)```").FindStringSubmatch(string(page))[1],
		"shop.json": `{"resources": [{"name": "r", "uri": "x:/r"}], "tools": [{"name": "admin_wipe"}, {"name": "API-post-order", "inputSchema": {"type": "object",
			"properties": {"sku": {"type": "string"}, "by": {"type": "string", "format": "date-time"}, "price": {"$ref": "#/$defs/Money"}, "op": {"enum": ["<"]}},
			"$defs": {"Money": {"type": "string"}}}}]}`,
	})
	summaries, err := gen.RunFile(filepath.Join(dir, "mcpwire.json"), gen.FileOptions{})
	if err != nil || summaries[0].String() != "1 tool, 2 types, 4 of 4 arguments typed" {
		t.Fatalf("got %v, %v", summaries, err)
	}
	code, _ := os.ReadFile(filepath.Join(dir, "shop", "types_gen.go"))
	for _, want := range []string{"type OrderArgs struct", "SKU *string", "By *time.Time", "Price *money.Amount", `Cheaper OrderOp = "<"`} {
		if !strings.Contains(string(code), want) {
			t.Errorf("the code lacks %q", want)
		}
	}
}

func TestEachFaultySettingHasItsPlace(t *testing.T) {
	dir := t.TempDir()
	for entry, want := range map[string]string{
		`"contract":"c.json","skip":["b"],"rename":{"tools/c":"C"}`: `1:55: /generate/0/skip/0: "b" matches nothing.*\n.*:1:70: /generate/0/rename/tools~1c: nothing`,
		`"tools":"c.json","skip":["a"]`:                             `/generate/0/skip: "skip" goes only with "contract"`,
		`"tools":"c.json","contract":"c.json"`:                      `/generate/0/contract: a contract needs a package of its own`,
	} {
		writeFiles(t, dir, map[string]string{"c.json": `[{"name":"a","inputSchema":{"type":"object"}}]`, "mcpwire.json": `{"version":1,"generate":[{` + entry + `}]}`})
		_, err := gen.RunFile(filepath.Join(dir, "mcpwire.json"), gen.FileOptions{})
		if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}

func TestARunKeepsMeaningsAndRemovesWhatAKilledOneLeft(t *testing.T) {
	dir, writes := t.TempDir(), 0
	run := func(values string) error {
		writeFiles(t, dir, map[string]string{"t.json": `[{"name":"t","inputSchema":{"type":"object","properties":{"op":{"enum":[` + values + `]}}}}]`})
		_, err := gen.Run(gen.Config{Tools: filepath.Join(dir, "t.json"), Out: dir, BeforeWrite: func() { writes++ }})
		return err
	}
	left := ".mcpwire-" + rand.Text()
	writeFiles(t, dir, map[string]string{left: "", ".mcpwire-notes": ""})
	if err := run(`"<"`); err != nil {
		t.Fatal(err)
	}
	if hidden, _ := filepath.Glob(filepath.Join(dir, ".mcpwire-*")); len(hidden) != 1 || filepath.Base(hidden[0]) == left {
		t.Errorf("got %v, want the user's file alone", hidden)
	}
	if err := run(`">","<"`); err == nil || !strings.Contains(err.Error(), "TOpValue stands for") || writes != 1 {
		t.Errorf("got %v, and %d writes", err, writes)
	}
}
