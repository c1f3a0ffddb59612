package model

import (
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// addIf reads the one use of "if" that a struct can express: a state that
// brings members with it.
func (c *collector) addIf(f *flatSchema, s *load.Schema) {
	if s.If == nil && s.Then == nil {
		return
	}
	when, is, ok := c.condition(s.If)
	if !ok || s.Then == nil || !isBare(s.Then, func(s *load.Schema) { s.Required = nil }) {
		c.errorf(s.Pos, `"if" and "then" are understood only as {"properties": {member: {"const": text}}} and {"required": [members]}`)
		return
	}
	for _, name := range s.Then.Required {
		f.rules = append(f.rules, MemberRule{AnyOf: []string{name}, When: when, Is: is})
	}
}

// condition returns the one member that s looks at, and the text it asks for.
func (c *collector) condition(s *load.Schema) (member, text string, ok bool) {
	if s == nil || len(s.Properties) != 1 {
		return "", "", false
	}
	member = jsonvalue.Names(s.Properties)[0]
	constant := s.Properties[member]
	if !isBare(s, func(s *load.Schema) { s.Properties, s.Required = nil, nil }) ||
		len(without(s.Required, []string{member})) > 0 ||
		!isBare(constant, func(s *load.Schema) { s.Const = nil }) {
		return "", "", false
	}
	texts := c.flatten(constant).texts()
	if len(texts) != 1 {
		return "", "", false
	}
	return member, texts[0], true
}

// checkConditions refuses a rule that looks at anything but an enum that is always there.
func (b *builder) checkConditions(pos load.Pos, t *Type) {
	for _, rule := range t.Rules {
		if rule.When == "" {
			continue
		}
		m := t.Member(rule.When)
		if m == nil || !m.Plain || m.Expr.Kind != Named || b.model.Type(m.Expr.Name).Kind != Enum ||
			!slices.ContainsFunc(b.model.Type(m.Expr.Name).Values, func(v EnumValue) bool { return v.Value == rule.Is }) {
			b.errorf(pos, `"if" looks at %s.%s, which must be a required enum with the value %q`, t.Name, rule.When, rule.Is)
		}
	}
}
