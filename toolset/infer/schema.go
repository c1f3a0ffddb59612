package infer

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpwire/mcpwire/internal/sets/structs"
	"github.com/mcpwire/mcpwire/toolset/internal/binding"
)

// anyValue keeps a schema that allows everything from being written as true.
const anyValue = "Any JSON value."

func schemaText(t reflect.Type, mustBeObject bool) (json.RawMessage, error) {
	schema, err := schemaOf(t, nil)
	if err != nil {
		return nil, err
	}
	if mustBeObject && schema.Type != "object" {
		return nil, fmt.Errorf("%s is not a JSON object: want a struct or a map", t)
	}
	return json.Marshal(schema)
}

// schemaOf returns the schema of a type that lies within the given ones. The library
// infers one level at a time, from the schemas of the parts as they are mended here.
func schemaOf(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	if slices.Contains(within, t) {
		return nil, fmt.Errorf("%s contains itself, which few hosts accept: give it a JSONSchema method, or use toolset.Define", t)
	}
	within = append(within, t)
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem(), within)
	}
	if value := binding.NullableValue(t); value != nil {
		schema, err := schemaOf(value, within)
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{schema, {Type: "null"}}}, err
	}
	if schema, err := ownSchema(t); schema != nil || err != nil {
		return schema, err
	}
	switch t.Kind() {
	case reflect.Struct:
		return structSchema(t, within)
	case reflect.Slice, reflect.Array, reflect.Map:
		element, err := schemaOf(t.Elem(), within)
		if err != nil {
			return nil, err
		}
		return containerSchema(t, element)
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
	case encoding.TextMarshaler, encoding.TextUnmarshaler:
		return &jsonschema.Schema{Type: "string"}, nil
	case json.Marshaler, json.Unmarshaler:
		return &jsonschema.Schema{Description: anyValue}, nil
	}
	if binding.IsBytes(t) {
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}, nil
	}
	return nil, nil
}

func containerSchema(t reflect.Type, element *jsonschema.Schema) (*jsonschema.Schema, error) {
	inner := t.Elem()
	for inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{inner: {}}})
	switch {
	case err != nil:
		return nil, err
	case t.Kind() != reflect.Map:
		schema.Type, schema.Types, schema.Items = "array", nil, element
	case element.Description == anyValue:
		schema.AdditionalProperties = nil
	default:
		schema.AdditionalProperties = element
	}
	return schema, nil
}

// structSchema takes the fields as encoding/json does. The library differs from it
// over embedded structs that have a tag, and over the option "string".
func structSchema(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	schema, err := jsonschema.For[struct{}](nil)
	if err != nil {
		return nil, err
	}
	schema.Properties = map[string]*jsonschema.Schema{} // some hosts want it, even empty
	for _, f := range structs.Fields(t) {
		property, err := schemaOf(f.Type, within)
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
