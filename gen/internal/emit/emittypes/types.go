package emittypes

import (
	"encoding/json"
	"go/token"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

func (g *emitter) declaration(f *jen.File, t *model.Type) {
	switch t.Kind {
	case model.Struct:
		g.structType(f, t)
	case model.Union:
		g.unionType(f, t)
	case model.Enum:
		g.enumType(f, t)
	case model.Scalars:
		g.scalarsType(f, t)
	case model.ListOrConst:
		g.listOrConstType(f, t)
	case model.Defined:
		g.typeComment(f, t)
		f.Type().Id(t.GoName).Add(g.goType(t.Underlying))
	}
	f.Line()
}

func (g *emitter) structType(f *jen.File, t *model.Type) {
	var notes []string
	for _, m := range t.Members {
		if revs := m.Revs & t.Revs; !m.HasField() && revs != 0 {
			note := "The codec writes and checks " + constantMember(m)
			if revs != t.Revs {
				note += " " + g.span(revs)
			}
			notes = append(notes, note+".")
		}
	}
	g.typeComment(f, t, strings.Join(notes, " "))
	f.Type().Id(t.GoName).StructFunc(func(s *jen.Group) {
		for _, m := range t.Members {
			if m.DeclaresField() {
				gocode.Comment(s, g.memberComment(t, m))
				s.Id(m.GoName).Add(g.fieldType(m)).Tag(tagOf(m))
			}
			if m.NullName != "" && !m.Alias {
				gocode.Comment(s, m.NullName+" says that a nil "+m.GoName+" is null, and not absent.")
				s.Id(m.NullName).Bool().Tag(map[string]string{"json": "-"})
			}
		}
		gocode.Comment(s, "Extra holds the other members.")
		s.Id("Extra").Qual(gocode.CodecPath, "Extra").Tag(map[string]string{"json": "-"})
	})
}

// tagOf shows the wire name to readers. The codec does not use it.
func tagOf(m *model.Member) map[string]string {
	if m.Name == "" || m.Name == "-" || strings.ContainsAny(m.Name, "\"'`\\, ") || strings.ContainsFunc(m.Name, isUnusual) {
		return nil
	}
	if m.Plain {
		return map[string]string{"json": m.Name}
	}
	return map[string]string{"json": m.Name + ",omitzero"}
}

func isUnusual(r rune) bool {
	return !unicode.IsPrint(r) || r > unicode.MaxASCII && !unicode.IsLetter(r)
}

func (g *emitter) enumType(f *jen.File, t *model.Type) {
	g.typeComment(f, t)
	f.Type().Id(t.GoName).String()
	f.Line()
	gocode.Comment(f.Group, "The values of "+t.GoName+".")
	f.Const().DefsFunc(func(c *jen.Group) {
		for _, v := range t.Values {
			if revs := v.Revs & t.Revs; revs != t.Revs {
				gocode.Comment(c, v.GoName+" exists "+g.span(revs)+".")
			}
			c.Id(v.GoName).Id(t.GoName).Op("=").Lit(v.Value)
		}
	})
}

func (g *emitter) getters(f *jen.File, t *model.Type) {
	if !token.IsExported(t.GoName) {
		return
	}
	for _, m := range t.Members {
		if m.DeclaresField() && !m.Plain {
			g.getter(f, t, m)
		}
	}
}

// getter returns scalars by value, and leaves a struct behind its pointer so
// that calls can be chained.
func (g *emitter) getter(f *jen.File, t *model.Type, m *model.Member) {
	name := "Get" + m.GoName
	result, value, fallback := g.fieldType(m), field(m), jen.Nil()
	unset, doc := is(gocode.IsNil()), name+" returns "+m.GoName+", or nil if v is nil."
	byValue := g.isPointer(m) && !g.isKind(m.Expr, model.Struct) && !g.isKind(m.Expr, model.ListOrConst)
	if byValue {
		result, value = g.goType(m.Expr), jen.Op("*").Add(field(m))
	}
	if byValue || m.Default != "" {
		fallback = g.defaultValue(m)
		unset, doc = unset.or(isUnset(m)), name+" returns "+m.GoName+", or the zero value if it or v is nil."
		if m.Default != "" {
			doc = name + " returns " + m.GoName + ", or the protocol's default, " + m.Default + ", if it or v is nil."
		}
	}
	body := append(unset.then(jen.Return(fallback)), jen.Return(value))
	if m.Default != "" && m.NullName != "" {
		doc += " For null it returns the zero value."
		isNull := is(jen.Id("v").Op("!=").Nil()).and(isUnset(m)).and(is(nullField(m)))
		body = append(isNull.then(jen.Return(g.defaultValue(&model.Member{Expr: m.Expr}))), body...)
	}
	gocode.Comment(f.Group, doc)
	gocode.Method(f, t.GoName, name).Params().Add(result).Block(body...)
	f.Line()
}

func (g *emitter) defaultValue(m *model.Member) *jen.Statement {
	var text string
	var list []string
	switch kind := m.Expr.Kind; {
	case kind == model.Slice && json.Unmarshal([]byte(m.Default), &list) == nil:
		return g.goType(m.Expr).ValuesFunc(func(values *jen.Group) {
			for _, item := range list {
				values.Lit(item)
			}
		})
	case kind == model.Slice:
		return jen.Nil()
	case json.Unmarshal([]byte(m.Default), &text) == nil:
		return jen.Lit(text)
	case m.Default != "":
		return jen.Op(m.Default) // a number or a boolean: the model has checked
	case kind == model.Bool:
		return jen.False()
	case kind == model.Int || kind == model.Float:
		return jen.Lit(0)
	case kind == model.ID || g.isKind(m.Expr, model.Scalars):
		return g.goType(m.Expr).Values()
	}
	return jen.Lit("")
}

func (g *emitter) jsonMethods(f *jen.File, t *model.Type) {
	// An enum is a plain string to encoding/json already.
	switch {
	case t.Kind == model.Union || t.Kind == model.Enum:
	case t.Document:
		gocode.JSONMethods(f, t.GoName, "Document", "writes v, which must be valid.",
			"replaces v with data, which must be valid. A null optional member counts as absent.")
	default:
		jsonMethods(f, t.GoName)
	}
}

func jsonMethods(f *jen.File, goName string) {
	gocode.JSONMethods(f, goName, "JSON", "writes all that is set, for logs and storage. For a peer, use codec.Marshal.",
		"reads what MarshalJSON writes.")
}
