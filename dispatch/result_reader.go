package dispatch

import (
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/tables"
)

// A resultReader gives a result the type that the request's sender asked for.
type resultReader interface {
	decode(row tables.Row, params codec.Value, text []byte, opts ...codec.Option) (codec.Value, error)
	// accepts reports whether decode would give just v, which the row decoded.
	accepts(row tables.Row, v codec.Value) bool
}

// A rowReader returns any of a row's results, and a vendor method's as [Raw].
type rowReader struct{}

func (rowReader) decode(row tables.Row, params codec.Value, text []byte, opts ...codec.Option) (codec.Value, error) {
	if isVendor(&row) {
		return new(Raw(text)), nil
	}
	return row.DecodeResult(params, text, opts...)
}

func (rowReader) accepts(tables.Row, codec.Value) bool { return true }

// A typedReader returns a descriptor's ordinary result, and any other as an error.
type typedReader[P, R codec.Value] struct{ method tables.Request[P, R] }

func (r typedReader[P, R]) decode(row tables.Row, params codec.Value, text []byte, opts ...codec.Option) (codec.Value, error) {
	typed, _ := params.(P)
	return r.method.DecodeResult(row, typed, text, opts...)
}

func (r typedReader[P, R]) accepts(row tables.Row, v codec.Value) bool {
	_, ordinary := v.(R)
	return ordinary && r.method.Owns(row)
}

// A textReader decodes a result only to check it, and returns it as [Raw].
type textReader struct{}

func (textReader) decode(row tables.Row, params codec.Value, text []byte, opts ...codec.Option) (codec.Value, error) {
	_, err := row.DecodeResult(params, text, opts...)
	return new(Raw(text)), err
}

func (textReader) accepts(tables.Row, codec.Value) bool { return false }
