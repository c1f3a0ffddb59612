package tools

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
)

// emitGetter returns scalars by value, and leaves a struct behind its pointer
// so that calls can be chained.
func emitGetter(f *jen.File, t *namedType, m *member) {
	fallback, doc := defaultValue(m.value, m.fallback), "the schema's default, "+m.fallback+","
	if fallback == nil {
		fallback, doc = zeroValue(m.value), "the zero value"
	}
	body := []jen.Code{jen.If(gocode.IsNil().Op("||").Add(isAbsent(m))).Block(jen.Return(fallback)), jen.Return(presentValue(m))}
	doc = m.getter + " returns " + m.goName + ", or " + doc + " if it is absent or v is nil."
	if len(m.armDefaults) > 0 {
		cases := []jen.Code{jen.Case(gocode.IsNil()), jen.Case(isPresent(m)).Block(jen.Return(presentValue(m)))}
		for _, d := range m.armDefaults {
			value := defaultValue(m.value, d.value)
			if value == nil {
				value = zeroValue(m.value)
			}
			cases = append(cases, jen.Case(joined("&&", each(d.tests, memberTest.code))).Block(jen.Return(value)))
		}
		body = []jen.Code{jen.Switch().Block(cases...), jen.Return(fallback)}
		doc = m.getter + " returns " + m.goName + " or, if it is absent, the default of the schema's alternative that v fits."
	}
	f.Line()
	comment(f.Group, doc)
	gocode.Method(f, t.name, m.getter).Params().Add(heldType(m.value, m.value.inner())).Block(body...)
}

func isAbsent(m *member) *jen.Statement {
	if m.holder() == threeWay {
		return gocode.Field(m.goName).Dot("IsZero").Call()
	}
	return gocode.Field(m.goName).Op("==").Nil()
}

func isPresent(m *member) *jen.Statement {
	if m.holder() == threeWay {
		return jen.Op("!").Add(isAbsent(m))
	}
	return gocode.Field(m.goName).Op("!=").Nil()
}

func presentValue(m *member) *jen.Statement {
	switch {
	case m.holder() == threeWay:
		return gocode.Field(m.goName).Dot("Value").Call()
	case m.holder() != m.value.inner():
		return jen.Op("*").Add(gocode.Field(m.goName))
	}
	return gocode.Field(m.goName)
}

func (test memberTest) code() jen.Code {
	m := test.member
	matches := each(test.values, func(value string) jen.Code {
		switch value {
		case "true":
			return presentValue(m)
		case "false":
			return jen.Op("!").Add(presentValue(m))
		}
		return presentValue(m).Op("==").Add(scalarLiteral(m.value, value))
	})
	for _, arm := range test.arms {
		matches = append(matches, gocode.Field(m.goName).Dot(arm).Op("!=").Nil())
	}
	switch {
	case test.absent:
		return isAbsent(m)
	case matches == nil:
		return isPresent(m)
	case test.present:
		return isPresent(m).Op("&&").Add(anyOf(matches))
	case m.holder() != direct:
		return anyOf(append([]jen.Code{isAbsent(m)}, matches...))
	}
	return anyOf(matches)
}

func anyOf(conditions []jen.Code) jen.Code {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return jen.Parens(joined("||", conditions))
}

func joined(operator string, operands []jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Separator: operator}, operands...)
}

func zeroValue(t *goType) *jen.Statement {
	switch {
	case t.scalarKind() == kindString:
		return jen.Lit("")
	case t.scalarKind() == kindBool:
		return jen.False()
	case t.scalarKind() == kindInt, t.form == formFloat:
		return jen.Lit(0)
	case t.form == formCustom && !t.hasNil():
		return jen.Op("*").New(typeName(t))
	}
	return jen.Nil()
}

// defaultValue returns nil unless text is a default that fits the type.
func defaultValue(t *goType, text string) *jen.Statement {
	switch {
	case text == "" || text == "null":
		return nil
	case t.form == formRaw:
		return typeName(t).Call(gocode.Literal(text))
	case t.scalarKind() == 0 && t.form != formFloat:
		return gocode.RT("Default").Call(gocode.Literal(text), readFunc(notNull(t), t.inner()))
	}
	return scalarLiteral(t, text)
}

func scalarLiteral(t *goType, text string) *jen.Statement {
	var value any = json.Number(text)
	if !isDigit(text[0]) && text[0] != '-' {
		_ = json.Unmarshal([]byte(text), &value) // it was read as JSON
	}
	if t.form == formFloat {
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return jen.Op(strconv.FormatFloat(f, 'g', -1, 64))
		}
	}
	spelled, fits := scalarText(value)
	switch {
	case !fits || kindOf(value) != t.scalarKind():
		return nil
	case t.form == formEnum:
		if i := slices.IndexFunc(t.named.values, func(v enumValue) bool { return v.value == spelled }); i >= 0 {
			return jen.Id(t.named.values[i].goName)
		}
	}
	if t.scalarKind() == kindString {
		return jen.Lit(spelled)
	}
	return jen.Op(spelled)
}
