package emittypes

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

func (g *emitter) decoder(f *jen.File, t *model.Type) {
	self := jen.Op("*").Id("v").Op("=")
	var body []jen.Code
	switch t.Kind {
	case model.Union:
		g.unionDecoder(f, t)
		return
	case model.Struct:
		body = append([]jen.Code{self.Id(t.GoName).Values()}, g.decodeMembers(t)...)
	case model.Enum:
		body = []jen.Code{self.Id(t.GoName).Call(gocode.Dec("Enum", descriptor(t)))}
	case model.Scalars:
		body = []jen.Code{gocode.Field("scalar").Op("=").Add(gocode.Dec("Scalar", g.rulesOf(t.Underlying, t.GoName)))}
	case model.ListOrConst:
		body = g.decodeListOrConst(t)
	case model.Defined:
		body = append([]jen.Code{self.Id(t.GoName).Call(g.read(t.Underlying, t.GoName))}, g.bounds(gocode.Dec, t.Underlying)...)
	}
	gocode.DecodeMethod(f, t.GoName, body...)
}

func (g *emitter) decodeMembers(t *model.Type) []jen.Code {
	var cases, checks []jen.Code
	for n, m := range t.Members {
		cases = append(cases, jen.Case(jen.Lit(m.Name)).Block(g.decodeMember(t, m, n)...))
		checks = append(checks, g.requireMember(t, m, n)...)
	}
	loop := gocode.MemberLoop(cases, g.must(gocode.Dec, t.Closed, t.Span).then(gocode.Dec("Closed", gocode.Object()))...)
	return slices.Concat(loop, checks, g.memberRules(gocode.Dec, t, gocode.Object()))
}

func (g *emitter) decodeMember(t *model.Type, m *model.Member, n int) []jen.Code {
	note, value := []jen.Code{gocode.Dec("Member", gocode.Object(), jen.Lit(n))}, g.decodeValue(t, m)
	if m.Revs == t.Span {
		return append(note, value...)
	}
	note = append(note, g.must(gocode.Dec, t.Closed&^m.Revs, t.Span).then(gocode.Dec("Closed", gocode.Object()))...)
	if m.Plain || m.Shared {
		// Read as a foreign member, it could not be dropped again or would hide the revision's own member.
		return append(note, chain(branch{g.may(gocode.Dec, m.Revs, t.Span), value}, branch{body: []jen.Code{gocode.Dec("Skip")}})...)
	}
	begin := []jen.Code{gocode.Dec("BeginForeign", gocode.Object(), g.may(gocode.Dec, m.Revs, t.Span).not().expr())}
	drop := []jen.Code{gocode.Dec("EndForeign", gocode.Object())}
	if m.HasField() {
		drop = is(gocode.Dec("EndForeign", gocode.Object())).then(field(m).Op("=").Nil())
	}
	return slices.Concat(note, begin, value, drop)
}

// decodeValue reads a member, and settles what null means for it.
func (g *emitter) decodeValue(t *model.Type, m *model.Member) []jen.Code {
	e := m.Expr
	if !m.HasField() {
		return append([]jen.Code{g.read(e, "")}, g.bounds(gocode.Dec, e)...)
	}
	body := append([]jen.Code{g.assign(t, m)}, g.bounds(gocode.Dec, e)...)
	switch {
	case m.Plain && (e.Kind == model.Slice || e.Kind == model.OneOrMany):
		return chain(branch{is(gocode.Dec("PresentList")), body}, branch{body: []jen.Code{field(m).Op("=").Add(g.goType(e)).Values()}})
	case m.Plain:
		return body
	case m.NullName != "":
		isNull := g.may(gocode.Dec, e.Nullable, m.Revs).and(is(gocode.Dec("Null")))
		return chain(branch{isNull, []jen.Code{nullField(m).Op("=").True()}}, branch{body: body})
	case e.Nullable != 0:
		return g.may(gocode.Dec, e.Nullable, m.Revs).and(is(gocode.Dec("Null"))).not().then(body...)
	}
	return g.may(gocode.Dec, kindRevs(e, model.KindNull), m.Revs).or(is(gocode.Dec("Present"))).then(body...)
}

func (g *emitter) assign(t *model.Type, m *model.Member) *jen.Statement {
	e, pointer := m.Expr, g.isPointer(m)
	var value *jen.Statement
	switch {
	case g.hasMethods(e) && !pointer:
		return field(m).Dot("DecodeWire").Call(jen.Id("d"))
	case g.hasMethods(e):
		return field(m).Op("=").Add(gocode.RT("New")).Types(g.goType(e)).Call(jen.Id("d"))
	case pointer && (e.Kind == model.String || e.Kind == model.Bool):
		return field(m).Op("=").Add(gocode.Dec(scalarMethods[e.Kind] + "Ptr"))
	case e.Kind == model.Float:
		value = gocode.Dec("FloatMember", gocode.Extra(), jen.Lit(m.Name))
	case g.keepsOrder(e):
		value = gocode.RT("OrderedMap").Call(jen.Id("d"), gocode.Extra(), jen.Lit(m.Name), g.readFunc(e.Elem, t.GoName+m.GoName))
	default:
		value = g.read(e, t.GoName+m.GoName)
	}
	if pointer {
		value = jen.New(value)
	}
	return field(m).Op("=").Add(value)
}

func (g *emitter) requireMember(t *model.Type, m *model.Member, n int) []jen.Code {
	absent := is(jen.Id("o").Dot("Seen").Call(jen.Lit(n))).not()
	if m.HasField() && !m.Plain && m.Expr.Nullable == 0 {
		absent = isUnset(m) // a null that was dropped does not count
	}
	fail := "Missing"
	if m.OptionalIfLenient {
		fail = "MissingUnlessLenient"
	}
	return absent.and(g.must(gocode.Dec, m.Required, t.Span)).then(gocode.Dec(fail, gocode.Object(), jen.Lit(m.Name)))
}

// memberRules checks that of some members at least one is set.
func (g *emitter) memberRules(c coder, t *model.Type, args ...jen.Code) (checks []jen.Code) {
	for _, rule := range t.Rules {
		broken, names := g.must(c, rule.Revs, t.Span), slices.Clone(args)
		if rule.When != "" {
			broken = broken.and(is(field(t.Member(rule.When)).Op("==").Lit(rule.Is)))
		}
		for _, name := range rule.AnyOf {
			m := t.Member(name)
			if m.Required.Covers(rule.Revs) {
				broken = cond{never: true}
				break
			}
			broken, names = broken.and(isAbsent(m)), append(names, jen.Lit(name))
		}
		fail := "MissingAll"
		if len(rule.AnyOf) == 1 {
			fail = "Missing"
		}
		checks = append(checks, broken.then(c(fail, names...))...)
	}
	return checks
}
