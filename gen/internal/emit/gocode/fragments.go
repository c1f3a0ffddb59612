package gocode

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// In generated methods the receiver is v, the decoder d and the encoder e.

// RT refers to a name in the runtime, package genrt.
func RT(name string) *jen.Statement { return jen.Qual(GenrtPath, name) }

// Dec calls a method of the decoder.
func Dec(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("d").Dot(method).Call(args...)
}

// Enc calls a method of the encoder.
func Enc(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("e").Dot(method).Call(args...)
}

// DecParam declares the decoder.
func DecParam() *jen.Statement { return jen.Id("d").Op("*").Add(RT("Decoder")) }

// EncParam declares the encoder.
func EncParam() *jen.Statement { return jen.Id("e").Op("*").Add(RT("Encoder")) }

// Field selects a field of the receiver.
func Field(name string) *jen.Statement { return jen.Id("v").Dot(name) }

// Object points to the state of a [MemberLoop].
func Object() *jen.Statement { return jen.Op("&").Id("o") }

// Extra points to the receiver's unknown members.
func Extra() *jen.Statement { return jen.Op("&").Add(Field("Extra")) }

// IsNil tests the receiver.
func IsNil() *jen.Statement { return jen.Id("v").Op("==").Nil() }

// Method starts a method with a pointer receiver.
func Method(f *jen.File, goType, name string) *jen.Statement {
	return f.Func().Params(jen.Id("v").Op("*").Id(goType)).Id(name)
}

// ValueMethod starts a method with a value receiver.
func ValueMethod(f *jen.File, goType, name string) *jen.Statement {
	return f.Func().Params(jen.Id("v").Id(goType)).Id(name)
}

// Lines is a composite literal's body with one element a line.
func Lines(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

// OneLine is a function body that stays on its line.
func OneLine(body ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ";"}, body...)
}

// Literal returns text as a Go string that is easy to read: in back quotes,
// but for the characters that those cannot hold or would hide.
func Literal(text string) *jen.Statement {
	hidden := func(r rune) bool { return r == '`' || r != '\n' && r != '\t' && !strconv.IsPrint(r) }
	var pieces []string
	for text != "" {
		shown := strings.IndexFunc(text, hidden)
		if shown < 0 {
			shown = len(text)
		}
		rest := strings.TrimLeftFunc(text[shown:], hidden)
		if shown > 0 {
			pieces = append(pieces, "`"+text[:shown]+"`")
		}
		if escaped := text[shown : len(text)-len(rest)]; escaped != "" {
			pieces = append(pieces, strconv.Quote(escaped))
		}
		text = rest
	}
	return jen.Op(strings.Join(pieces, " + "))
}

// JSONString spells text as a JSON string, with no escapes for HTML.
func JSONString(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}
