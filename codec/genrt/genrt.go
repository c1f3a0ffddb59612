// Package genrt is the JSON scanner and writer that generated code runs on.
// Programs use package codec instead, which has aliases of the types that
// concern them: [Extra], [Error], [Cause], [Repair] and [RepairKind].
//
// A [Decoder] or [Encoder] remembers its first fault and then does nothing, so
// generated code has no error paths. It remembers only an offset: the JSON
// pointer is worked out from the text afterwards, and success pays nothing for it.
package genrt

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// SupportsVersion1 is named by every generated package, so that one made by a
// newer generator than this runtime fails to compile.
const SupportsVersion1 = true

// A Value is a generated type.
type Value interface {
	WireType() *Type
	DecodeWire(*Decoder)
	EncodeWire(*Encoder)
}

// A Type describes a generated type.
type Type struct {
	Name   string
	Known  []Date // the revisions that its package was generated for; nil for any
	Window Window // the revisions that have it
	Names  []Name // its members, enum values or arms
}

// A Name is a member, enum value or arm, and the revisions that have it.
type Name struct {
	Text   string
	Window Window
}

// In reports whether a revision has the type.
func (t *Type) In(rev eras.Revision) bool {
	date := dateOf(rev)
	return t.knows(date) && t.Window.holds(date)
}

func (t *Type) knows(date Date) bool { return t.Known == nil || slices.Contains(t.Known, date) }

// checkRevision returns a fault if the revision in force lacks the type.
func (t *Type) checkRevision(s *scope, opts *Options) (f fault, ok bool) {
	switch {
	case opts.Stored:
	case !t.knows(s.date):
		known := make([]string, len(t.Known))
		for i, date := range t.Known {
			known[i] = date.String()
		}
		found := "the unknown revision " + peertext.Quote(string(s.rev))
		if s.rev.Known() {
			found += ": generate the package of " + t.Name + " again, for that revision too"
		}
		return fault{cause: Unsupported, expected: "one of the revisions " + strings.Join(known, ", "), found: found}, false
	case t.Known != nil && !t.Window.holds(s.date) && (!opts.Kept || s.date < t.Window.Since):
		return fault{
			cause:    Unsupported,
			expected: "a type that this revision has",
			found:    fmt.Sprintf("%s, which exists %s", t.Name, t.Window),
		}, false
	}
	return fault{}, true
}

// The limits that apply where Options leaves them zero.
const (
	DefaultMaxBytes = 64 << 20
	DefaultMaxDepth = 512
	DefaultMaxBatch = 1024

	// Recursive types recurse on the Go stack, which must not overflow.
	depthCeiling = 100_000
)

// Options adjusts one call of Decode or Encode.
type Options struct {
	MaxBytes, MaxDepth, MaxBatch int

	Lenient bool
	Report  func(Repair) // called for each repair once decoding has succeeded

	// Observe is called as the decoder meets each member that the revision does
	// not define, even if decoding goes on to fail.
	Observe func(Stranger)

	NullIsAbsent bool // for an optional member, without the rest of Lenient

	// Verbatim is for input that is to be passed on as it is. Decoding checks it,
	// but reads text as "" and may leave raw values in the input. It also fails for
	// what encoding would not write back: another revision's member, or a lone surrogate.
	Verbatim bool

	Kept   bool   // admit a type that an earlier revision had
	Stored bool   // the form of MarshalJSON: no revision, and no rule about values
	Prefix string // the JSON pointer of the value within a larger one
}

// Apply runs opts on a fresh Options. It allocates only if there are any.
func Apply[O ~func(*Options)](opts []O) Options {
	if len(opts) == 0 {
		return Options{}
	}
	o := new(Options)
	for _, opt := range opts {
		if opt != nil {
			opt(o)
		}
	}
	return *o
}

func limit(set, fallback int) int {
	if set > 0 {
		return set
	}
	return fallback
}

func (o *Options) maxDepth() int { return min(limit(o.MaxDepth, DefaultMaxDepth), depthCeiling) }

// MarshalJSON writes every member of v that is set.
func MarshalJSON(v Value) ([]byte, error) {
	return Marshal("", Options{Stored: true}, v)
}

// UnmarshalJSON reads what MarshalJSON wrote. Like encoding/json, it leaves v
// alone for null.
func UnmarshalJSON(data []byte, v Value) error {
	return Decode("", data, Options{Stored: true, MaxBytes: max(len(data), 1)}, func(d *Decoder) {
		if d.Peek() == 'n' {
			d.Skip()
			return
		}
		d.Value(v)
	})
}

// A Box makes a Value of a type that has no methods, such as a union.
type Box[T any] struct {
	Value  T
	Type   *Type
	Decode func(*Decoder) T
	Encode func(*Encoder, T)
}

func (b *Box[T]) WireType() *Type       { return b.Type }
func (b *Box[T]) DecodeWire(d *Decoder) { b.Value = b.Decode(d) }
func (b *Box[T]) EncodeWire(e *Encoder) { b.Encode(e, b.Value) }

func (b *Box[T]) MarshalJSON() ([]byte, error)    { return MarshalJSON(b) }
func (b *Box[T]) UnmarshalJSON(data []byte) error { return UnmarshalJSON(data, b) }

// IsZero reports whether a field has its zero value.
func IsZero[T any](field *T) bool { return reflect.ValueOf(field).Elem().IsZero() }
