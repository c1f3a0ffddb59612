package genrt

// An Object is the state of a loop over an object's members.
type Object struct {
	Key []byte // the current member's name, good until a string is read

	start   int
	started bool
	seen    uint64              // known members, by the number that Member is given
	others  map[string]struct{} // the names in a long Extra
	guest   guest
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
	start := d.pos + 1
	if !o.started || d.Peek() != ',' || d.at(start) != '"' {
		if !d.more(&o.started, '}') {
			return false
		}
		if start = d.pos; d.Peek() != '"' {
			d.syntax(start, "a member name")
			return false
		}
	}
	end, escaped := d.scanString(start, true)
	if d.failed {
		return false
	}
	if o.Key = d.buf[start+1 : end-1]; escaped {
		o.Key = d.scratch
	}
	if d.isTightColon(end) {
		d.pos = end + 1
		return true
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
	name := d.keep(o.Key)
	if o.repeats(x, name) {
		d.duplicate()
		return
	}
	x.add(name, d.keepBytes(d.Skip()))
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

// A guest is a member that only other revisions define. It is read under all
// their rules at once, and dropped if it fits none.
type guest struct {
	active, lenient bool
	start, depth    int
}

// Guest starts to read the current member as a guest, if it is one.
func (d *Decoder) Guest(o *Object, isGuest bool) {
	if isGuest && !d.failed {
		d.host(o)
	}
}

func (d *Decoder) host(o *Object) {
	if d.opts.Observe != nil {
		d.observe(o, true)
	}
	o.guest = guest{active: true, lenient: d.lenient, start: d.pos, depth: d.depth}
	d.lenient = false
	d.widen()
}

// Misfit ends what Guest began, and reports whether the value must be dropped.
func (d *Decoder) Misfit(o *Object) bool { return o.guest.active && d.dismiss(&o.guest) }

func (d *Decoder) dismiss(g *guest) bool {
	g.active, d.lenient = false, g.lenient
	d.narrow()
	if !d.failed {
		return false
	}
	d.rewind(g.start, g.depth)
	d.Skip()
	return true
}

func (d *Decoder) rewind(pos, depth int) { d.failed, d.pos, d.depth = false, pos, depth }
