package emittypes

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

func (g *emitter) encoder(f *jen.File, t *model.Type) {
	self := jen.Op("*").Id("v")
	var body []jen.Code
	switch t.Kind {
	case model.Union:
		g.unionEncoder(f, t)
		return
	case model.Struct:
		for _, m := range t.Members {
			body = append(body, g.encodeMember(t, m)...)
		}
		body = append(body, g.must(gocode.Enc, t.Closed, t.Span).then(gocode.Enc("Closed", gocode.Extra()))...)
		body = append(append(body, g.memberRules(gocode.Enc, t)...), gocode.Enc("End", descriptor(t), gocode.Extra()))
	case model.Enum:
		body = []jen.Code{gocode.Enc("Enum", jen.String().Call(self), descriptor(t))}
	case model.Scalars:
		body = []jen.Code{gocode.Enc("Scalar", gocode.Field("scalar"), g.rulesOf(t.Underlying, t.GoName))}
	case model.ListOrConst:
		body = g.encodeListOrConst(t)
	case model.Defined:
		body = append([]jen.Code{g.write(t.Underlying, t.GoName, g.goType(t.Underlying).Call(self))}, g.bounds(gocode.Enc, t.Underlying)...)
	}
	gocode.EncodeMethod(f, t.GoName, t.Kind == model.Struct, body...)
}

func (g *emitter) encodeMember(t *model.Type, m *model.Member) []jen.Code {
	required := g.must(gocode.Enc, m.Required, t.Span)
	if !m.HasField() {
		return required.then(verbatim(constantMember(m) + ","))
	}
	key := gocode.JSONString(m.Name) + ":"
	write := append([]jen.Code{verbatim(key), g.encodeValue(t, m)}, g.bounds(gocode.Enc, m.Expr)...)
	if m.Plain {
		worthSending := required.or(is(gocode.RT("IsZero").Call(jen.Op("&").Add(field(m)))).not())
		return g.may(gocode.Enc, m.Revs, t.Span).and(worthSending).then(write...)
	}
	branches := []branch{{isSet(m).and(g.may(gocode.Enc, m.Revs, t.Span)), write}}
	if m.Essential && m.Revs != t.Span {
		branches = append(branches, branch{isSet(m), []jen.Code{gocode.Enc("Essential", jen.Lit(m.Name))}})
	}
	null := []jen.Code{verbatim(key + "null,")}
	if m.NullName != "" {
		branches = append(branches, branch{is(nullField(m)).and(g.may(gocode.Enc, m.Expr.Nullable, t.Span)), null})
	}
	if nullable := m.Expr.Nullable & m.Required; nullable != 0 {
		branches = append(branches, branch{g.must(gocode.Enc, nullable, t.Span), null})
	}
	if m.Default == "" {
		return chain(append(branches, branch{required, []jen.Code{gocode.Enc("Missing", jen.Lit(m.Name))}})...)
	}
	if required.always() {
		required = is(gocode.Enc("Stored")).not()
	}
	return chain(append(branches, branch{required, []jen.Code{verbatim(key + m.Default + ",")}})...)
}

func (g *emitter) encodeValue(t *model.Type, m *model.Member) *jen.Statement {
	x := field(m)
	if g.isPointer(m) && !g.hasMethods(m.Expr) {
		x = jen.Op("*").Add(x)
	}
	if m.Expr.Kind == model.Float {
		return gocode.Enc("FloatMember", x, gocode.Extra(), jen.Lit(m.Name))
	}
	if g.keepsOrder(m.Expr) {
		return gocode.RT("WriteOrderedMap").Call(jen.Id("e"), x, gocode.Extra(), jen.Lit(m.Name), g.writeFunc(m.Expr.Elem, t.GoName+m.GoName))
	}
	return g.write(m.Expr, t.GoName+m.GoName, x)
}

// verbatim writes JSON text that is known when generating.
func verbatim(text string) *jen.Statement { return gocode.Enc("Key", gocode.Literal(text)) }

func constantMember(m *model.Member) string {
	if m.Expr.Kind != model.Const {
		return gocode.JSONString(m.Name) + ":" + m.Expr.Bounds[0].Values[0]
	}
	return gocode.JSONString(m.Name) + ":" + gocode.JSONString(m.Expr.Value)
}
