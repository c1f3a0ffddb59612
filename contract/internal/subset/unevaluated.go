package subset

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// The "unevaluated" keywords are modelled where the same items or names are
// evaluated for every value. Otherwise they are opaque.

// applied returns the schemas that always apply along with the keywords, and
// reports whether one that applies only to some values evaluates anything.
func (k keywords) applied(evaluates func(*jsonschema.Schema) bool) (always []*jsonschema.Schema, varies bool) {
	closure := func(schemas []*jsonschema.Schema, next func(*jsonschema.Schema) []*jsonschema.Schema) (all []*jsonschema.Schema) {
		for seen := map[*jsonschema.Schema]bool{nil: true}; len(schemas) > 0; schemas = schemas[1:] {
			k.spend(1)
			if s := schemas[0]; !seen[s] {
				seen[s], all, schemas = true, append(all, s), append(schemas, next(s)...)
			}
		}
		return all
	}
	always = closure([]*jsonschema.Schema{k.source}, conjuncts)
	var sometimes []*jsonschema.Schema
	for _, s := range always {
		sometimes = append(sometimes, alternatives(s)...)
	}
	sometimes = closure(sometimes, func(s *jsonschema.Schema) []*jsonschema.Schema { return append(alternatives(s), conjuncts(s)...) })
	return always, slices.ContainsFunc(sometimes, evaluates)
}

// alternatives returns the schemas that may apply along with s. Some are nil.
func alternatives(s *jsonschema.Schema) []*jsonschema.Schema {
	all := slices.Concat(s.AnyOf, s.OneOf, []*jsonschema.Schema{s.If, s.Then, s.Else, dynamicTarget(s)})
	for _, dependent := range s.DependentSchemas {
		all = append(all, dependent)
	}
	for _, dependency := range s.Dependencies {
		dependent, _ := dependency.(*jsonschema.Schema)
		all = append(all, dependent)
	}
	return all
}

func (k keywords) unevaluatedProperties() {
	if k.source.UnevaluatedProperties == nil {
		return
	}
	takesTheRest := func(s *jsonschema.Schema) bool {
		return s.AdditionalProperties != nil || s != k.source && s.UnevaluatedProperties != nil
	}
	always, varies := k.applied(func(s *jsonschema.Schema) bool {
		return takesTheRest(s) || len(s.Properties)+len(s.PatternProperties) > 0
	})
	switch {
	case slices.ContainsFunc(always, takesTheRest):
	case varies:
		k.addOpaque("unevaluatedProperties", kindObject, k.source.UnevaluatedProperties)
	default:
		k.add("unevaluatedProperties", members(k.namesOutside(always...), k.schema(k.source.UnevaluatedProperties)))
	}
}

func (k keywords) unevaluatedItems() {
	if k.source.UnevaluatedItems == nil {
		return
	}
	takesTheRest := func(s *jsonschema.Schema) bool {
		return s.Items2020 != nil || s != k.source && s.UnevaluatedItems != nil
	}
	always, varies := k.applied(func(s *jsonschema.Schema) bool {
		return takesTheRest(s) || s.Items != nil || len(s.PrefixItems) > 0 || s.Contains != nil
	})
	switch {
	case slices.ContainsFunc(always, takesTheRest):
	case varies || slices.ContainsFunc(always, func(s *jsonschema.Schema) bool { return s.DraftVersion < 2020 }):
		k.addOpaque("unevaluatedItems", kindArray, k.source.UnevaluatedItems)
	default:
		from, allowed := 0, anyOf(k.schema(k.source.UnevaluatedItems))
		for _, s := range always {
			from = max(from, len(s.PrefixItems))
			if s.Contains != nil {
				allowed.children = append(allowed.children, k.schema(s.Contains))
			}
		}
		allowed.pointer = k.add("unevaluatedItems", items(opItems, from, allowed)).pointer
	}
}

// addOpaque adds a keyword whose meaning depends on all of its neighbours, so it
// is like another only if they are too.
func (k keywords) addOpaque(keyword string, of kinds, rest *jsonschema.Schema) {
	k.add(keyword, &node{op: opOpaque, kinds: of, name: keyword, count: k.source.DraftVersion, children: []*node{k.node, k.schema(rest)}})
}
