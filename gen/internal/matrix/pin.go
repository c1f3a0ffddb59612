package matrix

import (
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// BuildPartial is [Build] without the demand that nothing is left open. Its live
// cells are as far as the inputs settle them, and it is not for generating.
func BuildPartial(in *load.Inputs, m *model.Model) *Matrix { return newBuilder(in, m).build() }

// Pin returns the part of m about some revisions and, unless they are nil,
// some methods. A method that is only removed there has no Params.
func (m *Matrix) Pin(revisions, methods []string) *Matrix {
	outside := func(revision string) bool { return !slices.Contains(revisions, revision) }
	out := &Matrix{Revisions: revisions, Extension: m.Extension}
	for _, method := range m.Methods {
		method = new(*method)
		method.Cells = drop(method.Cells, func(c Cell) bool { return outside(c.Revision) })
		if !slices.ContainsFunc(method.Cells, Cell.Live) {
			method.Params, method.Result = "", ""
		}
		mentioned := slices.ContainsFunc(method.Cells, func(c Cell) bool { return c.Status != NotYet })
		if mentioned && (methods == nil || slices.Contains(methods, method.Method)) {
			out.Methods = append(out.Methods, method)
		}
	}
	for _, e := range m.Errors {
		e.Codes = drop(e.Codes, func(c Code) bool { return outside(c.Revision) })
		if len(e.Codes) > 0 {
			out.Errors = append(out.Errors, e)
		}
	}
	out.Reserved = drop(m.Reserved, func(r Reserved) bool { return outside(r.Revision) })
	out.Deprecations = drop(m.Deprecations, func(d Deprecation) bool { return d.Since > revisions[len(revisions)-1] })
	return out
}

func drop[T any](list []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), unwanted)
}

// Types lists the names of the types that the cells and errors refer to.
func (m *Matrix) Types() (names []string) {
	for _, method := range m.Methods {
		for _, c := range method.Cells {
			names = append(names, c.Params)
			for _, r := range c.Results {
				names = append(names, r.Type)
			}
		}
	}
	for _, e := range m.Errors {
		for _, c := range e.Codes {
			names = append(names, c.Data)
		}
	}
	return drop(names, func(name string) bool { return name == "" })
}
