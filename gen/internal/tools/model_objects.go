package tools

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A property is a member's name, and the first schema that declares it.
type property struct {
	name   string
	schema *jsonschema.Schema
}

// properties returns what the choices declare, in the author's order.
func (b *builder) properties(cs choices) (all []property) {
	seen := map[string]bool{}
	for _, c := range cs {
		for _, part := range c.parts {
			for _, declared := range b.find(part.Location).Find("properties").Children() {
				if name := declared.Name(); !seen[name] && part.Properties[name] != nil {
					seen[name] = true
					all = append(all, property{name, part.Properties[name]})
				}
			}
		}
	}
	return all
}

// objectType returns one struct with the members of all the choices, or a map
// if they name none.
func (b *builder) objectType(cs choices, at place) *goType {
	properties := b.properties(cs)
	if others := b.otherMembers(cs); properties == nil && others != nil && (!at.isRoot || others.namesKinds()) {
		return b.collection(formMap, cs, others, at)
	}
	return b.define(formStruct, cs, at, func(t *namedType, at place) {
		fields := b.structScope(t)
		for _, p := range properties {
			if m := b.member(cs, p, at, fields); m != nil {
				t.members = append(t.members, m)
			}
		}
		for _, m := range t.members {
			if !m.required && !m.constant {
				b.addArmDefaults(t, m, cs)
				m.addGetter(fields, at.path)
			}
		}
	})
}

func (m *member) addGetter(fields *scope, ownerPath string) {
	m.getter = fields.take("Get"+m.goName, subject{ownerPath + "/" + step(m.name) + getterStep, m.json}, "")
}

// member returns nil for a member that is forbidden.
func (b *builder) member(cs choices, p property, owner place, fields *scope) *member {
	m := &member{name: p.name, required: true, json: b.find(p.schema.Location), doc: b.annotation(p.schema, "description").Text()}
	var allowed choices
	var defaults orderedSet
	everRequired := false
	for _, c := range cs {
		value, declared := b.memberChoices(c, p.name)
		if declared || value.namesKinds() {
			allowed = append(allowed, value...)
		} else {
			m.loose = true
		}
		required := b.requires(c, p.name)
		m.required, everRequired = m.required && required && !m.loose, everRequired || required
		if declared {
			defaults.add(b.defaultIn(c, p.name))
		}
	}
	if allowed.kinds() == 0 {
		return nil
	}
	// Pydantic writes a tag as an optional member whose default is its one value.
	hasDefault := func(text string) bool { return b.isContract && slices.Equal(defaults.list, []string{text}) }
	if values := allowed.listed(kindString); allowed.kinds() == kindString && len(values) == 1 &&
		(m.required || !m.loose && hasDefault(gocode.JSONString(values[0]))) {
		m.constant, m.fallback, m.value = true, values[0], &goType{form: formString}
		return m
	}
	pathStep := "/" + step(p.name)
	m.goName = fields.claim(b.fieldName(p.name), subject{owner.path + pathStep, m.json}, "Field")
	at := b.below(owner, m.goName, pathStep, owner.name+"."+m.goName)
	at.schema, at.isField = p.schema, true
	m.value = b.typeOf(allowed, at)
	m.nullIsAbsent = m.value.nullable && !everRequired && hasDefault("null")
	if given := slices.DeleteFunc(defaults.list, func(text string) bool { return text == "" }); len(given) == 1 {
		m.fallback = given[0]
	}
	return m
}

// memberChoices returns what c allows a member to be, and whether c names it.
func (b *builder) memberChoices(c choice, name string) (all choices, declared bool) {
	all = anything()
	for _, part := range c.parts {
		s, covered := part.Properties[name]
		if covered {
			all, declared = all.and(b.expand(s)), true
		}
		for _, pattern := range toolschema.Patterns(part) {
			if pattern.MatchString(name) {
				all, covered = all.and(b.expand(part.PatternProperties[pattern])), true
			}
		}
		if !covered && part.AdditionalProperties != nil {
			all = all.and(b.expandAny(part.AdditionalProperties))
		}
	}
	return all, declared
}

// otherMembers returns what a member that no choice names may be.
func (b *builder) otherMembers(cs choices) (some choices) {
	for _, c := range cs {
		all := anything()
		for _, part := range c.parts {
			allowed := slices.Clone(b.expandAny(part.AdditionalProperties))
			for _, pattern := range toolschema.Patterns(part) {
				allowed = append(allowed, b.expand(part.PatternProperties[pattern])...)
			}
			all = all.and(allowed)
		}
		some = append(some, all...)
	}
	return some
}
