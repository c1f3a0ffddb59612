package schemagen

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	attempts = 60
	// So that recursion ends: past fullDepth a value gets only required or uncovered parts, and past maxDepth it is given up.
	fullDepth, maxDepth = 6, 32
	// maxVisits bounds the subschemas visited in one attempt at a value.
	maxVisits = 20_000
)

// A Generator makes values for one document. It is not safe for concurrent use.
type Generator struct {
	doc     *Document
	rand    *rand.Rand
	covered map[*jsonschema.Schema]bool
	used    []*jsonschema.Schema // what the value under construction has used
	visits  int
}

// Generator returns a generator with the given seed.
func (d *Document) Generator(seed uint64) *Generator {
	return &Generator{doc: d, rand: rand.New(rand.NewPCG(seed, 0)), covered: map[*jsonschema.Schema]bool{}}
}

// Value returns a value that the reference validator accepts for the definition.
// It favours members and arms that no earlier value had.
func (g *Generator) Value(definition string) (any, error) {
	s := g.doc.definitions[definition]
	if s == nil {
		return nil, fmt.Errorf("schemagen: no definition %q", definition)
	}
	for range attempts {
		g.used, g.visits = g.used[:0], 0
		if value, ok := g.value(conjunction{s}, 0); ok && s.Validate(value) == nil {
			for _, s := range g.used {
				g.covered[s] = true
			}
			return value, nil
		}
	}
	return nil, fmt.Errorf("schemagen: found no valid value for %s", placeOf(s))
}

// Coverage counts the features of one kind that some value has had, and lists
// the places of those that none has, sorted.
func (g *Generator) Coverage(kind Feature) (covered int, missed []string) {
	for s, feature := range g.doc.features {
		switch {
		case feature != kind:
		case g.covered[s]:
			covered++
		default:
			missed = append(missed, placeOf(s))
		}
	}
	slices.Sort(missed)
	return covered, missed
}

// A conjunction is the subschemas that one value must all satisfy.
type conjunction []*jsonschema.Schema

func (c conjunction) accepts(value any) bool {
	return !slices.ContainsFunc(c, func(s *jsonschema.Schema) bool { return s.Validate(value) != nil })
}

// mayRefuse reports whether a value built from the shape may still be refused.
func mayRefuse(s *jsonschema.Schema) bool {
	return s.Not != nil || s.If != nil || s.OneOf != nil || s.AnyOf != nil || s.Pattern != nil || s.MultipleOf != nil ||
		s.UniqueItems || s.Contains != nil || s.DependentRequired != nil || s.Dependencies != nil || s.PropertyNames != nil
}

func (g *Generator) value(schemas conjunction, depth int) (any, bool) {
	mark := len(g.used)
	for try := 0; try < attempts && depth < maxDepth && g.visits < maxVisits; try++ {
		g.used = g.used[:mark]
		parts := g.expand(nil, schemas)
		g.used = append(g.used, parts...)
		g.visits += 1 + len(parts)
		value, ok := g.build(parts, depth)
		if !slices.ContainsFunc(parts, mayRefuse) {
			return value, ok
		}
		if ok && parts.accepts(value) {
			return value, true
		}
	}
	return nil, false
}

// expand adds schemas to parts, with all that they are made of and one arm of
// each union.
func (g *Generator) expand(parts, schemas conjunction) conjunction {
	for _, s := range schemas {
		if s == nil || slices.Contains(parts, s) {
			continue
		}
		parts = g.expand(append(parts, s), s.AllOf)
		parts = g.expand(parts, conjunction{s.Ref, g.arm(s.AnyOf), g.arm(s.OneOf)})
	}
	return parts
}

func (g *Generator) arm(arms conjunction) *jsonschema.Schema {
	if len(arms) == 0 {
		return nil
	}
	// Not always: a new arm may be one that no value can have.
	if i := slices.IndexFunc(arms, g.isNew); i >= 0 && !g.chance(8) {
		return arms[i]
	}
	return pick(g, arms)
}

func (g *Generator) isNew(s *jsonschema.Schema) bool { return !g.covered[s] }

func (g *Generator) build(parts conjunction, depth int) (any, bool) {
	for _, s := range parts {
		if s.Bool != nil && !*s.Bool {
			return nil, false
		}
		if values := constants(s); values != nil {
			values = slices.DeleteFunc(slices.Clone(values), func(value any) bool { return !parts.accepts(value) })
			if len(values) == 0 {
				return nil, false
			}
			return clone(pick(g, values)), true
		}
	}
	types := typesOf(parts)
	if len(types) == 0 {
		return nil, false
	}
	switch jsonType := pick(g, types); jsonType {
	case "object":
		return g.object(parts, depth)
	case "array":
		return g.array(parts, depth)
	case "string":
		return g.text(parts), true
	case "integer", "number":
		return g.number(parts, jsonType == "integer")
	case "boolean":
		return g.chance(2), true
	}
	return nil, true
}

// typesOf returns the types that all parts allow. Keywords about members imply
// an object, or else most values would say nothing about them.
func typesOf(parts conjunction) []string {
	types := []string{"null", "boolean", "integer", "number", "string", "array", "object"}
	for _, s := range parts {
		if s.Types != nil {
			allowed := s.Types.ToStrings()
			types = slices.DeleteFunc(types, func(t string) bool {
				return !slices.Contains(allowed, t) && !(t == "integer" && slices.Contains(allowed, "number"))
			})
		}
	}
	if slices.Contains(types, "object") && slices.ContainsFunc(parts, func(s *jsonschema.Schema) bool {
		return s.Types == nil && len(s.Properties)+len(s.Required) > 0
	}) {
		return []string{"object"}
	}
	return types
}

// chance is true one time in n.
func (g *Generator) chance(n int) bool { return g.rand.IntN(n) == 0 }

func pick[T any](g *Generator, choices []T) T { return choices[g.rand.IntN(len(choices))] }
