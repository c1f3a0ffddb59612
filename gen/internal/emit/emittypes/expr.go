package emittypes

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// goType returns the Go type of a value of e.
func (g *emitter) goType(e *model.Expr) *jen.Statement {
	switch e.Kind {
	case model.Base64:
		return jen.Qual(gocode.CodecPath, "Base64")
	case model.Bool:
		return jen.Bool()
	case model.Int:
		return jen.Int64()
	case model.Float:
		return jen.Float64()
	case model.ID:
		return jen.Qual(gocode.JSONRPCPath, "ID")
	case model.Raw:
		return jen.Qual(jsonPath, "RawMessage")
	case model.Slice, model.OneOrMany:
		return jen.Index().Add(g.elemType(e.Elem))
	case model.Map:
		return jen.Map(jen.String()).Add(g.elemType(e.Elem))
	case model.Named:
		return typeName(g.Type(e.Name))
	}
	return jen.String()
}

func (g *emitter) isKind(e *model.Expr, kind model.TypeKind) bool {
	return e.Kind == model.Named && g.Type(e.Name).Kind == kind
}

// hasMethods reports whether a pointer to e is a codec.Value.
func (g *emitter) hasMethods(e *model.Expr) bool {
	return e.Kind == model.ID || e.Kind == model.Named && !g.isKind(e, model.Union)
}

// keepsOrder reports whether e is a map of described objects, such as a form's
// fields, which people see in order. A map of plain values is not worth the cost.
func (g *emitter) keepsOrder(e *model.Expr) bool {
	return e.Kind == model.Map && (g.isKind(e.Elem, model.Union) || g.isKind(e.Elem, model.Struct))
}

// hasNil reports whether the Go type of e has a nil of its own.
func (g *emitter) hasNil(e *model.Expr) bool {
	switch e.Kind {
	case model.Raw, model.Slice, model.OneOrMany, model.Map:
		return true
	}
	return g.isKind(e, model.Union) || g.isKind(e, model.Defined)
}

// isPointer reports whether a member needs a pointer to be absent.
func (g *emitter) isPointer(m *model.Member) bool { return !m.Plain && !g.hasNil(m.Expr) }

// elemType returns the Go type of an element, in which nil is null.
func (g *emitter) elemType(e *model.Expr) *jen.Statement {
	if e.Nullable != 0 && !g.hasNil(e) {
		return jen.Op("*").Add(g.goType(e))
	}
	return g.goType(e)
}

func (g *emitter) fieldType(m *model.Member) *jen.Statement {
	if g.isPointer(m) {
		return jen.Op("*").Add(g.goType(m.Expr))
	}
	return g.goType(m.Expr)
}

// isSet and isUnset test a field that is not plain. Empty raw JSON is no value.
func isSet(m *model.Member) cond {
	if m.Expr.Kind == model.Raw {
		return is(jen.Len(field(m)).Op(">").Lit(0))
	}
	return is(field(m).Op("!=").Nil())
}

func isUnset(m *model.Member) cond {
	if m.Expr.Kind == model.Raw {
		return is(jen.Len(field(m)).Op("==").Lit(0))
	}
	return is(field(m).Op("==").Nil())
}

// isAbsent is isUnset for a member whose null counts as a value.
func isAbsent(m *model.Member) cond {
	if m.NullName != "" {
		return isUnset(m).and(is(nullField(m)).not())
	}
	return isUnset(m)
}

// scalarMethods names the Decoder and Encoder methods for the simplest kinds.
var scalarMethods = map[model.ExprKind]string{model.String: "Text", model.Bool: "Bool", model.Int: "Int", model.Float: "Float"}

