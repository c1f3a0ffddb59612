package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A collector reads one revision's document into unmerged types.
type collector struct {
	*builder
	revision  int
	document  *load.Document
	visited   map[visit]bool
	expanding map[string]bool // the definitions being read
	recursive map[string]bool // those that were met within themselves
}

func (c *collector) collect() {
	names := slices.DeleteFunc(jsonvalue.Names(c.document.Definitions), load.IsCore)
	// An extension's facts may name any definition, so each gets a type.
	var mixins map[string]bool
	if c.model.Core == nil {
		mixins = mixinsOf(c.document)
	}
	// A definition's own description outranks that of a place that inlines it.
	for _, name := range names {
		c.describe(c.typeName(name), c.document.Definitions[name].Description)
	}
	for _, name := range names {
		if c.facts.frame(name) || mixins[name] && !c.facts.hidden(c.typeName(name)) {
			continue
		}
		if f := c.flatten(c.document.Definitions[name]); !c.message(name, f) && !c.errorShape(name, f) {
			c.index(name, c.definition(name))
		}
	}
}

func (c *collector) typeName(definition string) string {
	return strings.TrimPrefix(c.facts.rename(definition, c.document.Revision), load.CorePrefix)
}

// definition returns the form of a definition where it is used by name.
func (c *collector) definition(name string) *form {
	schema, typeName := c.document.Definitions[name], c.typeName(name)
	if load.IsCore(name) {
		if form := c.coreForm(c.model.definition(name, c.revision)); form != nil {
			return form
		}
		c.describe(typeName, schema.Description)
		schema = &load.Schema{Pos: schema.Pos, Ref: name}
	}
	f := c.flatten(schema)
	if c.model.Core != nil && f.ref != "" && f.ref != name && c.model.definition(f.ref, c.revision) != nil {
		return c.definition(f.ref) // another name for a core type
	}
	f.ref = name
	if c.expanding[name] {
		return c.recursiveForm(typeName, f)
	}
	c.expanding[name] = true
	defer delete(c.expanding, name)
	result := c.formOf(site{position: typeName, name: typeName}, f)
	if underlying := result; result.kind == Map || result.kind == Raw && f.constrainsMembers() || result.kind == Slice && c.recursive[name] {
		nullable := underlying.nullable && underlying.kind != Raw
		underlying.nullable = underlying.nullable && !nullable
		result = c.declare(typeName, Defined, f, func() *typeVersion { return &typeVersion{underlying: underlying} })
		result.nullable = nullable
	}
	if d := c.unmerged[typeName]; d != nil && result.name == typeName {
		d.defined = true
	}
	return result
}

// recursiveForm returns the form of a definition that is met within itself. Only a
// named type can contain itself.
func (c *collector) recursiveForm(typeName string, f *flatSchema) *form {
	c.recursive[f.ref] = true
	if kinds := f.kinds &^ KindNull; c.unmerged[typeName] == nil && kinds != KindObject && kinds != KindArray {
		c.errorf(f.pos, "%s contains itself, and is no object, list or union of objects; make it one, or leave the inner value open", f.ref)
	}
	isNull := func(arm *load.Schema) bool { return c.flatten(arm).kinds&KindNull != 0 }
	nullable := f.kinds&KindNull != 0 && (f.arms == nil || slices.ContainsFunc(c.leafArms(f, 0), isNull))
	return &form{kind: Named, name: typeName, nullable: nullable}
}

// index remembers a definition that has no type of its own name.
func (c *collector) index(name string, f *form) {
	if f.kind == Named && f.name == name {
		return
	}
	if c.aliases[name] == nil {
		c.aliases[name] = make([]*form, len(c.model.Revisions))
	}
	c.aliases[name][c.revision] = f
}

// message records a definition with a constant method. Its envelope belongs
// to package jsonrpc, so only its params get a type.
func (c *collector) message(name string, f *flatSchema) bool {
	method := c.flatten(f.members["method"]...).texts()
	if len(method) != 1 {
		return false
	}
	fact, listed := c.facts.all.Methods[method[0]]
	if c.model.Core != nil && !listed && f.members["params"] == nil {
		return false // an extension's own type, which happens to have the member
	}
	m := Message{Definition: name, Revision: c.revision, Method: method[0], Doc: f.doc}
	m.ParamsRequired = slices.Contains(f.required, "params")
	if params := c.flatten(f.members["params"]...); fact.Params != "" {
		m.ParamsRequired = params.required != nil || params.arms != nil || params.rules != nil
	}
	if f.members["params"] == nil {
		c.errorf(f.pos, `%s has no "params"; describe them, if only as {"type": "object"}`, name)
		return true
	}
	m.Params = c.namedMember(name, "params", f)
	if m.Params == "" {
		c.errorf(f.pos, "the params of %s are neither an object nor a union of objects", name)
	}
	c.model.Messages = append(c.model.Messages, m)
	return true
}

// errorShape records a definition with a constant error code.
func (c *collector) errorShape(name string, f *flatSchema) bool {
	e := ErrorShape{Definition: name, Revision: c.revision}
	if inner := f.members["error"]; inner != nil {
		f, e.Response = c.flatten(inner...), true
	}
	code := c.flatten(f.members["code"]...).values
	if len(code) != 1 || f.members["message"] == nil {
		return false
	}
	number, err := strconv.ParseInt(code[0], 10, 64)
	if err != nil {
		return false
	}
	e.Code = number
	if !c.isOpen(f.members["data"]) {
		e.Data, e.DataRequired = c.namedMember(name, "data", f), slices.Contains(f.required, "data")
	}
	c.model.Errors = append(c.model.Errors, e)
	return true
}

// namedMember returns the name of a member's type, if it has one.
func (c *collector) namedMember(owner, member string, f *flatSchema) string {
	name := c.formAt(owner+"."+member, c.flatten(f.members[member]...)).name
	if d := c.unmerged[name]; d != nil {
		d.needed = true
	}
	return name
}

// mixinsOf returns the definitions that are used, but only as parts of an allOf.
func mixinsOf(document *load.Document) map[string]bool {
	onlyMixed := map[string]bool{}
	var walk func(s *load.Schema, mixed bool)
	walk = func(s *load.Schema, mixed bool) {
		if s == nil {
			return
		}
		if was, seen := onlyMixed[s.Ref]; !seen || was {
			onlyMixed[s.Ref] = mixed
		}
		for _, part := range s.AllOf {
			walk(part, true)
		}
		for _, member := range s.Properties {
			walk(member, false)
		}
		for _, child := range append([]*load.Schema{s.Items, s.Additional}, s.AnyOf...) {
			walk(child, false)
		}
	}
	for _, definition := range document.Definitions {
		walk(definition, false)
	}
	return onlyMixed
}
