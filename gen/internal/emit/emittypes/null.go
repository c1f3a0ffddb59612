package emittypes

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

func notNull(e *model.Expr) *model.Expr {
	e = new(*e)
	e.Nullable = 0
	return e
}

// readOrNull returns a function that decodes an element, and null as nil.
func (g *emitter) readOrNull(e *model.Expr, name string) *jen.Statement {
	item := jen.Id("item")
	if !g.hasNil(e) {
		item = jen.Op("&").Id("item")
	}
	return jen.Func().Params(gocode.DecParam()).Add(g.elemType(e)).Block(slices.Concat(
		g.may(gocode.Dec, e.Nullable, e.Revs).and(is(gocode.Dec("Null"))).then(jen.Return(jen.Nil())),
		[]jen.Code{jen.Id("item").Op(":=").Add(g.read(e, name))},
		g.bounds(gocode.Dec, e),
		[]jen.Code{jen.Return(item)},
	)...)
}

// writeOrNull returns a function that encodes an element, and nil as null.
func (g *emitter) writeOrNull(e *model.Expr, name string) *jen.Statement {
	item := jen.Id("item")
	if !g.hasNil(e) && !g.hasMethods(e) {
		item = jen.Op("*").Id("item")
	}
	return jen.Func().Params(gocode.EncParam(), jen.Id("item").Add(g.elemType(e))).Block(chain(
		branch{is(jen.Id("item").Op("!=").Nil()), append([]jen.Code{g.write(e, name, item)}, g.bounds(gocode.Enc, e)...)},
		branch{g.may(gocode.Enc, e.Nullable, e.Revs), []jen.Code{gocode.Enc("Null")}},
		branch{body: []jen.Code{gocode.Enc("Nil", jen.Lit("a value"))}},
	)...)
}

// nullField is the field that tells a member's null from its absence.
func nullField(m *model.Member) *jen.Statement { return gocode.Field(m.NullName) }
