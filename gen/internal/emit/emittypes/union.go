package emittypes

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

const unknownArm = "UnknownArm"

// unionFunc names a union's decoder or encoder. Those of an exported union are
// exported, for generated code in other packages.
func unionFunc(verb string, t *model.Type) *jen.Statement { return declared(t, unionFuncName(verb, t)) }

func unionFuncName(verb string, t *model.Type) string {
	if !token.IsExported(t.GoName) {
		verb = strings.ToLower(verb)
	}
	return verb + "Wire" + capital(t.GoName)
}

func capital(name string) string { return model.Namer{}.Words(name) }

func marker(f *jen.File, arm string, union *model.Type) {
	if !union.IsSealed() {
		return
	}
	f.Func().Params(jen.Op("*").Id(arm)).Id("is" + capital(union.GoName)).Params().Block()
}

func (g *emitter) unionType(f *jen.File, t *model.Type) {
	var arms []string
	for _, arm := range t.Arms {
		text := fmt.Sprintf("[*%#v]", typeName(g.Type(arm.Type)))
		if revs := arm.Revs & t.Revs; revs != t.Revs {
			text += " (" + g.span(revs) + ")"
		}
		arms = append(arms, text)
	}
	doc := "It is one of " + strings.Join(arms, ", ") + "."
	if t.Tag != "" {
		doc += " Lenient decoding may also give an [*" + unknownArm + "]."
	}
	g.typeComment(f, t, doc)
	f.Type().Id(t.GoName).InterfaceFunc(func(methods *jen.Group) {
		methods.Qual(gocode.CodecPath, "Value")
		if t.IsSealed() {
			methods.Id("is" + capital(t.GoName)).Params()
		}
	})
	f.Line()
	for _, arm := range t.Arms {
		marker(f, g.Type(arm.Type).GoName, t)
	}
	if !token.IsExported(t.GoName) {
		return
	}
	f.Line()
	gocode.Comment(f.Group, "Unmarshal"+t.GoName+" is codec.Unmarshal for the union "+t.GoName+".")
	f.Func().Id("Unmarshal"+t.GoName).
		Params(jen.Id("rev").Qual(gocode.ErasPath, "Revision"), jen.Id("data").Index().Byte(), jen.Id("opts").Op("...").Qual(gocode.CodecPath, "Option")).
		Params(jen.Id(t.GoName), jen.Error()).
		Block(jen.Return(gocode.RT("Unmarshal").Call(
			jen.Id("rev"), jen.Id("data"), gocode.RT("Apply").Call(jen.Id("opts")), descriptor(t), unionFunc("Decode", t))))
}

func (g *emitter) unionDecoder(f *jen.File, t *model.Type) {
	body := g.switchOnTag(t)
	for _, choice := range t.Choices {
		if !choice.Tagged {
			body = append(body, g.returnArm(t, choice)...)
		}
	}
	// A union with one arm has taken it by now.
	if last := t.Choices[len(t.Choices)-1]; last.Tagged || !g.chooses(t, last).always() {
		body = append(body, g.noChoice(t)...)
	}
	gocode.Comment(f.Group, unionFuncName("Decode", t)+" is for generated code.")
	f.Func().Add(unionFunc("Decode", t)).Params(gocode.DecParam()).Id(t.GoName).Block(body...)
	f.Line()
}

func (g *emitter) switchOnTag(t *model.Type) []jen.Code {
	var values []string
	bodies := map[string][]jen.Code{}
	var whenAbsent []jen.Code
	for _, choice := range t.Choices {
		for _, value := range choice.Values {
			if bodies[value] == nil {
				values = append(values, value)
			}
			bodies[value] = append(bodies[value], g.returnArm(t, choice)...)
		}
		if choice.Absent {
			whenAbsent = append(whenAbsent, g.returnArm(t, choice)...)
		}
	}
	if values == nil {
		return nil
	}
	return []jen.Code{jen.Switch(jen.String().Call(gocode.Dec("Tag", jen.Lit(t.Tag)))).BlockFunc(func(s *jen.Group) {
		for _, value := range values {
			s.Case(jen.Lit(value)).Block(bodies[value]...)
		}
		if whenAbsent != nil {
			s.Case(gocode.RT("Absent")).Block(whenAbsent...)
		}
	})}
}

func (g *emitter) chooses(t *model.Type, choice model.Choice) cond {
	c := g.may(gocode.Dec, choice.Revs, t.Span)
	for _, path := range choice.Has {
		c = c.and(is(gocode.Dec("Has", literals(path)...)))
	}
	return c
}

