package tools

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
)

func typeName(t *goType) *jen.Statement {
	switch t.form {
	case formRaw:
		return jen.Qual("encoding/json", "RawMessage")
	case formString:
		return jen.String()
	case formBool:
		return jen.Bool()
	case formInt:
		return jen.Int64()
	case formFloat:
		return jen.Float64()
	case formSlice:
		return jen.Index().Add(heldType(t.elem, t.elem.holder()))
	case formMap:
		return jen.Map(jen.String()).Add(heldType(t.elem, t.elem.holder()))
	}
	return jen.Id(t.named.name)
}

func heldType(t *goType, h holder) *jen.Statement {
	switch h {
	case byPointer:
		return jen.Op("*").Add(typeName(t))
	case threeWay:
		return jen.Qual(gocode.ToolsetPath, "Nullable").Types(heldType(t, t.inner()))
	}
	return typeName(t)
}

func emitTypes(f *jen.File, m *toolModel) {
	for _, t := range m.types {
		summary := t.name + " is " + t.role + "."
		if !strings.Contains(t.role, " ") {
			summary = t.name + " is the type of " + t.role + "."
		}
		switch t.form {
		case formStruct:
			emitStruct(f, t, summary)
		case formUnion:
			emitUnion(f, t, summary)
		case formEnum:
			emitEnum(f, t, summary)
		default:
			comment(f.Group, summary, t.doc)
			f.Type().Id(t.name).Add(typeName(t.underlying))
		}
		f.Line()
	}
}

func emitEnum(f *jen.File, t *namedType, summary string) {
	comment(f.Group, summary, t.doc)
	f.Type().Id(t.name).String()
	f.Line()
	comment(f.Group, "The values of "+t.name+".")
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, v := range t.values {
			g.Id(v.goName).Id(t.name).Op("=").Lit(v.value)
		}
	})
}

func emitUnion(f *jen.File, t *namedType, summary string) {
	comment(f.Group, summary+" Exactly one of its fields is set.", t.doc)
	f.Type().Id(t.name).StructFunc(func(g *jen.Group) {
		for _, a := range t.arms {
			g.Id(a.goName).Add(heldType(a.value, a.holder()))
		}
	})
}

func emitStruct(f *jen.File, t *namedType, summary string) {
	for _, m := range t.members {
		if m.constant {
			summary += " Its member " + strconv.Quote(m.name) + " is always " + strconv.Quote(m.fallback) + ", and needs no field."
		}
	}
	comment(f.Group, summary, t.doc)
	f.Type().Id(t.name).StructFunc(func(g *jen.Group) {
		for _, m := range t.members {
			if !m.constant {
				comment(g, m.summary(), m.doc)
				g.Id(m.goName).Add(heldType(m.value, m.holder())).Tag(m.tag())
			}
		}
		comment(g, "Extra holds the other members.")
		g.Id("Extra").Qual(gocode.CodecPath, "Extra").Tag(map[string]string{"json": "-"})
	})
	for _, m := range t.members {
		if m.getter != "" {
			emitGetter(f, t, m)
		}
	}
}

func (m *member) summary() string {
	text := m.goName + " is the optional member " + strconv.Quote(m.name) + "."
	if m.required {
		text = m.goName + " is the required member " + strconv.Quote(m.name) + "."
	}
	if m.required && m.value.nullable {
		text += " Nil is null."
	}
	if m.loose && m.value.form != formRaw {
		text += " A value of another type goes to Extra."
	}
	return text
}

// tag shows a plain wire name to readers. The codec does not use it.
func (m *member) tag() map[string]string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.$", r)
	}
	switch {
	case m.name == "" || m.name == "-" || strings.ContainsFunc(m.name, odd):
		return nil
	case m.required:
		return map[string]string{"json": m.name}
	}
	return map[string]string{"json": m.name + ",omitzero"}
}

// emitGetter returns scalars by value, and leaves a struct behind its pointer
// so that calls can be chained.
func emitGetter(f *jen.File, t *namedType, m *member) {
	absent, value := jen.Add(gocode.Field(m.goName)).Op("==").Nil(), gocode.Field(m.goName)
	switch {
	case m.holder() == threeWay:
		absent, value = gocode.Field(m.goName).Dot("IsZero").Call(), value.Dot("Value").Call()
	case m.holder() != m.value.inner():
		value = jen.Op("*").Add(value)
	}
	fallback, doc := m.defaultValue(), "the schema's default, "+m.fallback+","
	if fallback == nil {
		fallback, doc = zeroValue(m.value), "the zero value"
	}
	f.Line()
	comment(f.Group, m.getter+" returns "+m.goName+", or "+doc+" if it is absent or v is nil.")
	gocode.Method(f, t.name, m.getter).Params().Add(heldType(m.value, m.value.inner())).Block(
		jen.If(jen.Id("v").Op("==").Nil().Op("||").Add(absent)).Block(jen.Return(fallback)),
		jen.Return(value))
}

func zeroValue(t *goType) *jen.Statement {
	switch t.form {
	case formString, formEnum:
		return jen.Lit("")
	case formBool:
		return jen.False()
	case formInt, formFloat:
		return jen.Lit(0)
	}
	return jen.Nil()
}

// defaultValue returns nil unless the schema has a default that fits the type.
func (m *member) defaultValue() *jen.Statement {
	t := m.value
	switch {
	case m.fallback == "" || m.fallback == "null":
		return nil
	case t.form == formRaw:
		return typeName(t).Call(gocode.Literal(m.fallback))
	case t.named != nil && t.form != formEnum || t.elem != nil:
		return gocode.RT("Default").Call(gocode.Literal(m.fallback), readFunc(t, t.inner()))
	}
	return scalarLiteral(t, m.fallback)
}

func scalarLiteral(t *goType, text string) *jen.Statement {
	var value any
	_ = json.Unmarshal([]byte(text), &value) // nil for a number that is too large
	switch value := value.(type) {
	case string:
		if t.form == formString {
			return jen.Lit(value)
		}
		if t.form == formEnum {
			if i := slices.IndexFunc(t.named.values, func(v enumValue) bool { return v.value == value }); i >= 0 {
				return jen.Id(t.named.values[i].goName)
			}
		}
	case bool:
		if t.form == formBool {
			return jen.Lit(value)
		}
	case float64:
		if t.form == formFloat {
			return jen.Op(strconv.FormatFloat(value, 'g', -1, 64))
		}
		if n, ok := new(big.Rat).SetString(text); t.form == formInt && ok && n.IsInt() && n.Num().IsInt64() {
			return jen.Op(n.Num().String())
		}
	}
	return nil
}
