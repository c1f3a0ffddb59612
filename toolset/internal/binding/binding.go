// Package binding ties a hand-written Go type to a tool's schema, so that
// encoding/json reads and writes what the schema means.
package binding

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/sets/structs"
)

// A Binding is a type with the schemas that apply to it. It never changes.
type Binding struct {
	typ                       reflect.Type // without pointers and Nullable
	readsItself, writesItself bool

	byProperty map[string]*member // by the name on the wire
	byField    map[string]*member // by the name that encoding/json uses
	others     *Binding           // for the other members, unless typ is a struct
	items      *Binding

	empty    string // what is written for a nil value, where the schema refuses null
	omitNull bool   // or else, that the member is left out

	// These are set only on the root.
	renames      bool // some field has another name on the wire
	hasInterface bool // some value is read into an interface
}

type member struct {
	property, field string
	*Binding
}

// New returns the binding of a type to a schema that is known to compile, and
// says where the two disagree.
func New(t reflect.Type, schema []byte, role Role) (*Binding, []string, error) {
	b := builder{role: role, built: map[key]*Binding{}}
	var root schemas
	if !hasOwnCodec(t) {
		var err error
		if root, err = compile(schema); err != nil {
			return nil, nil, err
		}
	}
	binding := b.buildRoot(t, root)
	return binding, b.mismatches, nil
}

var unbound sync.Map // a type to its *Binding

// Unbound returns the binding of a type that has no schema.
func Unbound(t reflect.Type) *Binding {
	binding, ok := unbound.Load(t)
	if !ok {
		binding = (&builder{built: map[key]*Binding{}}).buildRoot(t, nil)
		unbound.Store(t, binding)
	}
	return binding.(*Binding)
}

// NullableValue returns T if t is a toolset.Nullable[T], and else nil.
func NullableValue(t reflect.Type) reflect.Type {
	if t.PkgPath() == "github.com/mcpwire/mcpwire/toolset" && strings.HasPrefix(t.Name(), "Nullable[") {
		return t.Field(0).Type
	}
	return nil
}

// hasOwnCodec is true of generated types and of a whole result, to which a schema adds nothing.
func hasOwnCodec(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer {
		t = reflect.PointerTo(t)
	}
	return t.Implements(reflect.TypeFor[codec.Value]())
}

func reads(pointer reflect.Type) bool {
	return pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func writes(pointer reflect.Type) bool {
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

type builder struct {
	role                  Role
	built                 map[key]*Binding // which ends recursion
	renames, hasInterface bool
	mismatches            []string
}

type key struct {
	typ     reflect.Type
	schemas string
}

func (b *builder) buildRoot(t reflect.Type, s schemas) *Binding {
	root := b.build(t, s, "")
	root.renames, root.hasInterface = b.renames, b.hasInterface
	return root
}

func (b *builder) build(t reflect.Type, s schemas, pointer string) *Binding {
	id := key{t, s.identity()}
	if known := b.built[id]; known != nil {
		return known
	}
	isPointer, nullable := t.Kind() == reflect.Pointer, false
	for t.Kind() == reflect.Pointer || NullableValue(t) != nil {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		} else {
			t, nullable = NullableValue(t), true
		}
	}
	binding := &Binding{typ: t, readsItself: reads(reflect.PointerTo(t)), writesItself: writes(reflect.PointerTo(t))}
	b.built[id] = binding
	if allowed := s.kinds(); allowed&null == 0 && !nullable {
		binding.omitNull = isPointer || t.Kind() == reflect.Interface
		if !isPointer && !binding.writesItself {
			binding.empty = emptyValue(kindsOf(t)&allowed, t)
		}
	}
	if binding.readsItself && binding.writesItself {
		return binding
	}
	b.checkKinds(binding, s, pointer)
	switch t.Kind() {
	case reflect.Struct:
		b.bindFields(binding, s, pointer)
	case reflect.Map:
		b.bindMembers(binding, t.Elem(), s, pointer)
	case reflect.Slice, reflect.Array:
		binding.items = b.build(t.Elem(), s.items(), pointer+"/*")
	case reflect.Interface:
		b.hasInterface = true
		b.bindMembers(binding, t, s, pointer)
		binding.items = b.build(t, s.items(), pointer+"/*")
	}
	return binding
}

// emptyValue returns the JSON for a nil slice or map, or "".
func emptyValue(possible kinds, t reflect.Type) string {
	switch {
	case possible&array != 0:
		return "[]"
	case possible&object != 0 && t.Kind() != reflect.Struct:
		return "{}"
	case possible&text != 0 && t.Kind() == reflect.Slice: // bytes, in base64
		return `""`
	}
	return ""
}

func (b *builder) bindFields(binding *Binding, s schemas, pointer string) {
	fields, names := structs.Fields(binding.typ), s.propertyNames()
	pairs, propertyOf := structs.Pair(fields, names), map[*structs.Field]string{}
	for name, f := range pairs {
		propertyOf[f] = name
	}
	b.checkFields(binding, s, pointer, fields, pairs)
	binding.byProperty, binding.byField = map[string]*member{}, map[string]*member{}
	for _, f := range fields {
		property, ok := propertyOf[f]
		if !ok {
			property = f.JSONName
		}
		applied := s.property(property)
		if f.Quoted {
			applied = nil // the schema describes the quoted form
		}
		m := &member{property, f.JSONName, b.build(f.Type, applied, pointer+jsonptr.Step(property))}
		binding.byProperty[property], binding.byField[f.JSONName] = m, m
		b.renames = b.renames || property != f.JSONName
	}
}

// bindMembers is for a map or an interface, whose members all have one type.
func (b *builder) bindMembers(binding *Binding, t reflect.Type, s schemas, pointer string) {
	binding.byProperty = map[string]*member{}
	binding.byField = binding.byProperty
	for _, name := range s.propertyNames() {
		binding.byProperty[name] = &member{name, name, b.build(t, s.property(name), pointer+jsonptr.Step(name))}
	}
	binding.others = b.build(t, s.additional(), pointer+"/*")
}

func (b *builder) mismatch(format string, args ...any) {
	b.mismatches = append(b.mismatches, fmt.Sprintf(format, args...))
}
