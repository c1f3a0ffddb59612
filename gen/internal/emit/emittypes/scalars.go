package emittypes

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// A variant is one form that a union of scalars may take.
type variant struct {
	kinds   model.Kinds
	name    string // in the constructor and the accessor
	runtime string // in genrt
	noun    string
	goType  func() *jen.Statement
}

var variants = []variant{
	{model.KindString, "String", "Text", "a string", jen.String},
	{model.KindInteger, "Int", "Int", "an integer", jen.Int64},
	{model.KindFraction, "Number", "Float", "a number", jen.Float64},
	{model.KindBool, "Bool", "Bool", "a boolean", jen.Bool},
	{model.KindArray, "Strings", "List", "a list of strings", func() *jen.Statement { return jen.Index().String() }},
}

func (g *emitter) scalarsType(f *jen.File, t *model.Type) {
	g.typeComment(f, t, "Values can be compared with ==. The zero value cannot be encoded.")
	f.Type().Id(t.GoName).Struct(jen.Id("scalar").Add(gocode.RT("Scalar")))
	scalar := func() *jen.Statement { return gocode.Field("scalar") }
	for _, v := range variants {
		revs := kindRevs(t.Underlying, v.kinds) & t.Revs
		if revs == 0 {
			continue
		}
		doc := v.name + t.GoName + " returns the " + t.GoName + " for " + v.noun + "."
		if revs != t.Revs {
			doc += " This form exists " + g.span(revs) + "."
		}
		f.Line()
		gocode.Comment(f.Group, doc)
		f.Func().Id(v.name + t.GoName).Params(jen.Id("value").Add(v.goType())).Id(t.GoName).
			Block(jen.Return(jen.Id(t.GoName).Values(gocode.RT(v.runtime + "Scalar").Call(jen.Id("value")))))
		f.Line()
		gocode.Comment(f.Group, "As"+v.name+" returns the value, if it is "+v.noun+".")
		gocode.ValueMethod(f, t.GoName, "As"+v.name).Params().Params(jen.Id("value").Add(v.goType()), jen.Id("ok").Bool()).
			Add(gocode.OneLine(jen.Return(scalar().Dot(v.runtime).Call())))
	}
	f.Line()
	gocode.Comment(f.Group, "Equal reports whether v == other.")
	gocode.ValueMethod(f, t.GoName, "Equal").Params(jen.Id("other").Id(t.GoName)).Bool().
		Add(gocode.OneLine(jen.Return(jen.Id("v").Op("==").Id("other"))))
	f.Line()
	gocode.Comment(f.Group, "String returns the value as JSON.")
	gocode.ValueMethod(f, t.GoName, "String").Params().String().Add(gocode.OneLine(jen.Return(jen.String().Call(scalar()))))
}

// kindRevs returns the revisions in which raw JSON may be of some kinds.
func kindRevs(e *model.Expr, kinds model.Kinds) (revs model.Set) {
	for _, s := range e.Shapes {
		if s.Shape == nil || s.Shape.Kinds&kinds != 0 {
			revs |= s.Revs
		}
	}
	return revs
}
