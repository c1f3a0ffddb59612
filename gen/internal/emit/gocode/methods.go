package gocode

import "github.com/dave/jennifer/jen"

// Unless returns from a method if ok is false.
func Unless(ok jen.Code) *jen.Statement { return jen.If(jen.Op("!").Add(ok)).Block(jen.Return()) }

// VersionCheck prints a constant that ties the package to the runtime.
func VersionCheck(f *jen.File) {
	Comment(f.Group, "If this does not compile, the module mcpwire is older than the generator that made this package.")
	f.Const().Id("_").Op("=").Add(RT("SupportsVersion1"))
	f.Line()
}

// WireTypeMethod prints the method that returns the variable called descriptor.
func WireTypeMethod(f *jen.File, goType, descriptor string) {
	Comment(f.Group, "WireType is for the codec.")
	f.Func().Params(jen.Op("*").Id(goType)).Id("WireType").Params().Op("*").Add(RT("Type")).
		Add(OneLine(jen.Return(jen.Op("&").Id(descriptor)))).Line()
}

// DecodeMethod prints DecodeWire, which runs body unless v is nil.
func DecodeMethod(f *jen.File, goType string, body ...jen.Code) {
	Comment(f.Group, "DecodeWire is for the codec. Use codec.Unmarshal.")
	Method(f, goType, "DecodeWire").Params(DecParam()).Block(append([]jen.Code{Unless(Dec("Into", IsNil()))}, body...)...).Line()
}

// EncodeMethod prints EncodeWire, which runs body unless v is nil. For an
// object it writes the opening brace first.
func EncodeMethod(f *jen.File, goType string, isObject bool, body ...jen.Code) {
	start := Enc("From", IsNil())
	if isObject {
		start = Enc("Begin", IsNil())
	}
	Comment(f.Group, "EncodeWire is for the codec. Use codec.Marshal.")
	Method(f, goType, "EncodeWire").Params(EncParam()).Block(append([]jen.Code{Unless(start)}, body...)...).Line()
}

// JSONMethods prints MarshalJSON and UnmarshalJSON, which call the runtime's
// functions for form. The other two strings complete their comments.
func JSONMethods(f *jen.File, goType, form, writes, reads string) {
	Comment(f.Group, "MarshalJSON "+writes)
	ValueMethod(f, goType, "MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).
		Add(OneLine(jen.Return(RT("Marshal" + form).Call(jen.Op("&").Id("v"))))).Line()
	Comment(f.Group, "UnmarshalJSON "+reads)
	Method(f, goType, "UnmarshalJSON").Params(jen.Id("data").Index().Byte()).Error().
		Add(OneLine(jen.Return(RT("Unmarshal"+form).Call(jen.Id("data"), jen.Id("v"))))).Line()
}

// MemberLoop reads an object. It has a case for each known member, and puts the
// others in Extra after running beforeUnknown.
func MemberLoop(cases []jen.Code, beforeUnknown ...jen.Code) []jen.Code {
	body := append(beforeUnknown, Dec("Unknown", Object(), Extra()))
	if cases != nil {
		body = []jen.Code{jen.Switch(jen.String().Call(jen.Id("o").Dot("Key"))).Block(append(cases, jen.Default().Block(body...))...)}
	}
	return []jen.Code{jen.Id("o").Op(":=").Add(Dec("Object")), jen.For(Dec("Next", Object())).Block(body...)}
}
