package dispatch

import (
	"reflect"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// The fields that the router fills in, as the generator names them in every
// package. They are found by reflection, which serving a plain call never needs.
const (
	fieldMeta           = "Meta"
	fieldName           = "Name"
	fieldURI            = "URI"
	fieldCursor         = "Cursor"
	fieldNextCursor     = "NextCursor"
	fieldTTL            = "TTLMs"
	fieldCacheScope     = "CacheScope"
	fieldRequestState   = "RequestState"
	fieldInputResponses = "InputResponses"
)

func isNil(v codec.Value) bool {
	value := reflect.ValueOf(v)
	return v == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// shallowCopy returns a copy of what v points to, or a new zero value for a nil pointer.
func shallowCopy(v codec.Value) codec.Value {
	original := reflect.ValueOf(v)
	if original.Kind() != reflect.Pointer {
		return v
	}
	copied := reflect.New(original.Type().Elem())
	if !original.IsNil() {
		copied.Elem().Set(original.Elem())
	}
	return copied.Interface().(codec.Value)
}

// field returns a pointer to v's field, or nil if it has no such field of type T.
func field[T any](v codec.Value, name string) *T {
	value := reflect.Indirect(reflect.ValueOf(v))
	if value.Kind() != reflect.Struct || !value.CanAddr() {
		return nil
	}
	if value = value.FieldByName(name); !value.IsValid() {
		return nil
	}
	pointer, _ := reflect.TypeAssert[*T](value.Addr())
	return pointer
}

// setField sets v's field, and reports whether it has one of that name and type.
func setField[T any](v codec.Value, name string, value T) bool {
	pointer := field[T](v, name)
	if pointer != nil {
		*pointer = value
	}
	return pointer != nil
}

// withMeta returns a copy of params whose _meta, of type M, edit has changed.
// Params with no such _meta are returned as they are.
func withMeta[M any, PM interface {
	*M
	codec.Value
}](params codec.Value, edit func(*M)) (codec.Value, error) {
	var meta M
	if raw, ok := params.(*Raw); ok || params == nil {
		if text := rawjson.Find(raw.text(), keyMeta); text != nil {
			if err := genrt.UnmarshalJSON(text, PM(&meta)); err != nil {
				return nil, err
			}
		}
		edit(&meta)
		text, err := genrt.MarshalJSON(PM(&meta))
		if string(text) == "{}" {
			text = nil
		}
		return new(Raw(rawjson.With(raw.text(), text, keyMeta))), err
	}
	copied := shallowCopy(params)
	if optional := field[*M](copied, fieldMeta); optional != nil {
		if *optional != nil {
			meta = **optional
		}
		edit(&meta)
		*optional = &meta
		if reflect.ValueOf(&meta).Elem().IsZero() {
			*optional = nil
		}
	} else if required := field[M](copied, fieldMeta); required != nil {
		edit(required)
	}
	return copied, nil
}

// withInput returns a copy of params for a retry, and reports whether they can carry one.
func withInput(params codec.Value, responses mcptypes.InputResponses, state *string) (codec.Value, bool) {
	copied := shallowCopy(params)
	return copied, setField(copied, fieldInputResponses, responses) && setField(copied, fieldRequestState, state)
}
