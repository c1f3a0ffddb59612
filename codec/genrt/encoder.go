package genrt

import (
	"sync"

	"github.com/mcpwire/mcpwire/eras"
)

// An Encoder writes one JSON text. Every value is written with a comma after
// it, which a closing bracket overwrites, so no one tracks which is first.
type Encoder struct {
	scope
	buf      []byte
	base     int // where this value starts in buf
	depth    int
	maxDepth int
	failed   bool
	pooled   bool // buf is scratch
	last     lastValue
	fault    fault
	opts     Options

	keys    []string
	check   Decoder // reads raw JSON before it is written
	scratch []byte  // the buffer for a caller that has none
}

var encoders = sync.Pool{New: func() any { return new(Encoder) }}

// Encode appends the one value that write produces to dst. After a fault it
// returns dst as it was. The empty revision stands for all revisions at once.
func Encode(rev eras.Revision, dst []byte, opts Options, write func(*Encoder)) ([]byte, error) {
	e := encoders.Get().(*Encoder)
	// Writing in a pooled buffer and copying once beats growing a small one.
	buf, pooled := dst, len(dst) == 0 && cap(dst) < blockSize
	e.pooled = pooled
	if pooled {
		buf = e.scratch
	}
	out, err := e.run(rev, buf, &opts, write)
	if pooled {
		e.scratch = reusable(out)
		if err != nil {
			out = dst
		} else if e.scratch != nil {
			out = append(dst, out...)
		}
	}
	encoders.Put(e)
	return out, err
}

// Marshal encodes v into a new slice.
func Marshal(rev eras.Revision, opts Options, v Value) ([]byte, error) {
	return Encode(rev, nil, opts, func(e *Encoder) { e.Value(v) })
}

func (e *Encoder) run(rev eras.Revision, dst []byte, opts *Options, write func(*Encoder)) ([]byte, error) {
	e.enter(rev)
	e.opts, e.maxDepth = *opts, opts.maxDepth()
	e.buf, e.depth, e.failed = dst, 0, false
	e.base = len(dst)
	write(e)
	out := e.buf
	e.buf, e.check.buf, e.opts = nil, nil, Options{}
	if e.failed {
		e.fault.offset -= len(dst)
		err := e.fault.resolve(rev, opts.Prefix, out[len(dst):])
		err.Offset = -1
		return dst, err
	}
	return out[:max(len(out)-1, len(dst))], nil
}

// checkRevision fails unless the revision has the type. Only the outermost value
// needs it: inner ones are checked as members and arms.
func (e *Encoder) checkRevision(t *Type) bool {
	f, ok := t.checkRevision(&e.scope, &e.opts)
	if !ok {
		f.offset = len(e.buf)
		e.fail(f)
	}
	return ok
}

// Value writes an outermost value.
func (e *Encoder) Value(v Value) {
	if e.From(v == nil) && e.checkRevision(v.WireType()) {
		v.EncodeWire(e)
	}
}

// From fails if the source is nil.
func (e *Encoder) From(isNil bool) bool {
	if isNil {
		e.Nil("a value")
	}
	return !isNil
}

// Nil fails for a value that was never set. The stored form has null for it.
func (e *Encoder) Nil(expected string) {
	if !e.opts.Stored {
		e.Fail(Missing, expected, "nil")
	}
	e.Null()
}

// Stored reports whether the output is the form of MarshalJSON.
func (e *Encoder) Stored() bool { return e.opts.Stored }

// Fail records a fault in the value that would be written next.
func (e *Encoder) Fail(cause Cause, expected, found string) {
	e.fail(fault{cause: cause, offset: len(e.buf), expected: expected, found: found})
}

func (e *Encoder) fail(f fault) {
	if !e.failed {
		e.failed, e.fault = true, f
	}
}

// Missing fails for a required member that has no value.
func (e *Encoder) Missing(name string) {
	if !e.opts.Stored {
		e.fail(missing(len(e.buf), name))
	}
}

// MissingAll fails for an object that needs one of some members and has none.
func (e *Encoder) MissingAll(names ...string) {
	if !e.opts.Stored {
		e.fail(missingAll(len(e.buf), names))
	}
}

// Essential fails for a member that the revision lacks and that must not be left out.
func (e *Encoder) Essential(name string) {
	e.fail(fault{
		cause: Unsupported, offset: len(e.buf), member: name,
		expected: "no value, for this revision lacks the member", found: "one that cannot be left out",
	})
}

func (e *Encoder) open(opener byte) bool {
	if e.failed || e.depth >= e.maxDepth {
		e.tooDeep()
		return false
	}
	e.depth++
	e.buf = append(e.buf, opener)
	return true
}

func (e *Encoder) tooDeep() {
	if !e.failed {
		e.fail(tooDeep(len(e.buf), e.maxDepth))
	}
}

func (e *Encoder) close(closer byte) {
	e.depth--
	if last := len(e.buf) - 1; e.buf[last] == ',' && !e.failed {
		e.buf = e.buf[:last]
	}
	e.buf = append(e.buf, closer, ',')
}

// Begin starts an object, and reports whether to go on.
func (e *Encoder) Begin(isNil bool) bool {
	if isNil || e.failed || e.depth >= e.maxDepth {
		return e.From(isNil) && e.open('{')
	}
	e.depth++ // as in open, which is too large to be inlined
	e.buf = append(e.buf, '{')
	return true
}

// End writes the members of x, none of which may be one of t's, and ends the object.
func (e *Encoder) End(t *Type, x *Extra) {
	if x.p != nil {
		e.extra(t, x.p.members)
	}
	e.close('}')
}

func (e *Encoder) extra(t *Type, members []member) {
	for _, m := range members {
		e.name(m.name)
		if defined, _ := e.has(t.Names, m.name); defined {
			e.Fail(Duplicate, "the value in its own field of "+t.Name, "it in Extra")
		}
		e.Raw(m.value, nil)
	}
}

// Key writes a member's name, given as JSON with its colon. It may also be
// given a whole constant member with its comma.
func (e *Encoder) Key(text string) { e.buf = append(e.buf, text...) }

func (e *Encoder) name(name string) { e.buf = append(AppendText(e.buf, name), ':') }
