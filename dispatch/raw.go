package dispatch

import (
	"encoding/json"

	"github.com/mcpwire/mcpwire/codec/genrt"
)

// Raw is a JSON object as text: the params or result of a method that the
// table does not know. A *Raw is a [codec.Value]. Empty text stands for {}.
type Raw json.RawMessage

var (
	rawType   = genrt.Type{Name: "Raw"}
	anyObject = []genrt.Rule{{Shape: &genrt.Shape{Kinds: genrt.KindObject}}}
)

// MarshalJSON writes the object, where encoding/json would write its bytes in base64.
func (r Raw) MarshalJSON() ([]byte, error) { return genrt.MarshalJSON(&r) }

// UnmarshalJSON reads an object.
func (r *Raw) UnmarshalJSON(data []byte) error { return genrt.UnmarshalJSON(data, r) }

// WireType is for generated code.
func (*Raw) WireType() *genrt.Type { return &rawType }

// DecodeWire is for generated code.
func (r *Raw) DecodeWire(d *genrt.Decoder) {
	if d.Into(r == nil) {
		*r = Raw(d.Raw(anyObject))
	}
}

// EncodeWire is for generated code.
func (r *Raw) EncodeWire(e *genrt.Encoder) { e.Raw(r.text(), anyObject) }

func (r *Raw) text() []byte {
	if r == nil || len(*r) == 0 {
		return []byte("{}")
	}
	return *r
}
