package emit

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/model"
)

func (g *emitter) encoder(f *jen.File, t *model.Type) {
	self := jen.Op("*").Id("v")
	start := enc("From", isNil())
	var body []jen.Code
	switch t.Kind {
	case model.Union:
		g.unionEncoder(f, t)
		return
	case model.Struct:
		start = enc("Begin", isNil())
		for _, m := range t.Members {
			body = append(body, g.encodeMember(t, m)...)
		}
		body = append(body, g.must(enc, t.Closed, t.Span).guard(enc("Closed", extra()))...)
		body = append(append(body, g.memberRules(enc, t)...), enc("End", descriptor(t), extra()))
	case model.Enum:
		body = []jen.Code{enc("Enum", jen.String().Call(self), descriptor(t))}
	case model.Scalars:
		body = []jen.Code{enc("Scalar", jen.Id("v").Dot("scalar"), g.rulesOf(t.Underlying, t.GoName))}
	case model.Defined:
		body = append([]jen.Code{g.write(t.Underlying, t.GoName, g.goType(t.Underlying).Call(self))}, g.bounds(enc, t.Underlying)...)
	}
	encodeMethod(f, t.GoName, start, body...)
}

func encodeMethod(f *jen.File, goName string, start *jen.Statement, body ...jen.Code) {
	Comment(f.Group, "EncodeWire is for the codec. Use codec.Marshal.")
	method(f, goName, "EncodeWire").Params(encParam()).Block(append(is(start).not().guard(jen.Return()), body...)...)
	f.Line()
}

func (g *emitter) encodeMember(t *model.Type, m *model.Member) []jen.Code {
	required := g.must(enc, m.Required, t.Span)
	if !m.HasField() {
		return required.guard(verbatim(constantMember(m) + ","))
	}
	key := jsonString(m.Name) + ":"
	write := append([]jen.Code{verbatim(key), g.encodeValue(t, m)}, g.bounds(enc, m.Expr)...)
	if m.Plain {
		worthSending := required.or(is(rt("IsZero").Call(jen.Op("&").Add(field(m)))).not())
		return g.may(enc, m.Revs, t.Span).and(worthSending).guard(write...)
	}
	branches := []branch{{isSet(m).and(g.may(enc, m.Revs, t.Span)), write}}
	if m.Essential && m.Revs != t.Span {
		branches = append(branches, branch{isSet(m), []jen.Code{enc("Essential", jen.Lit(m.Name))}})
	}
	null := []jen.Code{verbatim(key + "null,")}
	if m.NullName != "" {
		branches = append(branches, branch{is(nullField(m)).and(g.may(enc, m.Expr.Nullable, t.Span)), null})
	}
	if nullable := m.Expr.Nullable & m.Required; nullable != 0 {
		branches = append(branches, branch{g.must(enc, nullable, t.Span), null})
	}
	if m.Default == "" {
		return chain(append(branches, branch{required, []jen.Code{enc("Missing", jen.Lit(m.Name))}})...)
	}
	if required.always() {
		required = is(enc("Stored")).not()
	}
	return chain(append(branches, branch{required, []jen.Code{verbatim(key + m.Default + ",")}})...)
}

func (g *emitter) encodeValue(t *model.Type, m *model.Member) *jen.Statement {
	x := field(m)
	if g.isPointer(m) && !g.hasMethods(m.Expr) {
		x = jen.Op("*").Add(x)
	}
	if m.Expr.Kind == model.Float {
		return enc("FloatMember", x, extra(), jen.Lit(m.Name))
	}
	if g.keepsOrder(m.Expr) {
		return rt("WriteOrderedMap").Call(jen.Id("e"), x, extra(), jen.Lit(m.Name), g.writeFunc(m.Expr.Elem, t.GoName+m.GoName))
	}
	return g.write(m.Expr, t.GoName+m.GoName, x)
}

// verbatim writes JSON text that is known when generating.
func verbatim(text string) *jen.Statement {
	if strconv.CanBackquote(text) {
		return enc("Key", jen.Op("`"+text+"`"))
	}
	return enc("Key", jen.Lit(text))
}

func constantMember(m *model.Member) string {
	if m.Expr.Kind != model.Const {
		return jsonString(m.Name) + ":" + m.Expr.Bounds[0].Values[0]
	}
	return jsonString(m.Name) + ":" + jsonString(m.Expr.Value)
}

func jsonString(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}
