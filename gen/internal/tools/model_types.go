package tools

import (
	"cmp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A builder makes the types of one schema.
type builder struct {
	*toolModel
	*document
	rootPath string
	prefix   string // of the names of its types
	expanded map[*jsonschema.Schema]choices
	required map[*jsonschema.Schema]*orderedSet
	declared map[string]*namedType // by the key of their choices
	open     map[string]bool       // the keys of slices and maps since the last named type
	answers  map[typeQuestion]bool
	budget   int
	armTests int // that getters may have so far
}

// maxTypes bounds the types of one schema: merging the arms of recursive unions
// can make exponentially many.
const maxTypes = 2000

func newBuilder(m *toolModel, d *document, rootPath, prefix string) *builder {
	return &builder{
		toolModel: m, document: d, rootPath: rootPath, prefix: prefix, budget: maxTypes,
		expanded: map[*jsonschema.Schema]choices{}, required: map[*jsonschema.Schema]*orderedSet{},
		declared: map[string]*namedType{}, open: map[string]bool{}, answers: map[typeQuestion]bool{},
	}
}

// A place is where a type is needed.
type place struct {
	name        string // for a type that is declared here
	path        string
	role        string
	schema      *jsonschema.Schema
	isField     bool // the path is a field's, so its type's needs another step
	isRoot      bool
	isArguments bool
	scopedPath  string // set at a contract's definition
	within      string // the scopedPath of the definition that it is, or is in
}

func (b *builder) below(at place, suffix, pathStep, role string) place {
	// A contract keeps "Args" where the name would be like that of the tool or its output.
	if at.isRoot && !(b.isContract && (suffix == "Args" || suffix == "Tool" || strings.HasPrefix(suffix, "Output"))) {
		at.name = b.prefix
	}
	return place{name: at.name + suffix, path: at.path + pathStep, role: role, schema: at.schema, within: at.within}
}

func (b *builder) subjectAt(at place) subject {
	if at.isField {
		at.path += typeStep
	}
	return subject{at.path, b.find(at.schema.Location)}
}

// typeOf returns a type that holds every value that the choices allow.
func (b *builder) typeOf(cs choices, at place) *goType {
	switch all, custom := cs.kinds(), b.customType(cs.only(kindAny&^kindNull), at); {
	case custom != nil:
		custom.nullable = all&kindNull != 0
		return custom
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
	if custom := b.customType(cs, at); custom != nil {
		return custom
	}
	if b.isContract && !at.isArguments {
		cs, at = b.atDefinition(cs, at)
	}
	// In a contract each place names its own type, whichever was reached first.
	if named := b.declared[cs.key()+at.scopedPath]; named != nil && (!b.isContract || !named.complete || at.scopedPath != "") {
		return &goType{form: named.form, named: named, cyclic: !named.complete && !b.isContract}
	}
	switch cs.kinds() {
	case kindBool:
		return &goType{form: formBool}
	case kindInt:
		if b.isContract {
			return b.enumOr(formInt, cs, at)
		}
		return &goType{form: formInt}
	case kindNumber:
		return &goType{form: formFloat}
	case kindString:
		return b.enumOr(formString, cs, at)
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
	b.notices.add(b.find(at.schema.Location).At().String() + ": " + at.role + " stays raw JSON: " + reason)
	return &goType{form: formRaw}
}

// declare adds a named type, which choices with the same key will share.
func (b *builder) declare(f form, at place, key string) *goType {
	t := &namedType{
		form: f, name: at.name, subject: b.subjectAt(at), role: at.role, doc: b.annotation(at.schema, "description").Text(),
		isArguments: at.isArguments, scopedPath: at.scopedPath, within: at.within, origin: b.rootPath + key,
	}
	if at.isRoot && !b.isContract { // it was taken with the tool's
		b.meanings[t.name] = t.subject
	} else {
		t.name = b.names.claim(at.name, t.subject, "Type")
	}
	b.budget = max(b.budget-1, 0)
	b.types, b.declared[key+at.scopedPath] = append(b.types, t), t
	return &goType{form: f, named: t}
}

// define declares a type for the choices and has fill complete it.
func (b *builder) define(f form, cs choices, at place, fill func(*namedType, place)) *goType {
	if !b.isContract && !at.isRoot {
		at = b.atToolDefinition(cs, at)
	}
	t := b.declare(f, at, cs.key())
	at.name = t.named.name
	outer := b.open
	b.open = map[string]bool{}
	fill(t.named, at)
	b.open, t.named.complete = outer, true
	return t
}

// enumOr returns an enum if the choices list their values, and otherwise the plain form.
func (b *builder) enumOr(plain form, cs choices, at place) *goType {
	values := cs.listed(cs.kinds())
	if values == nil {
		return &goType{form: plain}
	}
	return b.define(formEnum, cs, at, func(t *namedType, at place) {
		t.underlying = &goType{form: plain}
		for _, value := range values {
			of := subject{at.path + "=" + lastStep(value), t.subject.json}
			t.values = append(t.values, enumValue{value, b.names.claim(t.name+b.valueName(value), of, "Value")})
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
	inner := b.below(at, "Value", "{}", "a value in "+at.role)
	if f == formSlice {
		inner = b.below(at, "Item", "[]", "an item of "+at.role)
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
				_, keyword = toolschema.Items(part)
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
			prefix, rest := toolschema.Items(part)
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

// nullableNotices names each schema that allows null only in OpenAPI 3.0's words.
func (b *builder) nullableNotices() {
	for _, s := range slices.SortedFunc(slices.Values(b.subschemas), byLocation) {
		if keyword := b.find(s.Location).Find("nullable"); keyword.IsTrue() && b.expand(s).kinds()&kindNull == 0 {
			b.notices.add(keyword.At().String() + `: null will be refused, for "nullable" is not JSON Schema: add "null" to "type"`)
		}
	}
}

func byLocation(a, b *jsonschema.Schema) int { return strings.Compare(a.Location, b.Location) }
