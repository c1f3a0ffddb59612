package toolset

import (
	"reflect"

	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/toolset/internal/binding"
)

// decodeValid reads data that the schema has accepted. A member that has a field's
// Go spelling must first pass as the property that the field stands for.
func decodeValid(bound *binding.Binding, schema *validate.Schema, data []byte, pointer any) error {
	if respelled, changed := bound.Respell(data); changed {
		if err := schema.Validate(respelled); err != nil {
			return err
		}
		data = respelled
	}
	return bound.Decode(data, pointer)
}

// encode and decode are for a value inside another, whose schema is not at hand.

func encode(pointer any) ([]byte, error) {
	return binding.Unbound(reflect.TypeOf(pointer)).Encode(pointer)
}

func decode(data []byte, pointer any) error {
	return binding.Unbound(reflect.TypeOf(pointer)).Decode(data, pointer)
}