func (g *emitter) returnArm(t *model.Type, choice model.Choice) []jen.Code {
	return g.chooses(t, choice).then(returnNew(typeName(g.Type(choice.Arm))))
}

func returnNew(goType jen.Code) *jen.Statement {
	return jen.Return(gocode.RT("New").Types(goType).Call(jen.Id("d")))
}

// noChoice tries what lenient decoding allows, and fails.
func (g *emitter) noChoice(t *model.Type) (body []jen.Code) {
	if slices.ContainsFunc(t.Choices, func(c model.Choice) bool { return c.Revs != t.Span }) {
		retry := jen.List(jen.Id("v"), jen.Id("ok")).Op(":=").Add(gocode.RT("Retry")).Call(jen.Id("d"), unionFunc("Decode", t))
		body = append(body, jen.If(retry, jen.Id("ok")).Block(jen.Return(jen.Id("v"))))
	}
	if t.Fallback != "" {
		body = append(body, is(gocode.Dec("Fallback")).then(returnNew(typeName(g.Type(t.Fallback))))...)
	}
	fail := gocode.Dec("NoArm", descriptor(t), jen.Lit(t.Tag))
	if t.Tag != "" {
		fail = jen.If(fail).Block(returnNew(jen.Id(unknownArm)))
	}
	return append(body, fail, jen.Return(jen.Nil()))
}

func (g *emitter) unionEncoder(f *jen.File, t *model.Type) {
	gocode.Comment(f.Group, unionFuncName("Encode", t)+" is for generated code.")
	f.Func().Add(unionFunc("Encode", t)).Params(gocode.EncParam(), jen.Id("v").Id(t.GoName)).Block(
		jen.Switch(jen.Id("v").Op(":=").Id("v").Assert(jen.Type())).BlockFunc(func(s *jen.Group) {
			for _, arm := range t.Arms {
				write := append(g.encodeArm(t, arm), jen.Return())
				s.Case(jen.Op("*").Add(typeName(g.Type(arm.Type)))).Block(g.may(gocode.Enc, arm.Revs, t.Span).then(write...)...)
			}
		}),
		gocode.Enc("NoArm", descriptor(t), jen.Id("v")),
	)
	f.Line()
}

func (g *emitter) encodeArm(t *model.Type, arm *model.Arm) []jen.Code {
	verify := cond{never: arm.Recheck == model.RecheckNever}
	if arm.Recheck == model.RecheckIfExtra {
		verify = is(jen.Id("v").Op("!=").Nil()).and(is(gocode.Field("Extra").Dot("Len").Call().Op(">").Lit(0)))
	}
	return chain(
		branch{verify, []jen.Code{gocode.RT("Verify").Call(jen.Id("e"), jen.Id("v"), unionFunc("Decode", t))}},
		branch{body: []jen.Code{jen.Id("v").Dot("EncodeWire").Call(jen.Id("e"))}},
	)
}

// unknownArm prints the type that every union with a tag has as a last resort.
func (g *emitter) unknownArm(f *jen.File) {
	tagged := slices.DeleteFunc(slices.Clone(g.Types), func(t *model.Type) bool { return t.Tag == "" })
	if len(tagged) == 0 {
		return
	}
	gocode.Comment(f.Group, unknownArm+" is an object in a union's place whose tag no revision has. Only lenient "+
		"decoding gives one. No revision can carry it, so codec.Marshal refuses it; MarshalJSON writes it as it came.")
	f.Type().Id(unknownArm).StructFunc(func(s *jen.Group) {
		gocode.Comment(s, "Raw is the whole object.")
		s.Id("Raw").Qual(jsonPath, "RawMessage")
	})
	f.Line()
	for _, t := range tagged {
		marker(f, unknownArm, t)
	}
	f.Line()
	raw := func() *jen.Statement { return gocode.Field("Raw") }
	f.Var().Id(descriptorName(unknownArm)).Op("=").Add(gocode.RT("Type")).Values(keyed("Name", jen.Lit(unknownArm)))
	f.Line()
	gocode.WireTypeMethod(f, unknownArm, descriptorName(unknownArm))
	gocode.DecodeMethod(f, unknownArm, raw().Op("=").Add(gocode.Dec("Raw", jen.Nil())))
	gocode.EncodeMethod(f, unknownArm, false, gocode.Enc("WriteUnknown", raw()))
	jsonMethods(f, unknownArm)
}

func literals(texts []string) (codes []jen.Code) {
	for _, text := range texts {
		codes = append(codes, jen.Lit(text))
	}
	return codes
}
