package emittypes

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// definitions prints New, which finds a type by the name of its definition.
func (g *emitter) definitions(f *jen.File) {
	rev := func() *jen.Statement { return jen.Id("rev") }
	var names []string
	bodies := map[string][]jen.Code{}
	for _, d := range g.Definitions {
		if !slices.Contains(names, d.Name) {
			names = append(names, d.Name)
		}
		var renamed cond
		if e := d.Expr; e.Kind == model.Named && (d.Revs != g.Type(e.Name).Revs || g.isDefinedTwice(d.Name)) {
			renamed = is(jen.Parens(g.enclosingWindow(d.Revs)).Dot("Has").Call(rev()))
		}
		bodies[d.Name] = append(bodies[d.Name], renamed.then(jen.Id("v").Op("=").Add(g.newValue(d)))...)
	}
	gocode.Comment(f.Group, "New returns an empty value of the schema definition with the given name, for programs that "+
		"learn the name as they run. It reports false if the revision has no such definition, or if it describes a whole message.")
	f.Func().Id("New").Params(rev().Qual(gocode.ErasPath, "Revision"), jen.Id("definition").String()).
		Params(jen.Qual(gocode.CodecPath, "Value"), jen.Bool()).Block(
		jen.Var().Id("v").Qual(gocode.CodecPath, "Value"),
		jen.Switch(jen.Id("definition")).BlockFunc(func(s *jen.Group) {
			for _, name := range names {
				s.Case(jen.Lit(name)).Block(bodies[name]...)
			}
		}),
		jen.If(gocode.IsNil().Op("||").Op("!").Id("v").Dot("WireType").Call().Dot("In").Call(rev())).Block(jen.Return(jen.Nil(), jen.False())),
		jen.Return(jen.Id("v"), jen.True()),
	)
}

func (g *emitter) isDefinedTwice(name string) bool {
	return len(slices.DeleteFunc(slices.Clone(g.Definitions), func(d model.Definition) bool { return d.Name != name })) > 1
}

func (g *emitter) newValue(d model.Definition) *jen.Statement {
	e := d.Expr
	if g.hasMethods(e) && e.Nullable == 0 {
		return jen.New(g.goType(e))
	}
	t := jen.Op("&").Add(g.typeLiteral(d.Name, d.Revs, nil))
	if e.Kind == model.Named && g.Type(e.Name).Package == "" {
		t = descriptor(g.Type(e.Name))
	}
	return jen.Op("&").Add(gocode.RT("Box")).Types(g.elemType(e)).Add(gocode.Lines(
		keyed("Type", t), keyed("Decode", g.readFunc(e, d.Name)), keyed("Encode", g.writeFunc(e, d.Name))))
}
