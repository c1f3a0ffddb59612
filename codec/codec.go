// Package codec reads and writes generated MCP types at a protocol revision.
//
// Decoding accepts what the revision's schema accepts, and checks as it reads.
// Encoding writes JSON that is valid for the revision, or fails. Between them
// nothing is lost: unknown members stay in each struct's [Extra], and absent,
// false, 0, "" and {} stay distinct.
//
// A member that only another revision defines is legal on the wire. It is read
// into its field if it fits and dropped if not, and is never written.
//
// Decoded values never alias the input, and encoding never changes its
// argument, so one value can be encoded for many peers at once.
package codec

import (
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
)

// A Value is a pointer to a generated type. Its methods, at [genrt.Value], are
// for generated code.
type Value = genrt.Value

// Extra holds the members of an object that no revision defines, in order, as
// JSON text. The zero Extra is empty, and changing a copy never changes the
// original. Its methods are documented at [genrt.Extra]:
//
//	Get(name string) json.RawMessage         // nil if there is no such member
//	Set(name string, value json.RawMessage)  // replaces, or adds at the end
//	Delete(name string)
//	All() iter.Seq2[string, json.RawMessage] // in order
//	Len() int
//	Equal(other Extra) bool                  // byte for byte, and in order
type Extra = genrt.Extra

// Marshal returns v as one line of JSON that is valid at rev. Members that rev
// lacks are left out, and members that it demands get their defaults. Where
// neither is safe the error is an [*Error].
func Marshal(rev eras.Revision, v Value, opts ...Option) ([]byte, error) {
	return genrt.Marshal(rev, genrt.Apply(opts), v)
}

// Append is like [Marshal] but appends to dst, which it returns as it was on an error.
func Append(dst []byte, rev eras.Revision, v Value, opts ...Option) ([]byte, error) {
	return genrt.Encode(rev, dst, genrt.Apply(opts), func(e *genrt.Encoder) { e.Value(v) })
}

// Unmarshal replaces all of v with data, which must be valid at rev. The error
// is an [*Error] for the first fault, after which v holds only a part of data.
//
// Beyond the schema it refuses invalid UTF-8, a duplicate member of an object
// that it interprets, an integer member that int64 cannot hold, and input past
// a limit.
func Unmarshal(rev eras.Revision, data []byte, v Value, opts ...Option) error {
	return genrt.Decode(rev, data, genrt.Apply(opts), func(d *genrt.Decoder) { d.Value(v) })
}
