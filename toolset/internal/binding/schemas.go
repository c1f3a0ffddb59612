package binding

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// schemas are those that may apply to one value. With none, nothing is known of it.
type schemas []*jsonschema.Schema

func compile(schema []byte) (schemas, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	neverRun := func(string) (jsonschema.Regexp, error) { return regexp.Compile("") }
	root, _, err := toolschema.Limits{Subschemas: toolschema.TrustedSubschemas}.Compile(document, neverRun)
	return schemas{root}, err
}

func (s schemas) identity() (id string) {
	for _, schema := range s {
		id += fmt.Sprintf("%p ", schema)
	}
	return id
}

// inPlace returns the schemas with all that they apply to the same value:
// always, and if alternatives is set, also under some condition.
func (s schemas) inPlace(alternatives bool) (all schemas) {
	for queue := slices.Clone(s); len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if next == nil || slices.Contains(all, next) {
			continue
		}
		all = append(all, next)
		queue = append(append(queue, next.Ref), next.AllOf...)
		if alternatives {
			queue = slices.Concat(queue, next.AnyOf, next.OneOf, schemas{next.Then, next.Else})
			for _, name := range slices.Sorted(maps.Keys(next.DependentSchemas)) {
				queue = append(queue, next.DependentSchemas[name])
			}
		}
	}
	return all
}

// children returns the subschemas that pick finds, which are nil, booleans, schemas or lists of them.
func (s schemas) children(pick func(*jsonschema.Schema) []any) (found schemas) {
	for _, schema := range s.inPlace(true) {
		for _, child := range pick(schema) {
			switch child := child.(type) {
			case *jsonschema.Schema:
				if child != nil {
					found = append(found, child)
				}
			case []*jsonschema.Schema:
				found = append(found, child...)
			}
		}
	}
	return found
}

func (s schemas) property(name string) schemas {
	return s.children(func(schema *jsonschema.Schema) []any { return []any{schema.Properties[name]} })
}

func (s schemas) additional() schemas {
	return s.children(func(schema *jsonschema.Schema) []any { return []any{schema.AdditionalProperties} })
}

func (s schemas) items() schemas {
	return s.children(func(schema *jsonschema.Schema) []any {
		return []any{schema.PrefixItems, schema.Items2020, schema.Items, schema.AdditionalItems}
	})
}

// propertyNames returns, sorted, the names that are described or required.
func (s schemas) propertyNames() (names []string) {
	for _, schema := range s.inPlace(true) {
		names = append(slices.AppendSeq(names, maps.Keys(schema.Properties)), schema.Required...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// requires reports whether the member must be there, whichever alternative holds.
func (s schemas) requires(name string) bool {
	return len(s) == 1 && slices.ContainsFunc(s.inPlace(false), func(schema *jsonschema.Schema) bool {
		return slices.Contains(schema.Required, name)
	})
}

// listsProperties reports whether the schemas set out to name every member.
func (s schemas) listsProperties() (lists bool) {
	for _, schema := range s.inPlace(true) {
		if schema.PatternProperties != nil || schema.AdditionalProperties != nil && schema.AdditionalProperties != false {
			return false
		}
		lists = lists || schema.Properties != nil || schema.AdditionalProperties == false
	}
	return lists
}

// kinds is a set of the kinds of JSON value.
type kinds uint8

const (
	null kinds = 1 << iota
	boolean
	integer
	fraction
	text
	array
	object
	anything kinds = 1<<iota - 1
)

var kindsByType = map[string]kinds{
	"null": null, "boolean": boolean, "integer": integer, "number": integer | fraction, "string": text, "array": array, "object": object,
}

func (k kinds) String() string {
	var words []string
	for i, word := range []string{"null", "a boolean", "an integer", "a fraction", "a string", "an array", "an object"} {
		if k&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return english.List(words, "or")
}

// kinds returns what the "type" keywords allow. A schema with none is taken to
// add a constraint to the others, as under "then", and not to be an alternative.
func (s schemas) kinds() kinds {
	allowed, typed, known := kinds(0), false, map[*jsonschema.Schema]kinds{}
	for _, schema := range s {
		if k := kindsAllowed(schema, known); k != anything {
			allowed, typed = allowed|k, true
		}
	}
	if !typed {
		return anything
	}
	return allowed
}

func kindsAllowed(schema *jsonschema.Schema, known map[*jsonschema.Schema]kinds) kinds {
	if k, ok := known[schema]; ok {
		return k
	}
	if schema == nil {
		return anything
	}
	known[schema] = anything // for a schema that refers to itself
	allowed := anything
	if schema.Bool != nil && !*schema.Bool {
		allowed = 0
	}
	if schema.Types != nil {
		allowed = 0
		for _, name := range schema.Types.ToStrings() {
			allowed |= kindsByType[name]
		}
	}
	for _, part := range append(schemas{schema.Ref}, schema.AllOf...) {
		allowed &= kindsAllowed(part, known)
	}
	for _, alternatives := range []schemas{schema.AnyOf, schema.OneOf} {
		var some kinds
		for _, alternative := range alternatives {
			some |= kindsAllowed(alternative, known)
		}
		if len(alternatives) > 0 {
			allowed &= some
		}
	}
	known[schema] = allowed
	return allowed
}
