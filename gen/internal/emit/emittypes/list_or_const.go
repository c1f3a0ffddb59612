package emittypes

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

func (g *emitter) listOrConstType(f *jen.File, t *model.Type) {
	g.typeComment(f, t, "Set at most one field. The zero value is an empty list.")
	f.Type().Id(t.GoName).StructFunc(func(s *jen.Group) {
		gocode.Comment(s, model.ItemsField+" is the list.")
		s.Id(model.ItemsField).Add(g.goType(t.Underlying))
		for _, v := range t.Values {
			gocode.Comment(s, v.GoName+" says that the value is "+strconv.Quote(v.Value)+", and no list.")
			s.Id(v.GoName).Bool()
		}
	})
}

func (g *emitter) decodeListOrConst(t *model.Type) []jen.Code {
	var cases []jen.Code
	for _, v := range t.Values {
		cases = append(cases, jen.Case(jen.Lit(v.Value)).Block(gocode.Field(v.GoName).Op("=").True()))
	}
	list := gocode.Field(model.ItemsField).Op("=").Add(g.read(t.Underlying, t.GoName))
	return []jen.Code{
		jen.Op("*").Id("v").Op("=").Id(t.GoName).Values(),
		jen.Switch(gocode.Dec("Peek")).Block(
			jen.Case(jen.LitRune('[')).Block(append([]jen.Code{list}, g.bounds(gocode.Dec, t.Underlying)...)...),
			jen.Case(jen.LitRune('"')).Block(jen.Switch(gocode.Dec("Enum", descriptor(t))).Block(cases...)),
			jen.Default().Block(gocode.Dec("Mismatch", jen.Lit(listOrConstText(t)))),
		),
	}
}

func (g *emitter) encodeListOrConst(t *model.Type) []jen.Code {
	items := gocode.Field(model.ItemsField)
	anyEarlier := is(jen.Len(items).Op(">").Lit(0))
	several := cond{never: true}
	var cases []jen.Code
	for _, v := range t.Values {
		set := is(gocode.Field(v.GoName))
		several, anyEarlier = several.or(anyEarlier.and(set)), anyEarlier.or(set)
		cases = append(cases, jen.Case(set.expr()).Block(gocode.Enc("Enum", jen.Lit(v.Value), descriptor(t))))
	}
	refuse := jen.Case(several.expr()).Block(gocode.Enc("Fail", gocode.RT("Invalid"), jen.Lit(listOrConstText(t)), jen.Lit("more than one of them")))
	list := jen.Default().Block(append([]jen.Code{g.write(t.Underlying, t.GoName, items)}, g.bounds(gocode.Enc, t.Underlying)...)...)
	return []jen.Code{jen.Switch().Block(append(append([]jen.Code{refuse}, cases...), list)...)}
}

func listOrConstText(t *model.Type) string {
	forms := []string{"an array"}
	for _, v := range t.Values {
		forms = append(forms, strconv.Quote(v.Value))
	}
	return strings.Join(forms, " or ")
}
