// Package emiteras prints the generated part of package eras: the list of
// revisions.
package emiteras

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
)

// Revisions returns the Go source that declares the revisions, given oldest
// first, and the date on which the modern era begins.
func Revisions(revisions []string, modernSince string) ([]byte, error) {
	var constants, names []jen.Code
	for _, r := range revisions {
		name := "V" + strings.ReplaceAll(r, "-", "")
		constants = append(constants, jen.Id(name).Id("Revision").Op("=").Lit(r))
		names = append(names, jen.Id(name))
	}
	list := jen.Index().Id("Revision")

	f := gocode.NewFile("", "eras")
	f.Comment("The revisions that this module knows.")
	f.Const().Defs(constants...)
	f.Const().Id("firstModern").Id("Revision").Op("=").Lit(modernSince)
	f.Comment("All returns the known revisions, oldest first, in a new slice.")
	f.Func().Id("All").Params().Add(list).Block(jen.Return(list.Clone().Values(names...)))
	return gocode.Render(f)
}
