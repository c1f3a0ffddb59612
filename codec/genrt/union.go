package genrt

import (
	"bytes"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// Absent is what Tag finds in an object without the member. Not being UTF-8,
// it is no value that a member can have.
const Absent = "\xff"

var (
	absent  = [...]byte{0xff}
	notText = [...]byte{0xfe}
)

// Tag looks ahead for a string member of the next value.
func (d *Decoder) Tag(name string) []byte {
	if tag, ok := d.leadingTag(name); ok {
		return tag
	}
	i := d.find(d.pos, name)
	switch {
	case i < 0:
		return absent[:]
	case d.at(i) != '"':
		return notText[:]
	}
	return d.peekText(i, rawjson.StringEnd(d.buf, i))
}

// leadingTag is the usual case of Tag: a plain value, first and without white space.
func (d *Decoder) leadingTag(name string) (tag []byte, ok bool) {
	rest, n := d.buf[d.pos:], len(name)+len(`{"":"`)
	if len(rest) < n+16 || string(rest[:2]) != `{"` || string(rest[2:n-3]) != name || string(rest[n-3:n]) != `":"` {
		return nil, false
	}
	rest = rest[n:]
	end := firstByte(special(load64(rest)))
	if end == 8 {
		end += firstByte(special(load64(rest[8:])))
	}
	return rest[:end], end < 16 && rest[end] == '"'
}

// Guess runs read on what seems to be the value of one of the input's last
// members, given as JSON with its colon. The decoder stays where it was. The
// caller must confirm the guess when it gets there.
func (d *Decoder) Guess(key string, read func()) (ok bool) {
	pos, tail := d.pos, max(d.pos, len(d.buf)-160)
	i := bytes.LastIndex(d.buf[tail:], []byte(key))
	if i < 0 || d.failed {
		return false
	}
	d.pos = d.space(tail + i + len(key))
	read()
	ok = !d.failed
	d.rewind(pos, d.depth)
	return ok
}

// Has looks ahead for a member of the next value, or a member of that member.
func (d *Decoder) Has(path ...string) bool {
	i := d.pos
	for _, name := range path {
		i = d.find(i, name)
	}
	return i >= 0
}

// find returns the offset of a member's value in the object at i, or -1. It
// checks nothing, for whatever it passes over is read properly afterwards.
func (d *Decoder) find(i int, name string) int {
	for separator := byte('{'); d.at(i) == separator; separator = ',' {
		start := d.space(i + 1)
		if d.at(start) != '"' {
			break
		}
		end := rawjson.StringEnd(d.buf, start)
		i = d.space(d.space(end) + 1)
		if string(d.peekText(start, end)) == name {
			return i
		}
		// Whatever stands before the next separator is for the reader to refuse.
		for i = rawjson.ValueEnd(d.buf, i); isSpace(d.at(i)); {
			i = rawjson.ValueEnd(d.buf, i+1)
		}
	}
	return -1
}

func (d *Decoder) peekText(start, end int) []byte {
	if end > len(d.buf) {
		return notText[:]
	}
	text := d.buf[start+1 : end-1]
	if bytes.IndexByte(text, '\\') >= 0 {
		return d.unescaped(text)
	}
	return text
}

// NoArm fails for a value that no arm of a union takes. The union's names are
// the values of its tag, or, without a tag, the members that decide. It reports
// true instead if the value may be kept as an unknown arm.
func (d *Decoder) NoArm(t *Type, tag string) (unknown bool) {
	start := d.pos
	if d.opts.Stored && d.Null() {
		return false
	}
	if d.Peek() != '{' {
		d.Mismatch("an object")
		return false
	}
	// Broken syntax may be why nothing was found, and is the better message.
	if d.Skip() == nil {
		return false
	}
	d.pos = start
	value := d.find(start, tag)
	switch {
	case tag == "":
		d.Fail(Missing, start, "the member "+d.choices(t.Names), "none of them")
	case value < 0:
		d.fail(missing(start, tag))
	case d.at(value) != '"':
		d.mismatch(Invalid, value, d.choices(t.Names))
	case d.forgiving():
		d.repaired(UnknownArm, start, "")
		return true
	default:
		d.refuseTag(t, tag, value)
	}
	return false
}

func (d *Decoder) refuseTag(t *Type, tag string, offset int) {
	text := string(d.Tag(tag))
	switch here, elsewhere := d.has(t.Names, text); {
	case here:
		d.Fail(Invalid, d.pos, "a form of "+t.Name, "an object with "+tag+" "+quote(text)+" and the members of none")
	case elsewhere:
		d.Fail(Unsupported, offset, d.choices(t.Names), quote(text)+", which only another revision has")
	default:
		d.mismatch(Invalid, offset, d.choices(t.Names))
	}
}

// NoArm fails for a value that the union does not have in this revision. The
// stored form takes any.
func (e *Encoder) NoArm(t *Type, v Value) {
	switch {
	case v == nil:
		e.Nil("a value of " + t.Name)
	case e.opts.Stored:
		v.EncodeWire(e)
	default:
		e.Fail(Unsupported, "a form of "+t.Name+" that this revision has", v.WireType().Name)
	}
}

// Verify writes v and reads it back as its union. It is for an arm whose
// members could make it read as another, of which it may not be a valid value.
func Verify[T any](e *Encoder, v Value, decode func(*Decoder) T) {
	start := len(e.buf)
	if v.EncodeWire(e); e.failed || e.opts.Stored {
		return
	}
	d := e.checker(e.buf[start : len(e.buf)-1])
	if decode(d); d.failed {
		e.adopt(d, start)
	}
}

// WriteUnknown writes an unknown arm, which only the stored form can carry.
func (e *Encoder) WriteUnknown(raw []byte) {
	if !e.opts.Stored {
		e.Fail(Unsupported, "a value that this revision has", "one of an unknown kind")
	}
	e.Raw(raw, nil)
}
