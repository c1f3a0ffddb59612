package emitrows_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/gen/internal/emit/emitrows"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

const hostile = "gone */\nfunc init() { panic(0) } | <b>"

// future is a table for revisions that this module does not know, over its own types.
func future() (*matrix.Matrix, *model.Model) {
	live := matrix.Cell{
		Revision: "2031-01-01", Sender: matrix.Client, Kind: matrix.Request, Status: matrix.Active, Since: "2031-01-01",
		Params: "ReadResourceRequestParams", NameFrom: "uri", Results: []matrix.Result{{Type: "EmptyResult"}},
	}
	removed := matrix.Cell{
		Revision: "2032-01-01", Sender: matrix.Client, Kind: matrix.Request, Status: matrix.Removed, Since: "2032-01-01",
		Reason: hostile, Replacement: "nothing",
	}
	return &matrix.Matrix{
			Revisions: []string{live.Revision, removed.Revision}, Extension: "com.example/x",
			Methods: []*matrix.Method{{
				Method: "x/touch", GoName: "Touch", Doc: hostile, Params: live.Params, Result: "EmptyResult", Cells: []matrix.Cell{live, removed},
			}},
			Additions: []matrix.Addition{{
				Method: "x/touch", Revision: live.Revision, Sender: matrix.Client, Result: matrix.Result{Type: "Task", ShownBy: "taskId"},
			}},
			Errors: []matrix.Error{{GoName: "Busy", Meaning: hostile, Codes: []matrix.Code{{Revision: live.Revision, Code: 1}, {Revision: removed.Revision, Code: 2}}}},
		}, &model.Model{Types: []*model.Type{
			{Name: "EmptyResult", GoName: "EmptyResult"},
			{Name: live.Params, GoName: live.Params, Members: []*model.Member{{Name: "uri", GoName: "URI"}}},
			{Name: "Task", GoName: "Task"},
		}}
}

const program = `package main

import (
	"fmt"

	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func main() {
	t, err := tables.New(Rows())
	if err != nil {
		panic(err)
	}
	row, _ := t.Lookup(MethodTouch, "2031-01-01", tables.Client)
	name, _ := row.Name(&mcptypes.ReadResourceRequestParams{URI: "a:b"})
	later, _ := t.Lookup(MethodTouch, "2032-01-01", tables.Client)
	fmt.Println(Touch.Owns(row), name, row.Results()[1].Extension, t.TranslateError(&jsonrpc.Error{Code: CodeBusy}, "2032-01-01").Code, later.Reason)
}
`

func TestRowsWorkFromAnotherPackage(t *testing.T) {
	mx, m := future()
	files, err := emitrows.Files(mx, m, emitrows.Target{Package: "main", Types: emitrows.Core.Types, Func: "Rows"})
	if err != nil {
		t.Fatal(err)
	}
	files["main.go"] = []byte(program)
	dir, args := t.TempDir(), []string{"run"}
	for name, source := range files {
		args = append(args, filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), source, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := exec.Command("go", args...).CombinedOutput()
	if want := "true a:b com.example/x 2 " + hostile + "\n"; string(got) != want || err != nil {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestNameClash(t *testing.T) {
	mx, m := future()
	mx.Methods[0].GoName = "Task"
	_, err := emitrows.Files(mx, m, emitrows.Target{Package: "wire", Func: "Rows"})
	if err == nil || !strings.Contains(err.Error(), "the type Task and the method x/touch both need the Go name Task") {
		t.Errorf("got %v", err)
	}
}

func ExampleMarkdown() {
	mx, _ := future()
	for line := range strings.Lines(string(emitrows.Markdown(mx))) {
		if strings.Contains(line, "x/touch") {
			fmt.Print(line)
		}
	}
	// Output:
	// | `x/touch` | client | active | removed |
	// | `x/touch` | `Touch` | `ReadResourceRequestParams` | `EmptyResult` |  | name header from `uri` |
	// | `x/touch` | client | 2032-01-01 | gone \*/ func init() { panic(0) } \| \<b> | nothing |
}
