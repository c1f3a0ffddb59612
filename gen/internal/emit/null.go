package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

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
	return jen.Func().Params(decParam()).Add(g.elemType(e)).Block(slices.Concat(
		g.may(dec, e.Nullable, e.Revs).and(is(dec("Null"))).guard(jen.Return(jen.Nil())),
		[]jen.Code{jen.Id("item").Op(":=").Add(g.read(e, name))},
		g.bounds(dec, e),
		[]jen.Code{jen.Return(item)},
	)...)
}

// writeOrNull returns a function that encodes an element, and nil as null.
func (g *emitter) writeOrNull(e *model.Expr, name string) *jen.Statement {
	item := jen.Id("item")
	if !g.hasNil(e) && !g.hasMethods(e) {
		item = jen.Op("*").Id("item")
	}
	return jen.Func().Params(encParam(), jen.Id("item").Add(g.elemType(e))).Block(chain(
		branch{is(jen.Id("item").Op("!=").Nil()), append([]jen.Code{g.write(e, name, item)}, g.bounds(enc, e)...)},
		branch{g.may(enc, e.Nullable, e.Revs), []jen.Code{enc("Null")}},
		branch{body: []jen.Code{enc("Nil", jen.Lit("a value"))}},
	)...)
}

// nullField is the field that tells a member's null from its absence.
func nullField(m *model.Member) *jen.Statement { return jen.Id("v").Dot(m.NullName) }
