package tools

import (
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
	case formCustom:
		return t.custom.code()
	case formSlice:
		return jen.Index().Add(heldType(t.elem, t.elem.holder()))
	case formMap:
		return jen.Map(jen.String()).Add(heldType(t.elem, t.elem.holder()))
	}
	return jen.Id(t.named.name)
}

func (t customType) code() *jen.Statement {
	name := jen.Id(t.name)
	if t.importPath != "" {
		name = jen.Qual(t.importPath, t.name)
	}
	if t.slice {
		return jen.Index().Add(name)
	}
	return name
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
		switch {
		case t.aliasOf != "":
			comment(f.Group, summary, t.doc)
			f.Type().Id(t.name).Op("=").Id(t.aliasOf)
		case t.form == formStruct:
			emitStruct(f, t, summary)
		case t.form == formUnion:
			emitUnion(f, t, summary)
		default:
			comment(f.Group, summary, t.doc)
			f.Type().Id(t.name).Add(typeName(t.underlying))
		}
		f.Line()
		if t.values != nil {
			emitConstants(f, t)
		}
	}
}

func emitConstants(f *jen.File, t *namedType) {
	comment(f.Group, "The values of "+t.name+".")
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, v := range t.values {
			value := jen.Lit(v.value)
			if t.underlying.form == formInt {
				value = jen.Op(v.value)
			}
			g.Id(v.goName).Id(t.name).Op("=").Add(value)
		}
	}).Line()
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
				g.Id(m.goName).Add(heldType(m.value, m.holder())).Tag(m.tag(t))
			}
		}
		if !t.isPlain {
			comment(g, "Extra holds the other members.")
			g.Id("Extra").Qual(gocode.CodecPath, "Extra").Tag(map[string]string{"json": "-"})
		}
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
	if m.nullIsAbsent {
		text += " Nil is absent, and so is null."
	}
	if m.loose && m.value.form != formRaw {
		text += " A value of another type goes to Extra."
	}
	return text
}

// tag gives the wire name. The codec does not use it, so there an odd one is left out.
func (m *member) tag(owner *namedType) map[string]string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.$", r)
	}
	switch {
	case !owner.isPlain && (m.name == "" || m.name == "-" || strings.ContainsFunc(m.name, odd)):
		return nil
	case m.required:
		return map[string]string{"json": m.name}
	}
	return map[string]string{"json": m.name + ",omitzero"}
}
