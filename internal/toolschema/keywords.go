package toolschema

import (
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Patterns returns the keys of a schema's "patternProperties", sorted.
func Patterns(s *jsonschema.Schema) []jsonschema.Regexp {
	if len(s.PatternProperties) == 0 {
		return nil // as for most schemas, and without allocating
	}
	return slices.SortedFunc(maps.Keys(s.PatternProperties), func(a, b jsonschema.Regexp) int { return strings.Compare(a.String(), b.String()) })
}

// Items returns the schemas of an array's first items and of the rest, in any
// dialect. The rest is nil, a bool or a *jsonschema.Schema, which may be nil.
func Items(s *jsonschema.Schema) (prefix []*jsonschema.Schema, rest any) {
	switch items := s.Items.(type) {
	case []*jsonschema.Schema:
		return items, s.AdditionalItems
	case *jsonschema.Schema:
		return nil, items
	}
	return s.PrefixItems, s.Items2020
}
