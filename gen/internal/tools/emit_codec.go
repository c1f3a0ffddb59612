package tools

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
)

// maxTracked is how many members of an object the decoder can tell to be
// repeated or missing. The validator does so for all.
const maxTracked = 64

func address(of jen.Code) *jen.Statement     { return jen.Op("&").Add(of) }
func descriptor(t *namedType) *jen.Statement { return jen.Id("wireOf" + t.name) }
func unless(ok jen.Code) *jen.Statement      { return jen.If(jen.Op("!").Add(ok)).Block(jen.Return()) }

func emitCodec(f *jen.File, m *toolModel) {
	comment(f.Group, "This fails to compile against a runtime that is too old.")
	f.Const().Id("_").Op("=").Add(gocode.RT("SupportsVersion1"))
	for _, t := range m.types {
		f.Line()
		f.Var().Add(descriptor(t)).Op("=").Add(gocode.RT("Type")).Values(descriptorFields(t)...)
		documented := func(doc string) { f.Line(); comment(f.Group, doc) }
		documented("WireType is for the codec.")
		gocode.Method(f, t.name, "WireType").Params().Op("*").Add(gocode.RT("Type")).Block(jen.Return(address(descriptor(t))))
		documented("DecodeWire is for the codec.")
		gocode.Method(f, t.name, "DecodeWire").Params(gocode.DecParam()).Block(append([]jen.Code{unless(gocode.Dec("Into", gocode.IsNil()))}, decodeBody(t)...)...)
		documented("EncodeWire is for the codec.")
		gocode.Method(f, t.name, "EncodeWire").Params(gocode.EncParam()).Block(encodeBody(t)...)
		if t.form == formEnum {
			continue // a plain string to encoding/json already
		}
		documented("MarshalJSON writes v as it goes on the wire, without validating it.")
		gocode.ValueMethod(f, t.name, "MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).
			Block(jen.Return(gocode.RT("MarshalJSON").Call(address(jen.Id("v")))))
		documented("UnmarshalJSON reads what MarshalJSON writes.")
		gocode.Method(f, t.name, "UnmarshalJSON").Params(jen.Id("data").Index().Byte()).Error().
			Block(jen.Return(gocode.RT("UnmarshalJSON").Call(jen.Id("data"), jen.Id("v"))))
	}
}

// descriptorFields lists an enum's values, or the members that Extra may not hold.
func descriptorFields(t *namedType) []jen.Code {
	var names []jen.Code
	add := func(text string) { names = append(names, jen.Values(jen.Id("Text").Op(":").Lit(text))) }
	for _, v := range t.values {
		add(v.value)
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

func decodeBody(t *namedType) []jen.Code {
	self := jen.Op("*").Id("v").Op("=").Id(t.name)
	switch t.form {
	case formEnum:
		return []jen.Code{self.Call(gocode.Dec("Enum", address(descriptor(t))))}
	case formDefined:
		return []jen.Code{self.Call(readValue(t.underlying))}
	case formUnion:
		return []jen.Code{self.Values(), decodeArms(t)}
	}
	return append([]jen.Code{self.Values()}, decodeMembers(t)...)
}

func decodeMembers(t *namedType) []jen.Code {
	object := address(jen.Id("o"))
	loop := gocode.Dec("Unknown", object, address(gocode.Field("Extra")))
	var cases, checks []jen.Code
	for n, m := range t.members {
		var body []jen.Code
		if n < maxTracked {
			body = append(body, gocode.Dec("Member", object, jen.Lit(n)))
		}
		if n < maxTracked && m.required {
			checks = append(checks, jen.If(jen.Op("!").Id("o").Dot("Seen").Call(jen.Lit(n))).Block(gocode.Dec("Missing", object, jen.Lit(m.name))))
		}
		cases = append(cases, jen.Case(jen.Lit(m.name)).Block(append(body, decodeMember(m))...))
	}
	if cases != nil {
		loop = jen.Switch(jen.String().Call(jen.Id("o").Dot("Key"))).Block(append(cases, jen.Default().Block(loop))...)
	}
	return append([]jen.Code{jen.Id("o").Op(":=").Add(gocode.Dec("Object")), jen.For(gocode.Dec("Next", object)).Block(loop)}, checks...)
}

func decodeMember(m *member) jen.Code {
	switch {
	case m.constant:
		return gocode.Dec("Const", jen.Lit(m.fallback))
	case m.loose:
		return gocode.RT("Fit").Call(jen.Id("d"), address(gocode.Field(m.goName)), address(gocode.Field("Extra")), jen.Lit(m.name), readFunc(m.value, m.holder()))
	}
	return readInto(m.value, m.holder(), func(value jen.Code) jen.Code { return gocode.Field(m.goName).Op("=").Add(value) })
}

// firstBytes gives the bytes with which JSON of each kind can start.
var firstBytes = map[kinds]string{kindString: `"`, kindNumber: "-0123456789", kindBool: "tf", kindArray: "[", kindObject: "{"}

func decodeArms(t *namedType) jen.Code {
	var cases, tagged []jen.Code
	var expected kinds
	mismatch := func(text string) jen.Code { return jen.Default().Block(gocode.Dec("Mismatch", jen.Lit(text))) }
	for _, a := range t.arms {
		expected |= a.kind
		assign := readInto(a.value, a.holder(), func(value jen.Code) jen.Code { return gocode.Field(a.goName).Op("=").Add(value) })
		if a.tags != nil {
			tagged = append(tagged, jen.Case(each(a.tags, func(tag string) jen.Code { return jen.Lit(tag) })...).Block(assign))
			continue
		}
		cases = append(cases, jen.Case(each([]rune(firstBytes[a.kind]), func(r rune) jen.Code { return jen.LitRune(r) })...).Block(assign))
	}
	if tagged != nil {
		tagged = append(tagged, mismatch("an object with a known "+strconv.Quote(t.tag)))
		cases = append(cases, jen.Case(jen.LitRune('{')).Block(jen.Switch(jen.String().Call(gocode.Dec("Tag", jen.Lit(t.tag)))).Block(tagged...)))
	}
	return jen.Switch(gocode.Dec("Peek")).Block(append(cases, mismatch("a value of "+t.name))...)
}

func each[T any](list []T, code func(T) jen.Code) (codes []jen.Code) {
	for _, item := range list {
		codes = append(codes, code(item))
	}
	return codes
}

func encodeBody(t *namedType) []jen.Code {
	self, start := jen.Op("*").Id("v"), unless(gocode.Enc("From", gocode.IsNil()))
	switch t.form {
	case formEnum:
		return []jen.Code{start, gocode.Enc("Enum", jen.String().Call(self), address(descriptor(t)))}
	case formDefined:
		return []jen.Code{start, writeValue(t.underlying, typeName(t.underlying).Call(self))}
	case formUnion:
		return append([]jen.Code{start}, encodeArms(t)...)
	}
	body := append([]jen.Code{unless(gocode.Enc("Begin", gocode.IsNil()))}, each(t.members, encodeMember)...)
	return append(body, gocode.Enc("End", address(descriptor(t)), address(gocode.Field("Extra"))))
}

func encodeMember(m *member) jen.Code {
	key := gocode.JSONString(m.name) + ":"
	if m.constant {
		return gocode.Enc("Key", literal(key+gocode.JSONString(m.fallback)+","))
	}
	x := gocode.Field(m.goName)
	write := gocode.Enc("Key", literal(key)).Line().Add(writeHeld(m.value, m.holder(), x))
	switch {
	case m.required:
		return write
	case m.holder() == threeWay:
		return jen.If(jen.Op("!").Add(x).Dot("IsZero").Call()).Block(write)
	}
	return jen.If(isSet(m.value, x)).Block(write)
}

func encodeArms(t *namedType) []jen.Code {
	set, cases := []jen.Code{address(descriptor(t))}, []jen.Code{}
	for _, a := range t.arms {
		x := gocode.Field(a.goName)
		set = append(set, isSet(a.value, x))
		cases = append(cases, jen.Case(isSet(a.value, x)).Block(writeHeld(a.value, a.holder(), x)))
	}
	return []jen.Code{unless(gocode.Enc("OneArm", set...)), jen.Switch().Block(cases...)}
}

// isSet tests a pointer, slice or map. Empty raw JSON is no value.
func isSet(t *goType, x jen.Code) *jen.Statement {
	if t.form == formRaw {
		return jen.Len(x).Op(">").Lit(0)
	}
	return jen.Add(x).Op("!=").Nil()
}
