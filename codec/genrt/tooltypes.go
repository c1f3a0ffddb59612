package genrt

import (
	"math"
	"slices"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// These serve types that are generated from a tool's schema.

// ExactFloat reads a number as the nearest float64, but refuses an integer
// that this would turn into another, which might name another record.
func (d *Decoder) ExactFloat() float64 {
	f := d.Float()
	if d.failed {
		return 0
	}
	text := d.buf[d.last.offset:d.pos]
	if !isExact(f, text) && (math.IsInf(f, 0) || rawjson.ParseDecimal(string(text)).IsInteger()) {
		d.mismatch(Invalid, d.last.offset, "a number that a 64-bit float holds exactly")
	}
	return f
}

// Fit reads the current member into field if it has the field's type, and
// otherwise into x.
func Fit[T any](d *Decoder, field *T, x *Extra, name string, read func(*Decoder) T) {
	if d.failed {
		return
	}
	start, depth := d.pos, d.depth
	value := read(d)
	if !d.failed {
		*field = value
		return
	}
	d.rewind(start, depth)
	x.add(name, d.copyBytes(d.Skip()))
}

// Default reads a schema's default afresh, so that a caller may change it. One
// that its own type cannot hold gives the zero value.
func Default[T any](text string, read func(*Decoder) T) (value T) {
	var zero T
	if Decode("", []byte(text), Options{}, func(d *Decoder) { value = read(d) }) != nil {
		return zero
	}
	return value
}

// OneArm reports whether exactly one of a union's fields is set, and fails if not.
func (e *Encoder) OneArm(t *Type, set ...bool) bool {
	count := 0
	for _, is := range set {
		if is {
			count++
		}
	}
	switch {
	case count == 0:
		e.Nil("one field of " + t.Name + " to be set")
	case count > 1:
		e.Fail(Invalid, "one field of "+t.Name+" to be set", "several")
	}
	return count == 1
}

// maxRereads bounds how many times over TryArm may read the input. Arms that
// fail late, in a recursive union, would otherwise take exponential time.
const maxRereads = 64

// HasOnly looks ahead, and reports whether the next object has no members but these.
func (d *Decoder) HasOnly(names ...string) bool {
	start, depth, only := d.pos, d.depth, true
	for o := d.Object(); only && d.Next(&o); d.Skip() {
		only = slices.Contains(names, string(o.Key))
	}
	if d.failed {
		return false
	}
	d.rewind(start, depth)
	return only
}

// A Trial is the state of a search for the arm of an object that has no tag.
type Trial struct {
	fault  fault // of the arm that got furthest
	failed bool
}

// NoArm fails for an object that no arm took, with the likeliest cause.
func (t *Trial) NoArm(d *Decoder, expected string) {
	if t.failed {
		d.fail(t.fault)
	}
	d.Mismatch(expected)
}

// TryArm reads the next value into a union's field if it has the field's type,
// and otherwise leaves the decoder where it was.
func TryArm[T any](d *Decoder, t *Trial, field *T, read func(*Decoder) T) (ok bool) {
	if d.failed {
		return false
	}
	start, depth := d.pos, d.depth
	value := read(d)
	if !d.failed {
		*field = value
		return true
	}
	if d.fault.cause == Syntax || d.fault.cause == Limit {
		return false
	}
	if !t.failed || d.fault.offset > t.fault.offset {
		t.fault, t.failed = d.fault, true
	}
	d.rewind(start, depth)
	d.reread += int64(rawjson.ValueEnd(d.buf, start) - start)
	if d.reread > maxRereads*int64(len(d.buf)) {
		d.Fail(Limit, start, "an object with its union's tag", "too many without one")
	}
	return false
}