// read returns an expression that decodes e, whose name is for its rules.
func (g *emitter) read(e *model.Expr, name string) *jen.Statement {
	d := jen.Id("d")
	switch e.Kind {
	case model.Base64:
		return g.goType(e).Call(gocode.Dec("Text"))
	case model.Const:
		return gocode.Dec("Const", jen.Lit(e.Value))
	case model.Raw:
		return gocode.Dec("Raw", g.rulesOf(e, name))
	case model.Slice:
		if g.hasMethods(e.Elem) && e.Elem.Nullable == 0 {
			return gocode.RT("Values").Types(g.goType(e.Elem)).Call(d)
		}
		return gocode.RT("Slice").Call(d, g.readFunc(e.Elem, name))
	case model.OneOrMany:
		return gocode.RT("OneOrMany").Call(d, g.may(gocode.Dec, e.Many, e.Revs).expr(), g.readFunc(e.Elem, name))
	case model.Map:
		return gocode.RT("Map").Call(d, g.readFunc(e.Elem, name))
	case model.ID, model.Named:
		return g.readFunc(notNull(e), name).Call(d)
	}
	return gocode.Dec(scalarMethods[e.Kind])
}

func (g *emitter) readFunc(e *model.Expr, name string) *jen.Statement {
	switch {
	case e.Nullable != 0:
		return g.readOrNull(e, name)
	case g.hasMethods(e):
		return gocode.RT("Read").Types(g.goType(e))
	case e.Kind == model.Named:
		return unionFunc("Decode", g.Type(e.Name))
	case scalarMethods[e.Kind] != "" && e.Bounds == nil:
		return jen.Parens(jen.Op("*").Add(gocode.RT("Decoder"))).Dot(scalarMethods[e.Kind])
	}
	literal := jen.Func().Params(gocode.DecParam()).Add(g.goType(e))
	if e.Bounds == nil {
		return literal.Add(gocode.OneLine(jen.Return(g.read(e, name))))
	}
	body := append([]jen.Code{jen.Id("item").Op(":=").Add(g.read(e, name))}, g.bounds(gocode.Dec, e)...)
	return literal.Block(append(body, jen.Return(jen.Id("item")))...)
}

// write returns a statement that encodes x.
func (g *emitter) write(e *model.Expr, name string, x jen.Code) *jen.Statement {
	en := jen.Id("e")
	switch e.Kind {
	case model.Base64:
		return gocode.Enc("Text", jen.String().Call(x))
	case model.Const:
		return gocode.Enc("Const", x, jen.Lit(e.Value))
	case model.Raw:
		return gocode.Enc("Raw", x, g.rulesOf(e, name))
	case model.Slice:
		if g.hasMethods(e.Elem) && e.Elem.Nullable == 0 {
			return gocode.RT("WriteValues").Call(en, x)
		}
		return gocode.RT("WriteSlice").Call(en, x, g.writeFunc(e.Elem, name))
	case model.OneOrMany:
		return gocode.RT("WriteOneOrMany").Call(en, g.may(gocode.Enc, e.Many, e.Revs).expr(), x, g.writeFunc(e.Elem, name))
	case model.Map:
		return gocode.RT("WriteMap").Call(en, x, g.writeFunc(e.Elem, name))
	case model.ID, model.Named:
		if g.hasMethods(e) {
			return jen.Add(x).Dot("EncodeWire").Call(en)
		}
		return g.writeFunc(notNull(e), name).Call(en, x)
	}
	return gocode.Enc(scalarMethods[e.Kind], x)
}

func (g *emitter) writeFunc(e *model.Expr, name string) *jen.Statement {
	switch {
	case e.Nullable != 0:
		return g.writeOrNull(e, name)
	case g.hasMethods(e):
		return gocode.RT("Write").Types(g.goType(e))
	case e.Kind == model.Named:
		return unionFunc("Encode", g.Type(e.Name))
	case scalarMethods[e.Kind] != "" && e.Bounds == nil:
		return jen.Parens(jen.Op("*").Add(gocode.RT("Encoder"))).Dot(scalarMethods[e.Kind])
	}
	literal := jen.Func().Params(gocode.EncParam(), jen.Id("item").Add(g.goType(e)))
	write := g.write(e, name, jen.Id("item"))
	if e.Bounds == nil {
		return literal.Add(gocode.OneLine(write))
	}
	return literal.Block(append([]jen.Code{write}, g.bounds(gocode.Enc, e)...)...)
}
