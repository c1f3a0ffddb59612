package model

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// A conjunction is schemas that all apply to one value.
type conjunction []*load.Schema

// A flat is a conjunction with its $ref and allOf resolved, one level deep.
// It is where draft-07 and 2020-12, repeated and composed, become one.
type flat struct {
	pos load.Pos
	doc string
	ref string // the definition that it is, if it only refers to one

	kinds  Kinds
	values []string // JSON texts; nil if the value is not limited to some
	format string

	min, max           json.Number
	minItems, maxItems json.Number
	items              conjunction

	members   map[string]conjunction
	others    conjunction
	required  []string
	forbidden []string
	anyOf     [][]string // of each list, one member is required

	arms []*load.Schema
}

func (c *collector) flatten(schemas ...*load.Schema) *flat {
	f := &flat{kinds: KindAny, members: map[string]conjunction{}}
	for _, s := range schemas {
		c.absorb(f, s, nil)
		if isBare(s, func(s *load.Schema) { s.Ref = "" }) && s.Ref != "" {
			f.ref = s.Ref
		}
		f.pos, f.doc = s.Pos, cmp.Or(s.Description, f.doc)
	}
	slices.Sort(f.required)
	f.required = slices.Compact(f.required)
	return f
}

// isBare reports whether s constrains nothing but what drop takes from it.
func isBare(s *load.Schema, drop func(*load.Schema)) bool {
	rest := *s
	rest.Pos, rest.Description = load.Pos{}, ""
	drop(&rest)
	return reflect.ValueOf(rest).IsZero()
}

func onlyRequires(s *load.Schema) bool {
	return len(s.Required) == 1 && isBare(s, func(s *load.Schema) { s.Required = nil })
}

func (c *collector) absorb(f *flat, s *load.Schema, through []string) {
	if s.Ref != "" {
		if slices.Contains(through, s.Ref) {
			c.errorf(s.Pos, "%s is defined in terms of itself", s.Ref)
			return
		}
		c.absorb(f, c.document.Definitions[s.Ref], append(through, s.Ref))
	}
	for _, part := range s.AllOf {
		c.absorb(f, part, through)
	}
	f.narrowValue(s)
	if s.Items != nil {
		f.items = append(f.items, s.Items)
	}
	if s.Additional != nil {
		f.others = append(f.others, s.Additional)
	}
	for name, member := range s.Properties {
		f.members[name] = append(f.members[name], member)
	}
	f.required = append(f.required, s.Required...)
	c.absorbNot(f, s.Not)
	c.absorbAnyOf(f, s)
}

func (f *flat) narrowValue(s *load.Schema) {
	if s.Never {
		f.kinds = 0
	}
	if s.Types != nil {
		f.kinds &= kindsOf(s.Types)
	}
	if s.Const != nil {
		f.limitTo([]json.RawMessage{s.Const})
	}
	if s.Enum != nil {
		f.limitTo(s.Enum)
	}
	f.format = cmp.Or(s.Format, f.format)
	f.min, f.max = tighter(f.min, s.Minimum, 1), tighter(f.max, s.Maximum, -1)
	f.minItems, f.maxItems = tighter(f.minItems, s.MinItems, 1), tighter(f.maxItems, s.MaxItems, -1)
}

func (f *flat) limitTo(values []json.RawMessage) {
	kept := []string{}
	for _, v := range values {
		if f.values == nil || slices.Contains(f.values, string(v)) {
			kept = append(kept, string(v))
		}
	}
	slices.Sort(kept)
	f.values = slices.Compact(kept)
}

// texts returns the values that f is limited to, if they are all strings.
func (f *flat) texts() []string {
	var texts []string
	for _, v := range f.values {
		var text string
		if v[0] != '"' || json.Unmarshal([]byte(v), &text) != nil {
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}

func tighter(a, b json.Number, side int) json.Number {
	x, _ := a.Float64()
	y, _ := b.Float64()
	if a == "" || b != "" && cmp.Compare(y, x) == side {
		return b
	}
	return a
}

func kindsOf(types []string) (kinds Kinds) {
	for _, t := range types {
		kinds |= map[string]Kinds{
			"null": KindNull, "boolean": KindBool, "integer": KindInteger, "number": KindNumber,
			"string": KindString, "array": KindArray, "object": KindObject,
		}[t]
	}
	return kinds
}

func (c *collector) absorbNot(f *flat, not *load.Schema) {
	if not == nil {
		return
	}
	parts := []*load.Schema{not}
	if not.AnyOf != nil && isBare(not, func(s *load.Schema) { s.AnyOf = nil }) {
		parts = not.AnyOf
	}
	for _, part := range parts {
		if !onlyRequires(part) {
			c.errorf(part.Pos, `"not" is understood only as {"required": [one member]}, or an anyOf of those`)
			return
		}
		f.forbidden = append(f.forbidden, part.Required[0])
	}
}

func (c *collector) absorbAnyOf(f *flat, s *load.Schema) {
	switch {
	case s.AnyOf == nil:
	case !slices.ContainsFunc(s.AnyOf, func(s *load.Schema) bool { return !onlyRequires(s) }):
		var names []string
		for _, part := range s.AnyOf {
			names = append(names, part.Required[0])
		}
		slices.Sort(names)
		f.anyOf = append(f.anyOf, names)
	case f.arms != nil && !slices.Equal(f.arms, s.AnyOf):
		c.errorf(s.Pos, "two unions apply to one value; write their intersection as one")
	default:
		f.arms = s.AnyOf
	}
}

// isOpen reports whether the schemas allow any value.
func (c *collector) isOpen(schemas conjunction) bool { return c.flatten(schemas...).isOpen() }

func (f *flat) isOpen() bool {
	return f.kinds == KindAny && f.values == nil && f.arms == nil && f.items == nil && !f.constrainsMembers() && f.others == nil &&
		f.min+f.max+f.minItems+f.maxItems == ""
}

func (f *flat) constrainsMembers() bool {
	return len(f.members) > 0 || f.required != nil || f.forbidden != nil || f.anyOf != nil
}

// leaves returns the arms of f with those of nested unions in their place.
func (c *collector) leaves(f *flat, depth int) (leaves []*load.Schema) {
	if depth > 32 {
		c.errorf(f.pos, "the union is one of its own arms")
		return nil
	}
	for _, arm := range f.arms {
		if inner := c.flatten(arm); inner.arms != nil && !inner.constrainsMembers() {
			leaves = append(leaves, c.leaves(inner, depth+1)...)
		} else {
			leaves = append(leaves, arm)
		}
	}
	return leaves
}
