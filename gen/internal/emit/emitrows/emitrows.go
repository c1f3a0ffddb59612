// Package emitrows prints a method matrix: as Go that declares its rows,
// descriptors and error codes for package tables, and as a page of the manual.
package emitrows

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// A Target says where the Go goes.
type Target struct {
	Package string // the package's name
	Path    string // its import path, needed only if it is package tables itself
	Types   string // the import path of the model's types, or empty if they are in the package
	Func    string // the function that returns the rows
}

// Core is the target for the core protocol's own table.
var Core = Target{Package: "tables", Path: gocode.TablesPath, Types: gocode.TypesPath, Func: "coreRows"}

// Files returns the Go files by name.
func Files(mx *matrix.Matrix, m *model.Model, target Target) (map[string][]byte, error) {
	p := &printer{matrix: mx, model: m, target: target}
	if err := p.checkNames(); err != nil {
		return nil, err
	}
	parts := map[string]func(*jen.File){}
	if len(mx.Methods)+len(mx.Additions)+len(mx.Errors)+len(mx.Deprecations) > 0 {
		parts["rows_gen.go"] = p.rows
	}
	if mx.Extension != "" {
		parts["extension_gen.go"] = p.identifier
	}
	// Package dispatch works on the core's types, so only an extension of them can use it.
	if len(mx.Methods) > 0 && m.Core != nil {
		parts["handlers_gen.go"] = p.handlers
	}
	if len(mx.Methods) > 0 {
		parts["methods_gen.go"] = p.methods
	}
	if len(mx.Errors) > 0 {
		parts["codes_gen.go"] = p.codes
	}
	files := map[string][]byte{}
	for name, fill := range parts {
		f := gocode.NewFile(target.Path, target.Package)
		fill(f)
		source, err := gocode.Render(f)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files[name] = source
	}
	return files, nil
}

type printer struct {
	matrix *matrix.Matrix
	model  *model.Model
	target Target
}

// checkNames refuses two declarations of one name in the target package.
func (p *printer) checkNames() error {
	owners := map[string]string{p.target.Func: "the function that returns the rows"}
	if p.target.Types == "" {
		maps.Copy(owners, p.model.Names)
		for _, t := range p.model.Types {
			owners[t.GoName] = "the type " + t.Name
		}
	}
	var wanted [][2]string
	for _, m := range p.matrix.Methods {
		wanted = append(wanted, [2]string{m.GoName, "the method " + m.Method}, [2]string{methodConstant(m), "the method " + m.Method})
	}
	for _, e := range p.matrix.Errors {
		wanted = append(wanted, [2]string{codeConstant(e), "the error " + e.GoName})
	}
	for _, w := range wanted {
		name, owner := w[0], w[1]
		if other, taken := owners[name]; taken {
			return fmt.Errorf("%s and %s both need the Go name %s: rename one in the facts", other, owner, name)
		}
		owners[name] = owner
	}
	return nil
}

func methodConstant(m *matrix.Method) string { return "Method" + m.GoName }
func codeConstant(e matrix.Error) string     { return "Code" + e.GoName }

func tables(name string) *jen.Statement { return jen.Qual(gocode.TablesPath, name) }

// declared refers to a name in the package of a type.
func (p *printer) declared(t *model.Type, name string) *jen.Statement {
	if path := cmp.Or(t.Package, p.target.Types); path != "" {
		return jen.Qual(path, name)
	}
	return jen.Id(name)
}

// valueType is the Go type by which a model type is a codec.Value.
func (p *printer) valueType(name string) *jen.Statement {
	t := p.model.Type(name)
	if t.Kind == model.Union {
		return p.declared(t, t.GoName)
	}
	return jen.Op("*").Add(p.declared(t, t.GoName))
}

// A run is one value that holds in consecutive revisions.
type run[T any] struct {
	value     T
	revisions []string
}

// runs groups consecutive values that are the same, but for their revision.
func runs[T any](values []T, revision func(T) string, same func(a, b T) bool) []run[T] {
	var list []run[T]
	for _, v := range values {
		if n := len(list); n == 0 || !same(list[n-1].value, v) {
			list = append(list, run[T]{value: v})
		}
		last := &list[len(list)-1]
		last.revisions = append(last.revisions, revision(v))
	}
	return list
}

// span says "in A" or "from A to B", or "since A" for a run that reaches the newest revision.
func (r run[T]) span(mx *matrix.Matrix) string {
	first, last := r.revisions[0], r.revisions[len(r.revisions)-1]
	switch last {
	case mx.Revisions[len(mx.Revisions)-1]:
		return "since " + first
	case first:
		return "in " + first
	}
	return "from " + first + " to " + last
}

// cellRuns groups one sender's cells, leaving out those before its first.
func cellRuns(m *matrix.Method, sender matrix.Sender, same func(a, b matrix.Cell) bool) []run[matrix.Cell] {
	var cells []matrix.Cell
	for _, c := range m.Cells {
		if c.Sender == sender && c.Status != matrix.NotYet {
			cells = append(cells, c)
		}
	}
	return runs(cells, func(c matrix.Cell) string { return c.Revision }, same)
}

var senders = []matrix.Sender{matrix.Client, matrix.Server}
