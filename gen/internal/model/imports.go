package model

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// Extend is [Build] for an extension. What it takes from the core stays the
// core's Go type, in the package with the given import path.
func Extend(in *load.Inputs, core *Model, path string) (*Model, error) {
	b := newBuilder(in)
	b.model.Core = imported(core, path)
	return b.run(b.collect, b.merge, b.addDefaults, b.keys, b.check, b.checkFacts)
}

// imported returns the core's types under the names that an extension uses.
func imported(core *Model, path string) *Model {
	m := &Model{Revisions: core.Revisions}
	for _, original := range core.Types {
		t := *original
		t.Name, t.Package, t.Members, t.Arms = load.CorePrefix+t.Name, path, nil, nil
		for _, member := range original.Members {
			member = new(*member)
			member.Expr = importedExpr(member.Expr)
			t.Members = append(t.Members, member)
		}
		for _, arm := range original.Arms {
			t.Arms = append(t.Arms, &Arm{load.CorePrefix + arm.Type, arm.Revs, arm.Recheck})
		}
		m.Types = append(m.Types, &t)
	}
	for _, d := range core.Definitions {
		m.Definitions = append(m.Definitions, Definition{load.CorePrefix + d.Name, d.Revs, importedExpr(d.Expr)})
	}
	return m
}

func importedExpr(e *Expr) *Expr {
	if e == nil {
		return nil
	}
	e = new(*e)
	e.Elem = importedExpr(e.Elem)
	if e.Kind == Named {
		e.Name = load.CorePrefix + e.Name
	}
	return e
}

// coreForm returns the form that the core gives e in this revision. It is nil
// if another package cannot name the type, which must then be generated anew.
func (c *collector) coreForm(e *Expr) *form {
	if e == nil || !e.Revs.Has(c.revision) || e.Kind == Named && !token.IsExported(c.model.Type(e.Name).GoName) {
		return nil
	}
	f := &form{kind: e.Kind, name: e.Name, value: e.Value, nullable: e.Nullable.Has(c.revision), many: e.Many.Has(c.revision)}
	f.elem = c.coreForm(e.Elem)
	if f.elem == nil && e.Elem != nil {
		return nil
	}
	for _, b := range e.Bounds {
		if b.Revs.Has(c.revision) {
			f.limits = b.Limits
		}
	}
	for _, s := range e.Shapes {
		if s.Revs.Has(c.revision) {
			f.shape = s.Shape
		}
	}
	return f
}

// inherit notes the members that f takes from a core definition.
func (c *collector) inherit(f *flatSchema, definition string) {
	if t := c.model.TypeOf(definition, c.revision); t != nil {
		for _, m := range t.Members {
			f.inherited[m.Name] = m
		}
	}
}

// memberForm returns the form of a struct's member. One that comes from the
// core unchanged has the type that it has there.
func (c *collector) memberForm(owner, name string, f *flatSchema) *form {
	position, mf := owner+"."+name, c.flatten(f.members[name]...)
	c.describe(position, mf.doc)
	c.defaults[position] = mf.defaultValue
	base := f.inherited[name]
	if base == nil {
		return c.formAt(position, mf)
	}
	c.inherited[position] = base
	if messages := c.facts.all.Messages; !f.stated[name] && name == messages.ResultTag && mf.values == nil {
		return &form{kind: Const, value: messages.OrdinaryTag}
	}
	if form := c.coreForm(base.Expr); form != nil && !f.stated[name] {
		return form
	}
	return c.formAt(position, mf)
}

// addDefaults gives optional members their schema's default, unless a fact has
// one. It is only an annotation, so one that the type cannot hold is no fault.
func (b *builder) addDefaults() {
	for _, t := range b.model.Types {
		for _, m := range t.Members {
			if text := b.defaults[t.Name+"."+m.Name]; text != "" && m.Default == "" && m.Required == 0 && b.allows(m.Expr, text) {
				m.Default = text
			}
		}
	}
}

// keys settles the accessors of the members that an extension keeps in core types.
func (b *builder) keys() {
	newest := len(b.model.Revisions) - 1
	for _, name := range jsonvalue.Names(b.facts.all.Keys) {
		fact := b.facts.all.Keys[name]
		at := func(key string) load.Pos { return b.facts.all.At("keys", name, key) }
		holder, value := b.model.Type(fact.In), b.model.definition(fact.Type, newest)
		switch {
		case holder == nil || holder.Package == "" || holder.Kind != Struct || !token.IsExported(holder.GoName):
			var structs []string
			for _, t := range b.model.Core.Types {
				structs = append(structs, t.Name)
			}
			b.errorf(at("in"), "want a struct of the core, as %sName, found %q%s", load.CorePrefix, fact.In, english.DidYouMean(fact.In, structs))
		case fact.Key == "":
			b.errorf(at("key"), "missing; name the member")
		case holder.Member(fact.Key) != nil:
			b.errorf(at("key"), "%s has a field for %q already", strings.TrimPrefix(fact.In, load.CorePrefix), fact.Key)
		case value == nil || value.Kind == Named && !token.IsExported(b.model.Type(value.Name).GoName):
			b.errorf(at("type"), "no definition with an exported Go type is named %q", fact.Type)
		case slices.ContainsFunc(b.model.Keys, func(k Key) bool { return k.Holder == fact.In && k.Name == fact.Key }):
			b.errorf(at("key"), "%q in %s is described twice", fact.Key, fact.In)
		default:
			b.model.Keys = append(b.model.Keys, Key{
				Name: fact.Key, Holder: fact.In, Definition: fact.Type, Expr: value, Doc: b.docs[fact.Type],
				GoName: name, Getter: "Get" + name, Setter: "Set" + name,
			})
		}
	}
}
