package infer

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpwire/mcpwire/internal/sets/structs"
	"github.com/mcpwire/mcpwire/toolset/internal/binding"
)

// anyValue keeps a schema that allows everything from being written as true.
const anyValue = "Any JSON value."

func schemaText(t reflect.Type, mustBeObject bool) (json.RawMessage, error) {
	d := document{root: t, refs: map[reflect.Type]string{}, definitions: map[string]*jsonschema.Schema{}}
	if t.Kind() == reflect.Pointer {
		d.root = t.Elem()
	}
	schema, err := d.schemaOf(d.root, nil)
	if err != nil {
		return nil, err
	}
	if mustBeObject && schema.Type != "object" {
		return nil, fmt.Errorf("%s is not a JSON object: want a struct or a map", t)
	}
	if len(d.definitions) > 0 {
		schema.Defs = d.definitions
	}
	return json.Marshal(schema)
}

// A document is one input or output schema, being inferred. Only a type that contains
// itself gets a definition, since some hosts refuse "$ref".
type document struct {
	root        reflect.Type
	refs        map[reflect.Type]string // the key of each type's definition
	definitions map[string]*jsonschema.Schema
}

var notInKey = regexp.MustCompile(`\W+`)

// refTo returns a reference to the type's schema, which is not yet finished.
func (d *document) refTo(t reflect.Type) *jsonschema.Schema {
	if t == d.root {
		return &jsonschema.Schema{Ref: "#"}
	}
	if d.refs[t] == "" {
		name, _, _ := strings.Cut(t.Name(), "[")
		key := notInKey.ReplaceAllString(name, "_")
		for d.definitions[key] != nil {
			key += "_"
		}
		d.refs[t], d.definitions[key] = key, new(jsonschema.Schema)
	}
	return &jsonschema.Schema{Ref: "#/$defs/" + d.refs[t]}
}

// schemaOf returns the schema of a type that lies within the given ones.
func (d *document) schemaOf(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	recurs := t.Name() != "" && slices.Contains(within, t)
	switch value := binding.NullableValue(t); {
	case value != nil:
		schema, err := d.schemaOf(value, within)
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{schema, {Type: "null"}}}, err
	case recurs && t.Kind() == reflect.Pointer:
		return nil, fmt.Errorf("%s points to itself: name the struct instead of the pointer", t)
	case recurs || d.refs[t] != "":
		return d.refTo(t), nil
	}
	schema, err := d.writeOut(t, append(within, t))
	if key := d.refs[t]; key != "" {
		d.definitions[key], schema = schema, d.refTo(t)
	}
	return schema, err
}

// writeOut has the library infer one level, from the schemas of the parts as they are mended here.
func (d *document) writeOut(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	if t.Kind() == reflect.Pointer {
		return d.schemaOf(t.Elem(), within)
	}
	if schema, err := ownSchema(t); schema != nil || err != nil {
		return schema, err
	}
	switch t.Kind() {
	case reflect.Struct:
		return d.structSchema(t, within)
	case reflect.Slice, reflect.Array, reflect.Map:
		element, err := d.schemaOf(t.Elem(), within)
		if err != nil {
			return nil, err
		}
		if t.Kind() == reflect.Map {
			return mapSchema(t, element)
		}
		return listSchema(t, element)
	}
	return jsonschema.ForType(t, nil)
}

// ownSchema returns the schema of a type whose JSON is not that of its kind, or nil.
func ownSchema(t reflect.Type) (*jsonschema.Schema, error) {
	if t.Kind() == reflect.Interface {
		return &jsonschema.Schema{Description: anyValue}, nil
	}
	switch value := reflect.New(t).Interface().(type) {
	case Schemer:
		schema := new(jsonschema.Schema)
		if err := json.Unmarshal([]byte(value.JSONSchema()), schema); err != nil {
			return nil, fmt.Errorf("the JSONSchema of %s: %w", t, err)
		}
		return schema, nil
	case *time.Time:
		return &jsonschema.Schema{Type: "string", Format: "date-time"}, nil
	case *big.Int:
		return &jsonschema.Schema{Type: "integer"}, nil
	case *json.Number:
		return &jsonschema.Schema{Type: "number"}, nil
	case json.Marshaler, json.Unmarshaler: // encoding/json prefers these to the next
		return &jsonschema.Schema{Description: anyValue}, nil
	case encoding.TextMarshaler, encoding.TextUnmarshaler:
		return &jsonschema.Schema{Type: "string"}, nil
	}
	if binding.IsBytes(t) {
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}, nil
	}
	return nil, nil
}

func listSchema(t reflect.Type, element *jsonschema.Schema) (*jsonschema.Schema, error) {
	inner := t.Elem()
	for inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{inner: {}}})
	if err != nil {
		return nil, err
	}
	schema.Type, schema.Types, schema.Items = "array", nil, element
	return schema, nil
}

// mapSchema allows one spelling of an integer key, lest "01" overwrite "1".
func mapSchema(t reflect.Type, element *jsonschema.Schema) (*jsonschema.Schema, error) {
	schema := &jsonschema.Schema{Type: "object"}
	if element.Description != anyValue {
		schema.AdditionalProperties = element
	}
	switch key := reflect.New(t.Key()); {
	case key.Elem().Kind() == reflect.String, key.Type().Implements(reflect.TypeFor[encoding.TextMarshaler]()):
	case key.Elem().CanInt():
		schema.PropertyNames = &jsonschema.Schema{Pattern: "^(0|-?[1-9][0-9]*)$"}
	case key.Elem().CanUint():
		schema.PropertyNames = &jsonschema.Schema{Pattern: "^(0|[1-9][0-9]*)$"}
	default:
		return nil, fmt.Errorf("the keys of %s cannot name members: want strings, integers or text marshalers", t)
	}
	return schema, nil
}

// structSchema takes the fields as encoding/json does. The library differs from it
// over embedded structs that have a tag, and over the option "string".
func (d *document) structSchema(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	schema, err := jsonschema.For[struct{}](nil)
	if err != nil {
		return nil, err
	}
	schema.Properties = map[string]*jsonschema.Schema{} // some hosts want it, even empty
	for _, f := range structs.Fields(t) {
		property, err := d.schemaOf(f.Type, within)
		if err != nil {
			return nil, fmt.Errorf("the field %s of %s: %w", f.Name, t, err)
		}
		if f.Quoted {
			property = &jsonschema.Schema{Type: "string"}
		}
		property.Description = cmp.Or(f.Tag.Get("jsonschema"), property.Description)
		schema.Properties[f.JSONName], schema.PropertyOrder = property, append(schema.PropertyOrder, f.JSONName)
		if !f.Optional() && binding.NullableValue(f.Type) == nil {
			schema.Required = append(schema.Required, f.JSONName)
		}
	}
	return schema, nil
}
