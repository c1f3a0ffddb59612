package emittypes

import (
	"reflect"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// ruleSets are the rules for raw JSON that the printed code has referred to.
type ruleSets struct {
	names []string
	exprs []*model.Expr
}

func (r *ruleSets) holdsOther(name string, e *model.Expr) bool {
	i := slices.Index(r.names, name)
	if i < 0 {
		return false
	}
	known := r.exprs[i].Shapes
	if len(known) == 1 && len(e.Shapes) == 1 {
		return !reflect.DeepEqual(known[0].Shape, e.Shapes[0].Shape)
	}
	return !reflect.DeepEqual(known, e.Shapes)
}

// rulesOf returns the variable that holds the rules for raw JSON. The name is
// that of its place.
func (g *emitter) rulesOf(e *model.Expr, name string) *jen.Statement {
	if len(e.Shapes) == 1 {
		switch shape := e.Shapes[0].Shape; {
		case shape == nil:
			return jen.Nil()
		case reflect.DeepEqual(shape, &model.Shape{Kinds: model.KindObject}):
			name = "AnyObject"
		}
	}
	name = "rules" + capital(name)
	// Two places may spell one name: AB.c and A.bC.
	for g.rules.holdsOther(name, e) {
		name += "X"
	}
	if !slices.Contains(g.rules.names, name) {
		g.rules.names, g.rules.exprs = append(g.rules.names, name), append(g.rules.exprs, e)
	}
	return jen.Id(name)
}

func (g *emitter) printRules(f *jen.File) {
	for i, e := range g.rules.exprs {
		var rules []jen.Code
		for _, s := range e.Shapes {
			rules = append(rules, g.windowed(s.Revs, e.Revs, keyed("Shape", shapeLiteral(s.Shape)))...)
		}
		f.Var().Id(g.rules.names[i]).Op("=").Index().Add(gocode.RT("Rule")).Add(gocode.Lines(rules...))
		f.Line()
	}
}

func shapeLiteral(s *model.Shape) *jen.Statement {
	if s == nil {
		return jen.Nil()
	}
	fields := []jen.Code{keyed("Kinds", kindsLiteral(s.Kinds))}
	if s.Values != nil {
		fields = append(fields, keyed("Values", jen.Index().String().Values(literals(s.Values)...)))
	}
	var members []jen.Code
	for _, m := range s.Members {
		members = append(members, jen.ValuesFunc(func(v *jen.Group) {
			v.Add(keyed("Name", jen.Lit(m.Name)))
			if m.Required {
				v.Add(keyed("Required", jen.True()))
			}
			v.Add(keyed("Shape", shapeLiteral(m.Shape)))
		}))
	}
	if members != nil {
		fields = append(fields, keyed("Members", jen.Index().Add(gocode.RT("ShapeMember")).Add(gocode.Lines(members...))))
	}
	if s.Elem != nil {
		fields = append(fields, keyed("Elem", shapeLiteral(s.Elem)))
	}
	if s.Subschema {
		fields = append(fields, keyed("Subschema", jen.True()))
	}
	return jen.Op("&").Add(gocode.RT("Shape")).Values(fields...)
}

func kindsLiteral(kinds model.Kinds) *jen.Statement {
	var names []jen.Code
	for i, name := range []string{"Null", "Bool", "Integer", "Fraction", "String", "Array", "Object"} {
		if kinds&(1<<i) != 0 {
			names = append(names, gocode.RT("Kind"+name))
		}
	}
	if names == nil {
		return jen.Lit(0)
	}
	return jen.Custom(jen.Options{Separator: "|"}, names...)
}
