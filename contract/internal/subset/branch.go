package subset

import (
	"iter"
	"math"
	"slices"
)

// A branch is the search for a value of one kind. It takes literals apart into
// atoms, which must all hold, and choices. It finds a value for the atoms alone,
// and tries the options of a choice only if that value does not already meet it.
type branch struct {
	*solver
	goal goal
	kind kinds

	atoms   []literal
	choices []choice
	assumed map[int]bool // by literalID
	trail   []int        // the keys of assumed, in order
}

type choice struct {
	literal
	isSettled bool
}

// try searches with some more literals, and then takes them back.
func (b *branch) try(demands []literal) result {
	atoms, choices, trail := len(b.atoms), len(b.choices), len(b.trail)
	r := impossible
	if b.assumeAll(demands) {
		r = b.search()
	}
	for _, id := range b.trail[trail:] {
		delete(b.assumed, id)
	}
	b.atoms, b.choices, b.trail = b.atoms[:atoms], b.choices[:choices], b.trail[:trail]
	return r
}

func (b *branch) assumeAll(demands []literal) bool {
	return !slices.ContainsFunc(demands, func(l literal) bool { return !b.assume(l) })
}

// assume adds a literal, and reports false if it cannot hold.
func (b *branch) assume(l literal) bool {
	if t := b.known(l); t != unknown {
		return t == yes
	}
	if b.assumed == nil {
		b.assumed = map[int]bool{}
	}
	id := b.literalID(l)
	b.assumed[id], b.trail = true, append(b.trail, id)
	switch {
	case l.op == opNot:
		return b.assume(literal{l.children[0], !l.negated})
	case l.op == opAll && !l.negated, l.op == opAny && l.negated:
		return b.assumeAll(literals(l.children, l.negated))
	case l.isConnective():
		b.choices = append(b.choices, choice{literal: l})
	default:
		b.atoms = append(b.atoms, l)
	}
	return true
}

// known returns what the kind, or a literal that is already assumed, says of l.
func (b *branch) known(l literal) truth {
	b.spend(1)
	switch id := b.literalID(l); {
	case l.op == opType:
		return truthOf((l.kinds&b.kind != 0) != l.negated)
	case !l.isConnective() && l.kinds&b.kind == 0:
		return truthOf((l.op != opEnum) != l.negated)
	case b.assumed[id^negatedBit], b.assumed[id^negatedBit^writerBit]:
		return no
	case b.assumed[id]:
		return yes
	}
	return unknown
}

func (b *branch) search() result {
	if i := b.forcedChoice(); i >= 0 {
		return b.settle(i)
	}
	r := b.solveAtoms()
	if r.found == no {
		return r
	}
	next, fewest := -1, math.MaxInt
	for i, c := range b.choices {
		if !c.isSettled && len(c.children) < fewest && (r.found != yes || b.satisfies(r.value, c.literal) != yes) {
			next, fewest = i, len(c.children)
		}
	}
	if next < 0 && b.kind&(kindObject|kindArray) != 0 {
		// The value may have members that only an arm declares, so choose the arm.
		next = slices.IndexFunc(b.choices, choice.mayDeclare)
	}
	if next < 0 {
		return r
	}
	return b.settle(next)
}

func (c choice) mayDeclare() bool { return !c.isSettled && c.isWriter && !c.negated }

// forcedChoice returns a choice that it cannot cost anything to settle now, or -1.
// That is one with a single option left, or the reader's only one: which of its
// keywords to break. Most of those are the writer's too, and are ruled out at once.
func (b *branch) forcedChoice() int {
	readers, last := 0, -1
	for i, c := range b.choices {
		b.spend(1)
		if c.isSettled {
			continue
		}
		if !c.isWriter {
			readers, last = readers+1, i
		}
		if c.op != opOne && !b.hasTwoOptions(c.literal) {
			return i
		}
	}
	if readers == 1 && b.choices[last].op == opAll {
		return last
	}
	return -1
}

func (b *branch) hasTwoOptions(l literal) bool {
	open := 0
	return slices.ContainsFunc(l.children, func(child *node) bool {
		if b.known(literal{child, l.negated}) != no {
			open++
		}
		return open == 2
	})
}

func (b *branch) settle(i int) result {
	best := impossible
	b.choices[i].isSettled = true
	for option := range b.options(b.choices[i].literal) {
		if best.or(b.try(option)) {
			break
		}
	}
	b.choices[i].isSettled = false
	return best
}

// options yields the ways to meet a choice.
func (b *branch) options(l literal) iter.Seq[[]literal] {
	return func(yield func([]literal) bool) {
		arms := l.children
		if l.op == opOne && l.negated && !yield(literals(arms, true)) {
			return
		}
		for i, arm := range arms {
			option := []literal{{arm, l.negated}}
			switch {
			case l.op == opOne && l.negated: // this arm and a later one
				option = []literal{{arm, false}, {anyOf(arms[i+1:]...), false}}
			case l.op == opOne:
				option = append(option, literal{anyOf(arms[:i]...), true}, literal{anyOf(arms[i+1:]...), true})
			}
			if !yield(option) {
				return
			}
		}
	}
}

// solveAtoms finds a value for the atoms. It takes an opaque one to accept that
// value, since the validator has the last word on a witness.
func (b *branch) solveAtoms() result {
	b.spend(1 + len(b.atoms))
	var r result
	switch b.kind {
	case kindObject:
		r = b.solveObject()
	case kindArray:
		r = b.solveArray()
	default:
		return b.solveScalar()
	}
	if i := slices.IndexFunc(b.atoms, func(l literal) bool { return l.op == opOpaque && l.negated }); i >= 0 && r.found == yes {
		return undecided("%q is not compared", b.atoms[i].name)
	}
	return r
}

func (b *branch) solveScalar() result {
	if i := slices.IndexFunc(b.atoms, func(l literal) bool { return l.op == opEnum && !l.negated }); i >= 0 {
		return b.firstOf(b.atoms[i].values...)
	}
	switch b.kind {
	case kindNull:
		return b.firstOf(nil)
	case kindBool:
		return b.firstOf(false, true)
	case kindString:
		return b.solveString()
	}
	return b.solveNumber()
}

// firstOf returns the first scalar that meets the atoms.
func (b *branch) firstOf(candidates ...any) result {
	for _, value := range candidates {
		if b.spend(1); kindOf(value) == b.kind && b.satisfies(value, b.atoms...) == yes {
			return witness(value, len(b.key(value)))
		}
	}
	return impossible
}

// sizeRange returns the fewest and the most characters, items or members.
func (b *branch) sizeRange() (least, most int) {
	most = math.MaxInt
	for _, l := range b.atoms {
		switch {
		case l.op == opMinSize && l.negated:
			most = min(most, l.count-1)
		case l.op == opMinSize:
			least = max(least, l.count)
		case l.op == opMaxSize && l.negated:
			least = max(least, l.count+1)
		case l.op == opMaxSize:
			most = min(most, l.count)
		}
	}
	return least, most
}

// maybeAtoms returns the writer's atoms that do not apply yet, but may.
func (b *branch) maybeAtoms() []*node {
	roots := slices.Clone(b.goal.maybe)
	for _, c := range b.choices {
		if c.mayDeclare() {
			roots = append(roots, c.node)
		}
	}
	found := reachable(roots, (*node).isConnective)
	b.spend(len(found))
	return slices.DeleteFunc(found, func(n *node) bool { return n.kinds != b.kind || n.op == opType })
}
