package tools

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
)

// maxTracked is how many members of an object the decoder can tell to be
// repeated or missing. The validator does so for all.
const maxTracked = 64

func descriptor(t *namedType) *jen.Statement { return jen.Op("&").Id("wireOf" + t.name) }

func emitCodec(f *jen.File, m *toolModel) {
	gocode.VersionCheck(f)
	for _, t := range m.types {
		if t.aliasOf != "" || t.isPlain {
			continue
		}
		f.Var().Id("wireOf" + t.name).Op("=").Add(gocode.RT("Type")).Values(descriptorFields(t)...).Line()
		gocode.WireTypeMethod(f, t.name, "wireOf"+t.name)
		gocode.DecodeMethod(f, t.name, decodeBody(t)...)
		gocode.EncodeMethod(f, t.name, t.form == formStruct, encodeBody(t)...)
		if t.form != formEnum { // a plain string or number to encoding/json already
			gocode.JSONMethods(f, t.name, "JSON", "writes v as it goes on the wire, without validating it.", "reads what MarshalJSON writes.")
		}
	}
}

// descriptorFields lists an enum's values, or the members that Extra may not hold.
func descriptorFields(t *namedType) []jen.Code {
	var names []jen.Code
	add := func(text string) { names = append(names, jen.Values(jen.Id("Text").Op(":").Lit(text))) }
	if t.isStringEnum() {
		for _, v := range t.values {
			add(v.value)
		}
	}
	for _, m := range t.members {
		if !m.loose {
			add(m.name)
		}
	}
	fields := []jen.Code{jen.Id("Name").Op(":").Lit(t.name)}
	if names != nil {
		fields = append(fields, jen.Id("Names").Op(":").Index().Add(gocode.RT("Name")).Values(names...))
	}
	return fields
}

func (t *namedType) isStringEnum() bool { return t.form == formEnum && t.underlying.form == formString }

func decodeBody(t *namedType) []jen.Code {
	self := jen.Op("*").Id("v").Op("=").Id(t.name)
	switch {
	case t.isStringEnum():
		return []jen.Code{self.Call(gocode.Dec("Enum", descriptor(t)))}
	case t.underlying != nil:
		return []jen.Code{self.Call(readValue(t.underlying))}
	case t.form == formUnion:
		return []jen.Code{self.Values(), decodeArms(t)}
	}
	return append([]jen.Code{self.Values()}, decodeMembers(t)...)
}

func decodeMembers(t *namedType) []jen.Code {
	var cases, checks []jen.Code
	for n, m := range t.members {
		var body []jen.Code
		if n < maxTracked {
			body = append(body, gocode.Dec("Member", gocode.Object(), jen.Lit(n)))
		}
		if n < maxTracked && m.required {
			checks = append(checks, jen.If(jen.Op("!").Id("o").Dot("Seen").Call(jen.Lit(n))).Block(gocode.Dec("Missing", gocode.Object(), jen.Lit(m.name))))
		}
		cases = append(cases, jen.Case(jen.Lit(m.name)).Block(append(body, decodeMember(m))...))
	}
	return append(gocode.MemberLoop(cases), checks...)
}

func decodeMember(m *member) jen.Code {
	switch {
	case m.constant:
		return gocode.Dec("Const", jen.Lit(m.fallback))
	case m.loose:
		return gocode.RT("Fit").Call(jen.Id("d"), jen.Op("&").Add(gocode.Field(m.goName)), gocode.Extra(), jen.Lit(m.name), readFunc(m.value, m.holder()))
	case m.nullIsAbsent:
		return jen.If(jen.Op("!").Add(gocode.Dec("Null"))).Block(gocode.Field(m.goName).Op("=").Add(readPresent(m.value, m.holder())))
	case m.value.named != nil && m.holder() == direct:
		return gocode.Field(m.goName).Dot("DecodeWire").Call(jen.Id("d"))
	}
	return readInto(m.value, m.holder(), func(value jen.Code) jen.Code { return gocode.Field(m.goName).Op("=").Add(value) })
}

// firstBytes gives the bytes with which JSON of each kind can start.
var firstBytes = map[kinds]string{kindString: `"`, kindNumber: "-0123456789", kindBool: "tf", kindArray: "[", kindObject: "{"}

