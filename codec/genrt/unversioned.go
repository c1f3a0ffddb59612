package genrt

import (
	"slices"

	"github.com/mcpwire/mcpwire/eras"
)

// Newest returns the last revision that has the type.
func (t *Type) Newest() eras.Revision {
	for _, date := range slices.Backward(t.Known) {
		if t.Window.holds(date) {
			return eras.Revision(date.String())
		}
	}
	return eras.Latest()
}

// MarshalDocument writes a value that belongs to no revision by its newest rules.
func MarshalDocument(v Value) ([]byte, error) {
	text, err := Marshal(v.WireType().Newest(), Options{}, v)
	return text, withoutRevision(err)
}

// UnmarshalDocument reads what MarshalDocument writes. As in encoding/json,
// null leaves v alone, and is as good as an absent member.
func UnmarshalDocument(data []byte, v Value) error {
	return withoutRevision(Decode(v.WireType().Newest(), data, Options{NullIsAbsent: true}, func(d *Decoder) {
		if d.Peek() == 'n' {
			d.Skip()
			return
		}
		d.Value(v)
	}))
}

func withoutRevision(err error) error {
	if e, ok := err.(*Error); ok {
		e.Revision = ""
	}
	return err
}
