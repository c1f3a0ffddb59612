package genrt

import (
	"fmt"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// A Decoder reads one JSON text. Between calls it rests on the first byte of
// the next value, or after a fault at the end of the text.
type Decoder struct {
	scope
	arena
	buf      []byte
	pos      int
	depth    int
	maxDepth int
	failed   bool
	lenient  bool
	sawSpace bool  // it has skipped white space
	reread   int64 // the bytes that TryArm has gone back over
	last     lastValue
	fault    fault
	opts     Options

	repairs []repair
	strings slab[string]
	scratch []byte // unescaped text, good until the next string is read

	allowBoolSchemas bool  // accept true or false for a subschema, and
	boolSchemas      []int // note its offset here
}

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

// Decode runs read, which must consume one value, over data. The empty
// revision stands for all revisions at once.
func Decode(rev eras.Revision, data []byte, opts Options, read func(*Decoder)) error {
	d := decoders.Get().(*Decoder)
	d.enter(rev)
	d.opts = opts
	d.maxDepth, d.lenient = opts.maxDepth(), opts.Lenient
	if most := limit(opts.MaxBytes, DefaultMaxBytes); len(data) > most {
		d.fail(fault{cause: Limit, expected: fmt.Sprintf("at most %d bytes (the limit MaxBytes)", most), found: strconv.Itoa(len(data))})
	} else {
		d.start(data)
		read(d)
		d.finish()
	}
	var err error
	if d.failed {
		err = d.fault.resolve(rev, opts.Prefix, data)
	} else if len(d.repairs) > 0 {
		d.report()
	}
	scope, arena, scratch := d.scope, d.arena, reusable(d.scratch)
	*d = Decoder{}
	d.scope, d.arena, d.scratch = scope, arena, scratch
	decoders.Put(d)
	return err
}

// reusable empties a pooled buffer, or lets it go if one large value grew it.
func reusable(b []byte) []byte {
	if cap(b) > 4<<20 {
		return nil
	}
	return b[:0]
}

// Unmarshal decodes a type that has no methods, such as a union.
func Unmarshal[T any](rev eras.Revision, data []byte, opts Options, t *Type, decode func(*Decoder) T) (T, error) {
	var v, zero T
	err := Decode(rev, data, opts, func(d *Decoder) {
		if d.checkRevision(t) {
			v = decode(d)
		}
	})
	if err != nil {
		return zero, err
	}
	return v, nil
}

func (d *Decoder) start(data []byte) {
	d.buf = data
	d.pos = d.space(0)
}

func (d *Decoder) finish() {
	if end := d.space(d.pos); !d.failed && end < len(d.buf) {
		d.syntax(end, "the end of the input")
	}
}

// checkRevision fails unless the revision has the type. Only the outermost value
// needs it: inner ones are checked as members and arms.
func (d *Decoder) checkRevision(t *Type) bool {
	f, ok := t.checkRevision(&d.scope, &d.opts)
	if !ok {
		f.offset = d.pos
		d.fail(f)
	}
	return ok
}

// Value decodes an outermost value.
func (d *Decoder) Value(v Value) {
	if d.Into(v == nil) && d.checkRevision(v.WireType()) {
		v.DecodeWire(d)
	}
}

// Into fails if the destination is nil.
func (d *Decoder) Into(isNil bool) bool {
	if isNil {
		d.Fail(Invalid, d.pos, "a value to decode into", "nil")
	}
	return !isNil
}

// Pos returns the offset of the next value, or of the end of the last.
func (d *Decoder) Pos() int { return d.pos }

// Failed reports whether there has been a fault.
func (d *Decoder) Failed() bool { return d.failed }

// Stored reports whether the input is the form of MarshalJSON.
func (d *Decoder) Stored() bool { return d.opts.Stored }

// Peek returns the first byte of the next value, or 0.
func (d *Decoder) Peek() byte { return byteAt(d.buf, d.pos) }

func (d *Decoder) at(i int) byte { return byteAt(d.buf, i) }

func byteAt(buf []byte, i int) byte {
	if uint(i) < uint(len(buf)) {
		return buf[i]
	}
	return 0
}

// Fail records a fault in the value at offset.
func (d *Decoder) Fail(cause Cause, offset int, expected, found string) {
	d.fail(fault{cause: cause, offset: offset, expected: expected, found: found})
}

func (d *Decoder) fail(f fault) {
	if !d.failed {
		d.failed, d.fault = true, f
	}
	d.pos = len(d.buf)
}

// Mismatch fails on the next value, and says what it is.
func (d *Decoder) Mismatch(expected string) { d.mismatch(Invalid, d.pos, expected) }

func (d *Decoder) mismatch(cause Cause, offset int, expected string) {
	if d.failed {
		return
	}
	d.pos = offset
	text := d.Skip()
	if d.failed {
		return
	}
	var found string
	switch text[0] {
	case '{':
		found = "an object"
	case '[':
		found = "an array"
	case '"':
		found = peertext.Quote(string(unescape(nil, text[1:len(text)-1])))
	default:
		found = peertext.Shorten(string(text), 60)
	}
	d.Fail(cause, offset, expected, found)
}

func (d *Decoder) syntax(offset int, expected string) {
	if d.failed {
		return
	}
	found := "the end of the input"
	if offset < len(d.buf) {
		r, size := utf8.DecodeRune(d.buf[offset:])
		found = strconv.QuoteRune(r)
		if r == utf8.RuneError && size == 1 {
			found = fmt.Sprintf("the byte 0x%02x, which is invalid UTF-8", d.buf[offset])
		}
	}
	d.Fail(Syntax, offset, expected, found)
}

func (d *Decoder) tooDeep(offset int) { d.fail(tooDeep(offset, d.maxDepth)) }

func tooDeep(offset, most int) fault {
	return fault{cause: Limit, offset: offset, expected: fmt.Sprintf("a depth of at most %d (the limit MaxDepth)", most), found: "deeper nesting"}
}

// Bool reads a boolean.
func (d *Decoder) Bool() bool {
	first := d.Peek()
	if first != 't' && first != 'f' {
		d.Mismatch("a boolean")
		return false
	}
	d.pos = d.scanScalar(d.pos)
	return first == 't'
}

// Null reads null if it is next.
func (d *Decoder) Null() bool {
	if d.Peek() != 'n' {
		return false
	}
	d.pos = d.scanScalar(d.pos)
	return true
}
