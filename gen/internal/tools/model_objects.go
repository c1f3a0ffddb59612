package tools

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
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
	if others := b.otherMembers(cs); properties == nil && others != nil && (!at.root || others.namesKinds()) {
		return b.collection(formMap, cs, others, at)
	}
	return b.define(formStruct, cs, at, func(t *namedType, at place) {
		fields := structScope()
		for _, p := range properties {
			if m := b.member(cs, p, at, fields); m != nil {
				t.members = append(t.members, m)
			}
		}
		for _, m := range t.members {
			if !m.required {
				m.getter = fields.claim("Get" + m.goName)
			}
		}
	})
}

// member returns nil for a member that is forbidden.
func (b *builder) member(cs choices, p property, owner place, fields scope) *member {
	m := &member{name: p.name, required: true, doc: b.annotation(p.schema, "description").Text()}
	var allowed choices
	for _, c := range cs {
		value, declared := b.memberChoices(c, p.name)
		if declared || value.namesKinds() {
			allowed = append(allowed, value...)
		} else {
			m.loose = true
		}
		m.required = m.required && c.requires(p.name) && !m.loose
	}
	if allowed.kinds() == 0 {
		return nil
	}
	if values := allowed.strings(); m.required && allowed.kinds() == kindString && len(values) == 1 {
		m.constant, m.fallback, m.value = true, values[0], &goType{form: formString}
		return m
	}
	m.goName = fields.claim(exported(p.name, "X"))
	at := b.below(owner, m.goName, owner.name+"."+m.goName)
	at.schema = p.schema
	m.value = b.typeOf(allowed, at)
	var fallback bytes.Buffer
	if json.Compact(&fallback, b.annotation(p.schema, "default").Source()) == nil {
		m.fallback = fallback.String()
	}
	return m
}

// memberChoices returns what c allows a member to be, and whether c names it.
func (b *builder) memberChoices(c choice, name string) (all choices, declared bool) {
	all = anything()
	for _, part := range c.parts {
		s, covered := part.Properties[name]
		all, declared = all.and(b.expand(s)), declared || covered
		for _, pattern := range patternsOf(part) {
			if pattern.MatchString(name) {
				all, covered = all.and(b.expand(part.PatternProperties[pattern])), true
			}
		}
		if !covered {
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
			for _, pattern := range patternsOf(part) {
				allowed = append(allowed, b.expand(part.PatternProperties[pattern])...)
			}
			all = all.and(allowed)
		}
		some = append(some, all...)
	}
	return some
}

func patternsOf(s *jsonschema.Schema) []jsonschema.Regexp {
	return slices.SortedFunc(maps.Keys(s.PatternProperties), func(a, b jsonschema.Regexp) int {
		return strings.Compare(a.String(), b.String())
	})
}
