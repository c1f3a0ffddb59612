package model

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A conjunction is schemas that all apply to one value.
type conjunction []*load.Schema

// A flatSchema is a conjunction with its $ref and allOf resolved, one level deep.
// It is where draft-07 and 2020-12, repeated and composed, become one.
type flatSchema struct {
	pos load.Pos
	doc string
	ref string // the definition that it is, if it only refers to one

	kinds        Kinds
	values       []string // JSON texts; nil if the value is not limited to some
	format       string
	defaultValue string // JSON text

	limits
	items conjunction

	members   map[string]conjunction
	others    conjunction
	required  []string
	forbidden []string
	rules     []MemberRule
	closed    [][]string // of each list, no other member is allowed

	inherited map[string]*Member // the members that a core type gives
	stated    map[string]bool    // the members that an extension describes itself

	arms      []*load.Schema
	exclusive bool // a value may fit one arm only
}

func (c *collector) flatten(schemas ...*load.Schema) *flatSchema {
	f := &flatSchema{kinds: KindAny, members: map[string]conjunction{}, inherited: map[string]*Member{}, stated: map[string]bool{}}
	for _, s := range schemas {
		c.addSchema(f, s, nil)
		if !isBare(s, func(*load.Schema) {}) {
			f.ref = soleRef(s)
		}
		f.pos, f.doc = s.Pos, cmp.Or(s.Description, f.doc)
	}
	slices.Sort(f.required)
	f.required = slices.Compact(f.required)
	if f.ref != "" && len(schemas) > 1 && !c.flatten(c.document.Definitions[f.ref]).isEquivalentTo(f) {
		f.ref = ""
	}
	return f
}

// soleRef returns the definition that s refers to, if it does nothing else.
func soleRef(s *load.Schema) string {
	if len(s.AllOf) == 1 && isBare(s, func(s *load.Schema) { s.AllOf = nil }) {
		return soleRef(s.AllOf[0])
	}
	if isBare(s, func(s *load.Schema) { s.Ref = "" }) {
		return s.Ref
	}
	return ""
}

// isEquivalentTo reports whether whole, a conjunction that includes f, adds nothing to it.
func (f *flatSchema) isEquivalentTo(whole *flatSchema) bool {
	return reflect.DeepEqual(f.limits, whole.limits) && slices.Equal(f.values, whole.values) && len(f.closed) == len(whole.closed) &&
		(f.arms != nil || f.kinds == whole.kinds && slices.Equal(f.required, whole.required) && len(f.members) == len(whole.members))
}

// isBare reports whether s constrains nothing but what drop takes from it.
func isBare(s *load.Schema, drop func(*load.Schema)) bool {
	rest := *s
	rest.Pos, rest.Description, rest.Default = load.Pos{}, "", nil
	drop(&rest)
	return reflect.ValueOf(rest).IsZero()
}

func onlyRequires(s *load.Schema) bool {
	return len(s.Required) == 1 && isBare(s, func(s *load.Schema) { s.Required = nil })
}

func (c *collector) addSchema(f *flatSchema, s *load.Schema, through []string) {
	if s.Ref != "" {
		if slices.Contains(through, s.Ref) {
			c.errorf(s.Pos, "%s is defined in terms of itself", s.Ref)
			return
		}
		c.addSchema(f, c.document.Definitions[s.Ref], append(through, s.Ref))
		if load.IsCore(s.Ref) {
			c.inherit(f, s.Ref)
		}
	}
	for _, part := range s.AllOf {
		c.addSchema(f, part, through)
	}
	f.narrowValue(s)
	c.narrowLimits(&f.limits, s)
	if s.Items != nil {
		f.items = append(f.items, s.Items)
	}
	c.addAdditional(f, s)
	for name, member := range s.Properties {
		f.members[name] = append(f.members[name], member)
		f.stated[name] = f.stated[name] || !slices.ContainsFunc(through, load.IsCore)
	}
	f.required = append(f.required, s.Required...)
	c.addNot(f, s.Not)
	c.addAnyOf(f, s)
	c.addIf(f, s)
}

