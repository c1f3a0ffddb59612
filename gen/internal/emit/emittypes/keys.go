package emittypes

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// keys prints the functions that read and write members kept in another package's Extra.
func (g *emitter) keys(f *jen.File) {
	for _, k := range g.Keys {
		g.keyGetter(f, k)
		g.keySetter(f, k)
	}
}

// keyValue is the type in which a key's value is passed, and the functions that code it.
func (g *emitter) keyValue(k model.Key) (goType, read, write *jen.Statement) {
	if t := g.goType(k.Expr); g.isKind(k.Expr, model.Struct) {
		return jen.Op("*").Add(t), gocode.RT("New").Types(t), gocode.RT("WritePointer").Types(t)
	}
	return g.elemType(k.Expr), g.readFunc(k.Expr, k.GoName), g.writeFunc(k.Expr, k.GoName)
}

func (g *emitter) keyParams(k model.Key, more ...jen.Code) []jen.Code {
	return append([]jen.Code{jen.Id("rev").Qual(gocode.ErasPath, "Revision"), jen.Id("in").Op("*").Add(typeName(g.Type(k.Holder)))}, more...)
}

func (g *emitter) keyType(k model.Key) *jen.Statement {
	return jen.Op("&").Add(g.typeLiteral(k.Definition, k.Expr.Revs, nil))
}

func (g *emitter) keyGetter(f *jen.File, k model.Key) {
	goType, read, _ := g.keyValue(k)
	gocode.Comment(f.Group, k.Getter+" decodes the member "+gocode.JSONString(k.Name)+". It reports false if in is nil or lacks the member.", k.Doc)
	f.Func().Id(k.Getter).Params(g.keyParams(k, jen.Id("opts").Op("...").Qual(gocode.CodecPath, "Option"))...).
		Params(jen.Id("value").Add(goType), jen.Id("ok").Bool(), jen.Err().Error()).Block(
		jen.If(jen.Id("in").Op("==").Nil()).Block(jen.Return(jen.Id("value"), jen.False(), jen.Nil())),
		jen.Return(gocode.RT("GetExtra").Call(jen.Id("rev"), jen.Id("in").Dot("Extra"), jen.Lit(k.Name),
			gocode.RT("Apply").Call(jen.Id("opts")), g.keyType(k), read)),
	)
	f.Line()
}

func (g *emitter) keySetter(f *jen.File, k model.Key) {
	goType, _, write := g.keyValue(k)
	gocode.Comment(f.Group, k.Setter+" encodes value as the member "+gocode.JSONString(k.Name)+". After an error, in is as it was.")
	f.Func().Id(k.Setter).Params(g.keyParams(k, jen.Id("value").Add(goType))...).Error().Block(
		jen.Var().Id("extra").Op("*").Qual(gocode.CodecPath, "Extra"),
		jen.If(jen.Id("in").Op("!=").Nil()).Block(jen.Id("extra").Op("=").Op("&").Id("in").Dot("Extra")),
		jen.Return(gocode.RT("SetExtra").Call(jen.Id("rev"), jen.Id("extra"), jen.Lit(k.Name), g.keyType(k), jen.Id("value"), write)),
	)
	f.Line()
}
