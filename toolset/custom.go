package toolset

import (
	"encoding/json"
	"reflect"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// ReadCustom is for generated code. It reads a value of a type that mcpwire.json
// puts in the place of a format or a definition.
func ReadCustom[T any](d *genrt.Decoder) (value T) {
	start := d.Pos()
	text := d.Skip()
	if d.Failed() {
		return value
	}
	var err error
	if own, ok := any(&value).(json.Unmarshaler); ok {
		err = own.UnmarshalJSON(text)
	} else {
		err = decode(text, &value)
	}
	if err != nil {
		d.Fail(genrt.Invalid, start, "a value of "+reflect.TypeFor[T]().String(), refusal(err))
	}
	return value
}

// WriteCustom is for generated code. It writes what [ReadCustom] reads.
func WriteCustom[T any](e *genrt.Encoder, value T) {
	var text []byte
	var err error
	if own, ok := any(&value).(json.Marshaler); ok {
		text, err = own.MarshalJSON()
	} else {
		text, err = encode(&value)
	}
	if err != nil {
		e.Fail(genrt.Invalid, "a value that "+reflect.TypeFor[T]().String()+" can write", refusal(err))
		return
	}
	e.Raw(text, nil)
}

// refusal shortens and escapes an error, which may repeat a peer's text.
func refusal(err error) string {
	return "one that it refuses: " + peertext.Printable(peertext.Shorten(err.Error(), 200))
}
