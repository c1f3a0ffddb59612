package binding

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/sets/structs"
)

// A Role says what a server does with a type, and so which mismatches matter.
type Role int

const (
	Arguments Role = iota // it must hold all that the schema allows
	Output                // it must be able to give what the schema wants
)

// kindsOf returns the kinds of JSON, other than null, that encoding/json moves to and from t.
func kindsOf(t reflect.Type) kinds {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.Number]():
		return integer | fraction | text
	case kind == reflect.Bool:
		return boolean
	case kind <= reflect.Uintptr:
		return integer
	case kind <= reflect.Float64:
		return integer | fraction
	case kind == reflect.String || IsBytes(t):
		return text
	case kind == reflect.Slice || kind == reflect.Array:
		return array
	case kind == reflect.Struct || kind == reflect.Map:
		return object
	case kind == reflect.Interface:
		return anything
	}
	return 0
}

// IsBytes reports whether encoding/json writes t in base64.
func IsBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && !writes(reflect.PointerTo(t.Elem()))
}

// opaque reports whether the type's own methods do what the role needs.
func (b *builder) opaque(binding *Binding) bool {
	return b.role == Arguments && binding.readsItself || b.role == Output && binding.writesItself
}

func (b *builder) checkKinds(binding *Binding, s schemas, pointer string) {
	allowed, held := s.kinds(), kindsOf(binding.typ)
	if allowed == anything || b.opaque(binding) {
		return
	}
	allowed &^= null
	switch place := cmp.Or(pointer, "the whole"); {
	case b.role == Arguments && allowed&^held != 0:
		b.mismatch("%s may be %s, which %s cannot hold", place, allowed&^held, binding.typ)
	case b.role == Output && allowed != 0 && allowed&held == 0:
		b.mismatch("%s must be %s, which %s is not", place, allowed, binding.typ)
	}
}

func (b *builder) checkFields(binding *Binding, s schemas, pointer string, fields []*structs.Field, pairs map[string]*structs.Field) {
	if b.opaque(binding) {
		return
	}
	for _, name := range s.propertyNames() {
		switch f, place := pairs[name], pointer+jsonptr.Step(name); {
		case f == nil && s.property(name).kinds() != 0:
			b.mismatch("%s has no field for %s, so its value is lost", binding.typ, place)
		case f != nil && b.role == Output && f.Omittable && f.Type.Kind() != reflect.Pointer && s.requires(name):
			b.mismatch("%s is required, but the field %s of %s is left out when it is empty", place, f.Name, binding.typ)
		}
	}
	if !s.listsProperties() {
		return
	}
	paired := slices.Collect(maps.Values(pairs))
	for _, f := range fields {
		if !slices.Contains(paired, f) {
			b.mismatch("the schema has no %s for the field %s of %s", pointer+jsonptr.Step(f.JSONName), f.Name, binding.typ)
		}
	}
}
