package genrt

import "github.com/mcpwire/mcpwire/internal/peertext"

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
	case d.repairing():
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
		d.Fail(Invalid, d.pos, "a form of "+t.Name, "an object with "+tag+" "+peertext.Quote(text)+" and the members of none")
	case elsewhere:
		d.Fail(Unsupported, offset, d.choices(t.Names), peertext.Quote(text)+", which only another revision has")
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
		e.failAsChecker(d, start)
	}
}

// WriteUnknown writes an unknown arm, which only the stored form can carry.
func (e *Encoder) WriteUnknown(raw []byte) {
	if !e.opts.Stored {
		e.Fail(Unsupported, "a value that this revision has", "one of an unknown kind")
	}
	e.Raw(raw, nil)
}
