package tools

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

type kinds = model.Kinds

const (
	kindNull   = model.KindNull
	kindBool   = model.KindBool
	kindInt    = model.KindInteger
	kindNumber = model.KindNumber
	kindString = model.KindString
	kindArray  = model.KindArray
	kindObject = model.KindObject
	kindAny    = model.KindAny
)

var kindsByName = map[string]kinds{
	"null": kindNull, "boolean": kindBool, "integer": kindInt, "number": kindNumber,
	"string": kindString, "array": kindArray, "object": kindObject,
}

// A choice is one way to satisfy a schema: by being of one of its kinds, and
// meeting the own keywords of all its parts.
type choice struct {
	kinds kinds
	parts []*jsonschema.Schema
	// annotated has the schemas on the way that say more than what is valid: those with a
	// name, a discriminator or a format. Only a contract has any. The outermost is first.
	annotated []*jsonschema.Schema
}

// Choices are a schema with $ref, allOf, anyOf and oneOf multiplied out. They
// ignore keywords such as "if", and most uses of "not", so they never allow too little.
type choices []choice

// maxChoices bounds the multiplying. Past it, a constraint is ignored.
const maxChoices = 256

func anything() choices { return choices{{kinds: kindAny}} }

func (b *builder) expand(s *jsonschema.Schema) choices {
	if s == nil {
		return anything()
	}
	if known, ok := b.expanded[s]; ok {
		return known
	}
	b.expanded[s] = anything() // for a schema that is part of itself
	all := b.own(s).and(b.expand(s.Ref))
	for _, part := range s.AllOf {
		all = all.and(b.expand(part))
	}
	for _, arms := range [][]*jsonschema.Schema{s.AnyOf, s.OneOf} {
		if len(arms) > 0 {
			all = all.and(b.either(arms))
		}
	}
	b.expanded[s] = all
	return all
}

func (b *builder) either(arms []*jsonschema.Schema) (some choices) {
	for _, arm := range arms {
		some = append(some, b.expand(arm)...)
	}
	if len(some) > max(len(arms), maxChoices) {
		return choices{{kinds: some.kinds()}}
	}
	return some
}

// expandAny expands a keyword that the compiler holds as nil, a bool or a schema.
func (b *builder) expandAny(keyword any) choices {
	if keyword == false {
		return nil
	}
	s, _ := keyword.(*jsonschema.Schema)
	return b.expand(s)
}

// own returns the choice that s makes without its subschemas.
func (b *builder) own(s *jsonschema.Schema) choices {
	c := choice{kinds: kindAny}
	if s.Bool != nil && !*s.Bool || s.Not != nil && b.allowsAll(s.Not) {
		return nil
	}
	if s.Types != nil {
		c.kinds = 0
		for _, name := range s.Types.ToStrings() {
			c.kinds |= kindsByName[name]
		}
	}
	values, listed := listedValues(s)
	if listed {
		var present kinds
		for _, value := range values {
			present |= kindOf(value)
		}
		c.kinds &= present
	}
	// A schema that only refers to another is no part, so both get one Go type.
	if listed || len(s.Required) > 0 || s.Properties != nil || s.PatternProperties != nil || s.AdditionalProperties != nil ||
		s.Items != nil || s.Items2020 != nil || s.PrefixItems != nil {
		c.parts = []*jsonschema.Schema{s}
	}
	if b.isContract && (b.definitionName(s) != "" || b.keyword(s, "discriminator").Exists() || b.keyword(s, "format").Exists()) {
		c.annotated = []*jsonschema.Schema{s}
	}
	return choices{c}
}

// allowsAll reports whether s is written as true or {}. Zod spells undefined as "not" that.
func (b *builder) allowsAll(s *jsonschema.Schema) bool {
	written := b.find(s.Location)
	return len(written.Children()) == 0 && !written.IsFalse()
}

func listedValues(s *jsonschema.Schema) (values []any, listed bool) {
	switch {
	case s.Const != nil:
		return []any{*s.Const}, true
	case s.Enum != nil:
		return s.Enum.Values, true
	}
	return nil, false
}

func kindOf(value any) kinds {
	switch value := value.(type) {
	case bool:
		return kindBool
	case string:
		return kindString
	case json.Number:
		if rawjson.ParseDecimal(string(value)).IsInteger() {
			return kindInt
		}
		return kindNumber
	case []any:
		return kindArray
	case map[string]any:
		return kindObject
	}
	return kindNull
}

func (cs choices) and(other choices) (both choices) {
	if len(cs) > 1 && len(cs)*len(other) > maxChoices {
		return cs
	}
	seen := map[string]bool{}
	for _, a := range cs {
		for _, b := range other {
			c := choice{a.kinds & b.kinds, union(a.parts, b.parts), union(a.annotated, b.annotated)}
			var key string
			if len(cs)*len(other) > 1 { // a single choice needs none, and in a long allOf its key would be long
				key = c.key() + locations(c.annotated)
			}
			if c.kinds != 0 && !seen[key] {
				seen[key], both = true, append(both, c)
			}
		}
	}
	return both
}

// union joins two lists, neither of which repeats a schema.
func union(a, b []*jsonschema.Schema) []*jsonschema.Schema {
	all := slices.Clip(a)
	for _, s := range b {
		if !slices.Contains(a, s) {
			all = append(all, s)
		}
	}
	return all
}

func locations(schemas []*jsonschema.Schema) string {
	var text strings.Builder
	for _, s := range schemas {
		text.WriteString(" " + s.Location)
	}
	return text.String() + ";"
}

func (c choice) key() string { return strconv.Itoa(int(c.kinds)) + locations(c.parts) }

func (cs choices) only(k kinds) choices { return choices{{kinds: k}}.and(cs) }

func (cs choices) kinds() (all kinds) {
	for _, c := range cs {
		all |= c.kinds
	}
	return all
}

// key is equal for choices that should share a Go type.
func (cs choices) key() string {
	var keys []string
	for _, c := range cs {
		keys = append(keys, c.key())
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "\n")
}

// listed returns the only strings, integers or booleans that are allowed, or nil if any may be.
func (cs choices) listed(kind kinds) []string {
	var all orderedSet
	for _, c := range cs.only(kind) {
		allowed, listed := c.listed(kind)
		if !listed {
			return nil
		}
		all.add(allowed.list...)
	}
	return all.list
}

func (c choice) listed(kind kinds) (allowed orderedSet, listed bool) {
	for _, part := range c.parts {
		values, ok := listedValues(part)
		if !ok {
			continue
		}
		var kept orderedSet
		for _, value := range values {
			if kindOf(value) != kind {
				continue
			}
			text, fits := scalarText(value)
			if !fits {
				return orderedSet{}, false
			}
			if !listed || allowed.has[text] {
				kept.add(text)
			}
		}
		allowed, listed = kept, true
	}
	return allowed, listed
}

// scalarText spells a string, boolean or integer in one way, if Go can hold it.
func scalarText(value any) (text string, fits bool) {
	if number, ok := value.(json.Number); ok {
		n, fits := rawjson.ParseDecimal(string(number)).Int64()
		return strconv.FormatInt(n, 10), fits
	}
	return fmt.Sprint(value), true
}

func (b *builder) requires(c choice, name string) bool {
	return slices.ContainsFunc(c.parts, func(part *jsonschema.Schema) bool {
		if len(part.Required) == 0 {
			return false
		}
		if b.required[part] == nil {
			b.required[part] = new(orderedSet)
			b.required[part].add(part.Required...)
		}
		return b.required[part].has[name]
	})
}
