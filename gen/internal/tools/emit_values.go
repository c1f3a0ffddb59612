package tools

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
)

// The methods of the decoder and the encoder for the simplest forms.
var (
	readMethods  = map[form]string{formString: "Text", formBool: "Bool", formInt: "Int", formFloat: "ExactFloat"}
	writeMethods = map[form]string{formString: "Text", formBool: "Bool", formInt: "Int", formFloat: "Float"}
)

// readValue returns an expression that decodes a value that is not null.
func readValue(t *goType) *jen.Statement {
	d := jen.Id("d")
	switch {
	case t.form == formRaw:
		return gocode.Dec("Raw", jen.Nil())
	case t.form == formCustom:
		return readFunc(notNull(t), direct).Call(d)
	case t.form == formSlice && t.elem.named != nil && t.elem.holder() == direct:
		return gocode.RT("Values").Types(typeName(t.elem)).Call(d)
	case t.form == formSlice:
		return gocode.RT("Slice").Call(d, readFunc(t.elem, t.elem.holder()))
	case t.form == formMap:
		return gocode.RT("Map").Call(d, readFunc(t.elem, t.elem.holder()))
	case t.named != nil:
		return gocode.RT("Read").Types(typeName(t)).Call(d)
	}
	return gocode.Dec(readMethods[t.form])
}

// readPresent is readValue for a value as h holds it.
func readPresent(t *goType, h holder) *jen.Statement {
	switch {
	case h == threeWay:
		return jen.Qual(gocode.ToolsetPath, "Some").Call(readPresent(t, t.inner()))
	case h == byPointer && t.named != nil:
		return gocode.RT("New").Types(typeName(t)).Call(jen.Id("d"))
	case h == byPointer && (t.form == formString || t.form == formBool):
		return gocode.Dec(readMethods[t.form] + "Ptr")
	case h == byPointer:
		return jen.New(readValue(t))
	}
	return readValue(t)
}

// readInto returns statements that decode a value, or null, and use it.
func readInto(t *goType, h holder, use func(value jen.Code) jen.Code) jen.Code {
	present := use(readPresent(t, h))
	if !t.nullable {
		return present
	}
	null := jen.Nil()
	if h == threeWay {
		null = jen.Qual(gocode.ToolsetPath, "Null").Types(heldType(t, t.inner())).Call()
	}
	return jen.If(gocode.Dec("Null")).Block(use(null)).Else().Block(present)
}

func notNull(t *goType) *goType {
	t = new(*t)
	t.nullable = false
	return t
}

func readFunc(t *goType, h holder) *jen.Statement {
	switch {
	case t.nullable:
	case h == direct && readMethods[t.form] != "":
		return jen.Parens(jen.Op("*").Add(gocode.RT("Decoder"))).Dot(readMethods[t.form])
	case h == direct && t.form == formCustom:
		return jen.Qual(gocode.ToolsetPath, "ReadCustom").Types(typeName(t))
	case h == byPointer && t.named != nil:
		return gocode.RT("New").Types(typeName(t))
	}
	return jen.Func().Params(gocode.DecParam()).Add(heldType(t, h)).Block(
		readInto(t, h, func(value jen.Code) jen.Code { return jen.Return(value) }))
}

// writeValue returns a statement that encodes x, which is not null.
func writeValue(t *goType, x jen.Code) *jen.Statement {
	e := jen.Id("e")
	switch {
	case t.form == formRaw:
		return gocode.Enc("Raw", x, jen.Nil())
	case t.form == formCustom:
		return jen.Qual(gocode.ToolsetPath, "WriteCustom").Call(e, x)
	case t.form == formSlice && t.elem.named != nil && t.elem.holder() == direct:
		return gocode.RT("WriteValues").Call(e, x)
	case t.form == formSlice:
		return gocode.RT("WriteSlice").Call(e, x, writeFunc(t.elem))
	case t.form == formMap:
		return gocode.RT("WriteMap").Call(e, x, writeFunc(t.elem))
	case t.named != nil:
		return jen.Add(x).Dot("EncodeWire").Call(e)
	}
	return gocode.Enc(writeMethods[t.form], x)
}

// writeHeld returns statements that encode x, as h holds it.
func writeHeld(t *goType, h holder, x jen.Code) *jen.Statement {
	isNull, value := jen.Add(x).Op("==").Nil(), jen.Add(x)
	switch {
	case h == threeWay && t.form == formEnum:
		isNull, value = jen.Add(x).Dot("IsNull").Call(), jen.New(value.Dot("Value").Call())
	case h == threeWay:
		isNull, value = jen.Add(x).Dot("IsNull").Call(), value.Dot("Value").Call()
	case h == byPointer && t.named == nil:
		value = jen.Op("*").Add(x)
	}
	if !t.nullable {
		return writeValue(t, value)
	}
	return jen.If(isNull).Block(gocode.Enc("Null")).Else().Block(writeValue(t, value))
}

func writeFunc(t *goType) *jen.Statement {
	if name := writeMethods[t.form]; name != "" && t.holder() == direct {
		return jen.Parens(jen.Op("*").Add(gocode.RT("Encoder"))).Dot(name)
	}
	return jen.Func().Params(gocode.EncParam(), jen.Id("item").Add(heldType(t, t.holder()))).Block(writeHeld(t, t.holder(), jen.Id("item")))
}
