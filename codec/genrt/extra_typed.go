package genrt

import (
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
)

// GetExtra decodes a member of x, and reports whether there is one.
func GetExtra[T any](rev eras.Revision, x Extra, name string, opts Options, t *Type, read func(*Decoder) T) (v T, ok bool, err error) {
	text := x.Get(name)
	if text == nil {
		return v, false, nil
	}
	opts.Prefix += jsonptr.Step(name)
	v, err = Unmarshal(rev, text, opts, t, read)
	return v, true, err
}

// SetExtra encodes v as a member of x. It fails if x is nil.
func SetExtra[T any](rev eras.Revision, x *Extra, name string, t *Type, v T, write func(*Encoder, T)) error {
	text, err := Encode(rev, nil, Options{Prefix: jsonptr.Step(name)}, func(e *Encoder) {
		if x == nil {
			e.Fail(Missing, "an object to hold the member", "nil")
		} else if e.checkRevision(t) {
			write(e, v)
		}
	})
	if err == nil {
		x.Set(name, text)
	}
	return err
}
