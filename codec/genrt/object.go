package genrt

import "github.com/mcpwire/mcpwire/internal/rawjson/scan"

// An Object is the state of a loop over an object's members.
type Object struct {
	Key []byte // the current member's name, good until a string is read

	start   int
	started bool
	seen    uint64              // known members, by the number that Member is given
	others  map[string]struct{} // the names in a long Extra
	foreign foreignMember
}

// open consumes the bracket that starts an object or array.
func (d *Decoder) open(opener byte, expected string) {
	switch {
	case d.Peek() != opener:
		d.Mismatch(expected)
	case d.depth >= d.maxDepth:
		d.tooDeep(d.pos)
	default:
		d.depth++
		d.pos++
	}
}

// more moves to the next member or item, or past the closing bracket.
func (d *Decoder) more(started *bool, closer byte) bool {
	i := d.space(d.pos)
	switch c := d.at(i); {
	case d.failed:
		return false
	case c == closer:
		d.depth--
		d.pos = i + 1
		return false
	case !*started:
		*started = true
	case c == ',':
		i = d.space(i + 1)
	default:
		d.unclosed(i, closer)
		return false
	}
	d.pos = i
	return true
}

// Object starts to read an object.
func (d *Decoder) Object() Object {
	start := d.pos
	d.open('{', "an object")
	return Object{start: start}
}

// Next moves to the next member's value, and reports whether there is one.
func (d *Decoder) Next(o *Object) bool {
	// The usual cases come first: no white space, and a plain name.
	buf, start := d.buf, d.pos
	switch {
	case o.started && scan.Has(buf, start, `,"`):
		start++
	case scan.Is(buf, start, '}'):
		d.depth--
		d.pos++
		return false
	case o.started || !scan.Is(buf, start, '"'):
		return d.nextSpaced(o)
	}
	o.started = true
	end := scan.PlainEnd(buf, start+1)
	if !endsName(buf, end) {
		return d.readName(o, start, end)
	}
	o.Key, d.pos = buf[start+1:end:end+1], end+2
	return true
}

// endsName reports a closing quote at i, a colon, and then no white space.
func endsName(buf []byte, i int) bool {
	return i >= 0 && i < len(buf)-2 && string(buf[i:i+2]) == `":` && buf[i+2] > ' '
}

func (d *Decoder) nextSpaced(o *Object) bool {
	if !d.more(&o.started, '}') {
		return false
	}
	if d.Peek() != '"' {
		d.syntax(d.pos, "a member name")
		return false
	}
	return d.readName(o, d.pos, d.pos+1)
}

// readName reads the name at start, which is plain before i, and its colon.
func (d *Decoder) readName(o *Object, start, i int) bool {
	end, escaped := d.scanString(start, i, true)
	if d.failed {
		return false
	}
	o.Key = d.buf[start+1 : end-1]
	if escaped {
		o.Key = d.scratch
	}
	d.pos = d.colon(end)
	return !d.failed
}

// Member notes that the current member is the nth known one, of at most 64, and refuses a repeat.
func (d *Decoder) Member(o *Object, n uint) {
	if o.seen&(1<<n) != 0 {
		d.duplicate()
	}
	o.seen |= 1 << n
}

// Seen reports whether the object had its nth known member.
func (o *Object) Seen(n uint) bool { return o.seen&(1<<n) != 0 }

func (d *Decoder) duplicate() { d.Fail(Duplicate, d.pos, "each member once", "a duplicate member") }

// Unknown reads the current member into x.
func (d *Decoder) Unknown(o *Object, x *Extra) {
	if d.opts.Observe != nil {
		d.observe(o, false)
	}
	name := d.copyString(o.Key)
	if o.repeats(x, name) {
		d.duplicate()
		return
	}
	x.add(name, d.copyBytes(d.Skip()))
}

// repeats changes from a search to a set before the search gets slow.
func (o *Object) repeats(x *Extra, name string) bool {
	if x.Len() < 16 {
		return x.index(name) >= 0
	}
	if o.others == nil {
		o.others = make(map[string]struct{})
		for earlier := range x.All() {
			o.others[earlier] = struct{}{}
		}
	}
	before := len(o.others)
	o.others[name] = struct{}{}
	return len(o.others) == before
}

// Missing fails for a required member that the object lacks.
func (d *Decoder) Missing(o *Object, name string) {
	if !d.opts.Stored {
		d.fail(missing(o.start, name))
	}
}

// MissingAll fails for an object that needs one of some members and has none.
func (d *Decoder) MissingAll(o *Object, names ...string) {
	if !d.opts.Stored {
		d.fail(missingAll(o.start, names))
	}
}

// A foreignMember is a member that only other revisions define. It is read
// under all their rules at once, and dropped if it fits none.
type foreignMember struct {
	active, lenient bool
	start, depth    int
}

// BeginForeign starts to read the current member, if only other revisions define it.
func (d *Decoder) BeginForeign(o *Object, isForeign bool) {
	if isForeign && !d.failed {
		d.beginForeign(o) // apart, so that the usual case is inlined
	}
}

func (d *Decoder) beginForeign(o *Object) {
	if d.opts.Verbatim {
		d.refuseForeign()
		return
	}
	if d.opts.Observe != nil {
		d.observe(o, true)
	}
	o.foreign = foreignMember{active: true, lenient: d.lenient, start: d.pos, depth: d.depth}
	d.lenient = false
	d.useAllRevisions()
}

// EndForeign ends what BeginForeign began, and reports whether the value must be dropped.
func (d *Decoder) EndForeign(o *Object) (drop bool) {
	return o.foreign.active && d.endForeign(&o.foreign)
}

func (d *Decoder) endForeign(m *foreignMember) (drop bool) {
	m.active, d.lenient = false, m.lenient
	d.useOwnRevision()
	if !d.failed {
		return false
	}
	d.rewind(m.start, m.depth)
	d.Skip()
	return true
}

func (d *Decoder) rewind(pos, depth int) { d.failed, d.pos, d.depth = false, pos, depth }