func decodeArms(t *namedType) jen.Code {
	var cases, tagged, trials []jen.Code
	mismatch := func(text string) jen.Code { return jen.Default().Block(gocode.Dec("Mismatch", jen.Lit(text))) }
	for _, a := range t.arms {
		assign := readInto(a.value, a.holder(), func(value jen.Code) jen.Code { return gocode.Field(a.goName).Op("=").Add(value) })
		if a.tagIsOptional {
			trials = append(trials, jen.Case(tryArm(a)))
		}
		if a.tags != nil {
			tagged = append(tagged, jen.Case(each(a.tags, func(tag string) jen.Code { return jen.Lit(tag) })...).Block(assign))
			continue
		}
		cases = append(cases, jen.Case(each([]rune(firstBytes[a.kind]), func(r rune) jen.Code { return jen.LitRune(r) })...).Block(assign))
	}
	if tagged != nil {
		expected := "an object with a known " + strconv.Quote(t.tag)
		unknown := mismatch(expected)
		if trials != nil {
			trials = append(trials, jen.Default().Block(jen.Id("trial").Dot("NoArm").Call(jen.Id("d"), jen.Lit(expected))))
			unknown = jen.Default().Block(jen.Var().Id("trial").Add(gocode.RT("Trial")), jen.Switch().Block(trials...))
		}
		tagged = append(tagged, unknown)
		cases = append(cases, jen.Case(jen.LitRune('{')).Block(jen.Switch(jen.String().Call(gocode.Dec("Tag", jen.Lit(t.tag)))).Block(tagged...)))
	}
	return jen.Switch(gocode.Dec("Peek")).Block(append(cases, mismatch("a value of "+t.name))...)
}

// tryArm reads an object without a tag as the arm, if it has the arm's members and they fit.
func tryArm(a *arm) jen.Code {
	tests := each(a.required, func(name string) jen.Code { return gocode.Dec("Has", jen.Lit(name)) })
	if a.only != nil {
		tests = append(tests, gocode.Dec("HasOnly", each(a.only, func(name string) jen.Code { return jen.Lit(name) })...))
	}
	read := gocode.RT("TryArm").Call(jen.Id("d"), jen.Op("&").Id("trial"), jen.Op("&").Add(gocode.Field(a.goName)), readFunc(a.value, a.holder()))
	return joined("&&", append(tests, read))
}

func each[T any](list []T, code func(T) jen.Code) (codes []jen.Code) {
	for _, item := range list {
		codes = append(codes, code(item))
	}
	return codes
}

func encodeBody(t *namedType) []jen.Code {
	self := jen.Op("*").Id("v")
	switch {
	case t.isStringEnum():
		return []jen.Code{gocode.Enc("Enum", jen.String().Call(self), descriptor(t))}
	case t.underlying != nil:
		return []jen.Code{writeValue(t.underlying, typeName(t.underlying).Call(self))}
	case t.form == formUnion:
		return encodeArms(t)
	}
	return append(each(t.members, encodeMember), gocode.Enc("End", descriptor(t), gocode.Extra()))
}

func encodeMember(m *member) jen.Code {
	key := gocode.JSONString(m.name) + ":"
	if m.constant {
		return gocode.Enc("Key", gocode.Literal(key+gocode.JSONString(m.fallback)+","))
	}
	x, value := gocode.Field(m.goName), m.value
	if m.nullIsAbsent {
		value = notNull(value)
	}
	write := gocode.Enc("Key", gocode.Literal(key)).Line().Add(writeHeld(value, m.holder(), x))
	switch {
	case m.required:
		return write
	case m.holder() == threeWay:
		return jen.If(jen.Op("!").Add(x).Dot("IsZero").Call()).Block(write)
	}
	return jen.If(isSet(m.value, x)).Block(write)
}

func encodeArms(t *namedType) []jen.Code {
	set, cases := []jen.Code{descriptor(t)}, []jen.Code{}
	for _, a := range t.arms {
		x := gocode.Field(a.goName)
		set = append(set, isSet(a.value, x))
		cases = append(cases, jen.Case(isSet(a.value, x)).Block(encodeArm(a, t.tag)...))
	}
	return []jen.Code{gocode.Unless(gocode.Enc("OneArm", set...)), jen.Switch().Block(cases...)}
}

// encodeArm fills in a tag that was left nil, without which a reader might take the arm for another.
func encodeArm(a *arm, tag string) []jen.Code {
	x := gocode.Field(a.goName)
	m, value := a.impliedTag(tag)
	if m == nil {
		return []jen.Code{writeHeld(a.value, a.holder(), x)}
	}
	field := jen.Id("tagged").Dot(m.goName)
	return []jen.Code{
		jen.Id("tagged").Op(":=").Op("*").Add(x),
		jen.If(jen.Add(field).Op("==").Nil()).Block(jen.Add(field).Op("=").New(scalarLiteral(m.value, value))),
		writeHeld(a.value, a.holder(), jen.Id("tagged")),
	}
}

// isSet tests a pointer, slice or map. Empty raw JSON is no value.
func isSet(t *goType, x jen.Code) *jen.Statement {
	if t.form == formRaw {
		return jen.Len(x).Op(">").Lit(0)
	}
	return jen.Add(x).Op("!=").Nil()
}
