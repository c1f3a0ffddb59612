package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

func describeSource(t *testing.T, source string) []string {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p\n"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return describe(pkg)
}

func TestOnlyABreakTakesALineAway(t *testing.T) {
	for _, c := range []struct {
		before, after string
		breaks        bool
	}{
		{"func F(a int) {}", "func F(b int) {}; func G() {}", false},
		{"func F(a int) {}", "func F(a int, b ...int) {}", true},
		{"func F[T any]() {}", "func F[T comparable]() {}", true},
		{"const C = 1", "const C = 2", true},
		{"var V int", "var V int64", true},
		{"type T struct{ A int }", "type T struct{ A, B, c int }", false},
		{"type T struct{ A int }", "type T struct{ B int }", true},
		{"type T struct{ A int }", "type T struct{ A int; b func() }", true},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}", true},
		{"type T int; func (T) M() {}", "type T = u; type u int; func (u) M() {}", false},
		{"type T struct{ u }; type u int; func (u) M() {}", "type T struct{ u }; type u int", true},
		{"type I interface{ A() }", "type I interface{ A(); B() }", true},
		{"type I interface{ A(); b() }", "type I interface{ A(); B(); b() }", false},
		{"type I interface{ int | string }", "type I interface{ int }", true},
	} {
		if gone := without(describeSource(t, c.before), describeSource(t, c.after)); (len(gone) > 0) != c.breaks {
			t.Errorf("from %q to %q these lines went: %q", c.before, c.after, gone)
		}
	}
}
