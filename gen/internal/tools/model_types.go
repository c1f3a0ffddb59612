package tools

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
)

// A builder makes the types of one schema.
type builder struct {
	*toolModel
	*document
	names    scope
	prefix   string // of the names of its types
	expanded map[*jsonschema.Schema]choices
	declared map[string]*namedType // by the key of their choices
	open     map[string]bool       // the keys of slices and maps since the last named type
	budget   int
}

// maxTypes bounds the types of one schema: merging the arms of recursive unions
// can make exponentially many.
const maxTypes = 2000

func newBuilder(m *toolModel, names scope, d *document, rootName string) *builder {
	return &builder{
		toolModel: m, document: d, names: names, prefix: strings.TrimSuffix(rootName, "Args"), budget: maxTypes,
		expanded: map[*jsonschema.Schema]choices{}, declared: map[string]*namedType{}, open: map[string]bool{},
	}
}

// A place is where a type is needed.
type place struct {
	name   string // for a type that is declared here
	role   string
	schema *jsonschema.Schema
	root   bool // the name is claimed already
}

func (b *builder) below(at place, suffix, role string) place {
	if at.root {
		at.name = b.prefix
	}
	return place{name: at.name + suffix, role: role, schema: at.schema}
}

// typeOf returns a type that holds every value that the choices allow.
func (b *builder) typeOf(cs choices, at place) *goType {
	switch all := cs.kinds(); {
	case all == 0:
		return b.raw(at, "no value is valid")
	case all == kindNull:
		return b.raw(at, "only null is valid")
	case all == kindAny && !cs.namesKinds():
		return b.raw(at, "it may be any JSON value")
	case b.budget == 0:
		return b.raw(at, "the schema needs too many types")
	}
	t := b.nonNull(cs.only(kindAny&^kindNull), at)
	t.nullable = cs.kinds()&kindNull != 0 && t.form != formRaw
	return t
}

// namesKinds reports whether every choice names its kinds, as a union of types does.
func (cs choices) namesKinds() bool {
	for _, c := range cs {
		if c.kinds == kindAny {
			return false
		}
	}
	return true
}

func (b *builder) nonNull(cs choices, at place) *goType {
	if named := b.declared[cs.key()]; named != nil {
		return &goType{form: named.form, named: named, cyclic: !named.complete}
	}
	switch cs.kinds() {
	case kindBool:
		return &goType{form: formBool}
	case model.KindInteger:
		return &goType{form: formInt}
	case kindNumber:
		return &goType{form: formFloat}
	case kindString:
		return b.stringType(cs, at)
	case kindArray:
		return b.collection(formSlice, cs, b.items(cs), at)
	case kindObject:
		if _, arms := b.taggedArms(cs); arms == nil {
			return b.objectType(cs, at)
		}
	}
	return b.unionType(cs, at)
}

func (b *builder) raw(at place, reason string) *goType {
	b.notice(b.find(at.schema.Location).At().String() + ": " + at.role + " stays raw JSON: " + reason)
	return &goType{form: formRaw}
}

// declare adds a named type, which choices with the same key will share.
func (b *builder) declare(f form, at place, key string) *goType {
	t := &namedType{form: f, name: at.name, role: at.role, doc: b.annotation(at.schema, "description").Text()}
	if !at.root {
		t.name = b.names.claim(at.name)
	}
	b.budget = max(b.budget-1, 0)
	b.types, b.declared[key] = append(b.types, t), t
	return &goType{form: f, named: t}
}

// define declares a type for the choices and has fill complete it. A type that
// comes from "$defs" takes its name and prose from there.
func (b *builder) define(f form, cs choices, at place, fill func(*namedType, place)) *goType {
	if name, s := definitionOf(cs, at.schema); s != nil && !at.root {
		at = place{name: b.prefix + cmp.Or(words(name), "Def"), role: "the definition " + strconv.Quote(name), schema: s}
	}
	t := b.declare(f, at, cs.key())
	at.name = t.named.name
	outer := b.open
	b.open = map[string]bool{}
	fill(t.named, at)
	b.open, t.named.complete = outer, true
	return t
}

// definitionOf returns the definition that the choices stand for, if there is one.
func definitionOf(cs choices, s *jsonschema.Schema) (name string, definition *jsonschema.Schema) {
	if len(cs) == 1 && len(cs[0].parts) == 1 {
		s = cs[0].parts[0]
	} else if s = s.Ref; s == nil {
		return "", nil
	}
	path := jsonptr.Split(fragment(s.Location))
	if n := len(path); n < 2 || !holdsDefinitions(path[:n-1]) {
		return "", nil
	}
	return path[len(path)-1], s
}

// holdsDefinitions knows JSON Schema's places for them, and OpenAPI's.
func holdsDefinitions(path []string) bool {
	last := path[len(path)-1]
	return last == "$defs" || last == "definitions" || slices.Equal(path, []string{"components", "schemas"})
}

func (b *builder) stringType(cs choices, at place) *goType {
	values := cs.strings()
	if values == nil {
		return &goType{form: formString}
	}
	return b.define(formEnum, cs, at, func(t *namedType, _ place) {
		for _, value := range values {
			t.values = append(t.values, enumValue{value, b.names.claim(t.name + valueName(value))})
		}
	})
}

// collection returns the slice or map that cs describe, whose elements are elem.
func (b *builder) collection(f form, cs, elem choices, at place) *goType {
	key := cs.key()
	if b.open[key] {
		return b.raw(at, "it holds only itself")
	}
	b.open[key] = true
	defer delete(b.open, key)
	inner := b.below(at, "Value", "a value in "+at.role)
	if f == formSlice {
		inner = b.below(at, "Item", "an item of "+at.role)
	}
	inner.schema = cmp.Or(elementSchema(f, cs), at.schema)
	return &goType{form: f, elem: b.typeOf(elem, inner)}
}

// elementSchema returns the schema that best describes the elements, or nil.
func elementSchema(f form, cs choices) *jsonschema.Schema {
	for _, c := range cs {
		for _, part := range c.parts {
			keyword := part.AdditionalProperties
			if f == formSlice {
				_, keyword = itemKeywords(part)
			}
			if s, _ := keyword.(*jsonschema.Schema); s != nil {
				return s
			}
		}
	}
	return nil
}

// items returns what an item at any index may be.
func (b *builder) items(cs choices) (some choices) {
	for _, c := range cs {
		all := anything()
		for _, part := range c.parts {
			prefix, rest := itemKeywords(part)
			allowed := b.either(prefix)
			if part.MaxItems == nil || *part.MaxItems > len(prefix) {
				allowed = append(allowed, b.expandAny(rest)...)
			}
			all = all.and(allowed)
		}
		some = append(some, all...)
	}
	return some
}

// itemKeywords returns the schemas of the first items and of the rest, in any dialect.
func itemKeywords(s *jsonschema.Schema) (prefix []*jsonschema.Schema, rest any) {
	switch items := s.Items.(type) {
	case []*jsonschema.Schema:
		return items, s.AdditionalItems
	case *jsonschema.Schema:
		return nil, items
	}
	return s.PrefixItems, s.Items2020
}
