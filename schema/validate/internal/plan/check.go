package plan

import "github.com/santhosh-tekuri/jsonschema/v6"

// A Reference does for a [Checker] what a plan cannot, and bounds its work. Any
// method may end the check with a panic.
type Reference interface {
	// Accepts gives the verdict of a subschema on well-formed JSON.
	Accepts(s *jsonschema.Schema, value []byte) bool
	// Matches reports whether text has a match for a pattern.
	Matches(pattern jsonschema.Regexp, text []byte) bool
	// Grant allows some more steps. A step is a subschema applied, or 64 bytes read.
	Grant() (steps int)
}

const bytesPerStep = 64

// A Checker runs plans over one text at a time, and keeps its buffers for the next.
type Checker struct {
	reference Reference
	data      []byte
	maxDepth  int
	steps     int  // granted and not yet used
	hasRepeat bool // some object is known to have two names with one hash

	scratch []byte   // unescaped text, good until the next string is read
	hashes  []uint64 // a stack of the names, or unique items, of the open containers
}

// Reset gives c a text, which may be nested maxDepth deep.
func (c *Checker) Reset(reference Reference, data []byte, maxDepth int) {
	const mostKept = 1 << 16
	c.reference, c.data, c.maxDepth, c.steps, c.hasRepeat = reference, data, maxDepth, 0, false
	if cap(c.scratch) > mostKept || cap(c.hashes) > mostKept {
		c.scratch, c.hashes = nil, nil
	}
}

// Valid reports whether the text is well formed and fits the plan.
func (c *Checker) Valid(p *Plan) bool { return c.whole(p.root) }

// WellFormed reports whether the text is one JSON value in UTF-8, with no repeated
// member, within the bounds on depth and on numbers.
func (c *Checker) WellFormed() bool { return !c.hasRepeat && c.whole(anything) }

func (c *Checker) whole(n *node) bool {
	c.hashes = c.hashes[:0]
	end := c.check(n, c.space(0), 0)
	return end != failed && c.space(end) == len(c.data)
}

// failed stands in for the end of a value that does not fit or is not well formed.
// The two need no telling apart: every success has read all of its value, so one
// that rests on a failure, as under "not", finds any flaw in the text again.
const failed = -1

func (c *Checker) spend(steps int) {
	c.steps -= steps
	for c.steps < 0 {
		c.steps += c.reference.Grant()
	}
}

// check returns the end of the value at i, which is inside depth containers.
func (c *Checker) check(n *node, i, depth int) (end int) {
	c.spend(1)
	kind := kindByFirstByte[c.at(i)] & n.kinds
	switch {
	case kind == 0:
		return failed
	case n.logic != nil:
		return c.checkLogic(n, i, depth)
	case kind == kindString:
		if n.text != nil {
			return c.checkText(n.text, i)
		}
		end, _ = c.scanString(i)
		return end
	case kind == kindNumber:
		return c.checkNumber(n.number, i)
	case kind == kindObject:
		return c.checkObject(n.object, i, depth)
	case kind == kindArray:
		return c.checkArray(n.array, i, depth)
	case kind == kindTrue:
		return c.word(i, "true")
	case kind == kindFalse:
		return c.word(i, "false")
	}
	return c.word(i, "null")
}

// try is check where a failure is not the end.
func (c *Checker) try(n *node, i, depth int) (end int) {
	open := len(c.hashes)
	end = c.check(n, i, depth)
	c.hashes = c.hashes[:open]
	return end
}

func (c *Checker) checkLogic(n *node, i, depth int) (end int) {
	l := n.logic
	if l.delegated {
		return c.delegate(n.source, i, depth)
	}
	end = failed
	for _, part := range l.all {
		if end = c.check(part, i, depth); end == failed {
			return failed
		}
	}
	if l.anyOf != nil {
		if end = c.checkUnion(l.anyOf, false, i, depth); end == failed {
			return failed
		}
	}
	if l.oneOf != nil {
		if end = c.checkUnion(l.oneOf, true, i, depth); end == failed {
			return failed
		}
	}
	if l.not != nil && c.try(l.not, i, depth) != failed {
		return failed
	}
	for _, cond := range l.conditions {
		if branch := c.branch(cond, i, depth); branch != nil {
			if end = c.check(branch, i, depth); end == failed {
				return failed
			}
		}
	}
	if end == failed { // nothing has read the value yet
		end = c.check(anything, i, depth)
	}
	if end != failed && l.containers != nil && kindByFirstByte[c.data[i]]&kindContainer != 0 && !c.equalsAny(l.containers, i) {
		return failed
	}
	return end
}

func (c *Checker) delegate(s *jsonschema.Schema, i, depth int) (end int) {
	if end = c.check(anything, i, depth); end == failed || !c.reference.Accepts(s, c.data[i:end]) {
		return failed
	}
	return end
}

func (c *Checker) branch(cond condition, i, depth int) *node {
	if c.try(cond.test, i, depth) != failed {
		return cond.then
	}
	return cond.otherwise
}

func (c *Checker) checkUnion(u *union, onlyOne bool, i, depth int) (end int) {
	end = failed
	tag := c.findTag(u, i)
	for index, arm := range u.arms {
		if !c.tagFits(u, index, tag, depth) {
			continue
		}
		switch armEnd := c.try(arm, i, depth); {
		case armEnd == failed:
		case !onlyOne:
			return armEnd
		case end != failed:
			return failed
		default:
			end = armEnd
		}
	}
	return end
}

// findTag returns where the value at i has the union's tag, or failed. What it
// passes over is checked afterwards, by an arm.
func (c *Checker) findTag(u *union, i int) int {
	if u.tags == nil || c.at(i) != '{' {
		return failed
	}
	for i, more := c.open(i, '}'); more; {
		name, value := c.name(i)
		if value == failed || string(name) == u.tag {
			return value
		}
		i, more = c.next(c.valueEnd(value))
	}
	return failed
}

func (c *Checker) tagFits(u *union, arm, tag, depth int) bool {
	return tag == failed || u.tags[arm] == nil || c.try(u.tags[arm], tag, depth+1) != failed
}
