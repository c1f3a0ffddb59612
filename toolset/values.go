package toolset

import (
	"reflect"

	"github.com/mcpwire/mcpwire/toolset/internal/binding"
)

// encode and decode are for a value inside another, whose schema is not at hand.

func encode(pointer any) ([]byte, error) {
	return binding.Unbound(reflect.TypeOf(pointer)).Encode(pointer)
}

func decode(data []byte, pointer any) error {
	return binding.Unbound(reflect.TypeOf(pointer)).Decode(data, pointer)
}