// addAdditional takes what s says of the members that it does not list.
func (c *collector) addAdditional(f *flatSchema, s *load.Schema) {
	switch {
	case s.Additional != nil && c.flatten(s.Additional).kinds == 0:
		f.closed = append(f.closed, jsonvalue.Names(s.Properties))
	case s.Additional != nil:
		f.others = append(f.others, s.Additional)
	case s.Sealed:
		open := *s
		open.Sealed = false
		evaluated := c.flatten(&open)
		names := jsonvalue.Names(evaluated.members)
		for _, arm := range c.leafArms(evaluated, 0) {
			names = append(names, jsonvalue.Names(c.flatten(arm).members)...)
		}
		if evaluated.others == nil {
			f.closed = append(f.closed, names)
		}
	}
}

func (f *flatSchema) narrowValue(s *load.Schema) {
	if s.Never || s.Not != nil && isBare(s.Not, func(*load.Schema) {}) {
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
	f.format, f.defaultValue = cmp.Or(s.Format, f.format), cmp.Or(string(s.Default), f.defaultValue)
}

func (f *flatSchema) limitTo(values []json.RawMessage) {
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
func (f *flatSchema) texts() []string {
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

func tighterLimit(a, b json.Number, side int) json.Number {
	if a == "" || b == "" {
		return cmp.Or(a, b)
	}
	x, _ := a.Float64()
	y, _ := b.Float64()
	if cmp.Compare(y, x) == side {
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

func (c *collector) addNot(f *flatSchema, not *load.Schema) {
	if not == nil || isBare(not, func(*load.Schema) {}) {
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

func (c *collector) addAnyOf(f *flatSchema, s *load.Schema) {
	switch {
	case s.AnyOf == nil:
	case !slices.ContainsFunc(s.AnyOf, func(s *load.Schema) bool { return !onlyRequires(s) }):
		if s.Exclusive {
			c.errorf(s.Pos, `a oneOf of required members is not understood; use anyOf, or give each arm its own "properties" and "additionalProperties": false`)
		}
		var names []string
		for _, part := range s.AnyOf {
			names = append(names, part.Required[0])
		}
		slices.Sort(names)
		f.rules = append(f.rules, MemberRule{AnyOf: names})
	case f.arms != nil && !slices.Equal(f.arms, s.AnyOf):
		c.errorf(s.Pos, "two unions apply to one value; write their intersection as one")
	default:
		f.arms, f.exclusive = s.AnyOf, s.Exclusive
	}
}

// isOpen reports whether the schemas allow any value.
func (c *collector) isOpen(schemas conjunction) bool { return c.flatten(schemas...).isOpen() }

func (f *flatSchema) isOpen() bool {
	return f.kinds == KindAny && f.values == nil && f.arms == nil && f.items == nil && !f.constrainsMembers() && f.others == nil && f.limits.isZero()
}

func (f *flatSchema) constrainsMembers() bool {
	return len(f.members) > 0 || f.required != nil || f.forbidden != nil || f.rules != nil || f.closed != nil
}

// leafArms returns the arms of f with those of nested unions in their place.
func (c *collector) leafArms(f *flatSchema, depth int) (leafArms []*load.Schema) {
	if depth > 32 {
		c.errorf(f.pos, "the union is one of its own arms")
		return nil
	}
	for _, arm := range f.arms {
		if inner := c.flatten(arm); inner.arms != nil && !inner.constrainsMembers() && inner.limits.isZero() {
			f.exclusive = f.exclusive || inner.exclusive
			leafArms = append(leafArms, c.leafArms(inner, depth+1)...)
		} else {
			leafArms = append(leafArms, arm)
		}
	}
	return leafArms
}
