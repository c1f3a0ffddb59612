package tools

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/gen/internal/model"
)

type kinds = model.Kinds

const (
	kindNull   = model.KindNull
	kindBool   = model.KindBool
	kindNumber = model.KindNumber
	kindString = model.KindString
	kindArray  = model.KindArray
	kindObject = model.KindObject
	kindAny    = model.KindAny
)

var kindsByName = map[string]kinds{
	"null": kindNull, "boolean": kindBool, "integer": model.KindInteger, "number": kindNumber,
	"string": kindString, "array": kindArray, "object": kindObject,
}

// A choice is one way to satisfy a schema: by being of one of its kinds, and
// meeting the own keywords of all its parts.
type choice struct {
	kinds kinds
	parts []*jsonschema.Schema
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
	return choices{c}
}

// allowsAll reports whether s is written as true or {}. Zod spells undefined as "not" that.
func (b *builder) allowsAll(s *jsonschema.Schema) bool {
	written := b.find(s.Location)
	return len(written.Children()) == 0 && string(written.Source()) != "false"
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
		if f, _, err := big.ParseFloat(string(value), 10, 256, big.ToNearestEven); err == nil && f.IsInt() {
			return model.KindInteger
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
	for _, a := range cs {
		for _, b := range other {
			c := choice{a.kinds & b.kinds, slices.Clone(a.parts)}
			for _, part := range b.parts {
				if !slices.Contains(c.parts, part) {
					c.parts = append(c.parts, part)
				}
			}
			same := func(d choice) bool { return c.kinds == d.kinds && slices.Equal(c.parts, d.parts) }
			if c.kinds != 0 && !slices.ContainsFunc(both, same) {
				both = append(both, c)
			}
		}
	}
	return both
}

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
		key := fmt.Sprint(uint8(c.kinds))
		for _, part := range c.parts {
			key += " " + part.Location
		}
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "\n")
}

// strings returns the only strings that are allowed, or nil if any may be.
func (cs choices) strings() (all []string) {
	for _, c := range cs.only(kindString) {
		allowed, listed := c.strings()
		if !listed {
			return nil
		}
		for _, text := range allowed {
			if !slices.Contains(all, text) {
				all = append(all, text)
			}
		}
	}
	return all
}

func (c choice) strings() (allowed []string, listed bool) {
	for _, part := range c.parts {
		values, ok := listedValues(part)
		if !ok {
			continue
		}
		var kept []string
		for _, value := range values {
			if text, ok := value.(string); ok && (!listed || slices.Contains(allowed, text)) {
				kept = append(kept, text)
			}
		}
		allowed, listed = kept, true
	}
	return allowed, listed
}

func (c choice) requires(name string) bool {
	return slices.ContainsFunc(c.parts, func(part *jsonschema.Schema) bool { return slices.Contains(part.Required, name) })
}
