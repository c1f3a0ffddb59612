package subset

import (
	"maps"
	"slices"
)

// An arraySearch finds an array for a branch's atoms.
type arraySearch struct {
	*branch
	least, most int
	prefix      int // from this index on, the atoms treat all items alike
	maybe       []*node
	unique      truth
	// extra has what some items must meet so that a negated atom holds.
	extra map[int][]literal
}

func (b *branch) solveArray() result {
	a := &arraySearch{branch: b, maybe: b.maybeAtoms(), extra: map[int][]literal{}}
	a.least, a.most = b.sizeRange()
	var toBreak []*node
	for _, l := range b.atoms {
		if l.op == opUnique {
			a.unique = truthOf(!l.negated)
		} else if l.negated && (l.op == opItem || l.op == opItems) {
			toBreak = append(toBreak, l.node)
		}
		a.notePrefix(l.node)
	}
	for _, n := range a.maybe {
		a.notePrefix(n)
	}
	return a.breakEach(toBreak, 0)
}

func (a *arraySearch) notePrefix(n *node) {
	switch n.op {
	case opItem:
		a.prefix = max(a.prefix, n.count+1)
	case opItems:
		a.prefix = max(a.prefix, n.count)
	}
}

func appliesAt(n *node, index int) bool {
	return n.op == opItem && index == n.count || n.op == opItems && index >= n.count
}

func (a *arraySearch) itemGoal(index int) (g goal) {
	a.spend(len(a.atoms) + len(a.maybe))
	for _, l := range a.atoms {
		if !l.negated && appliesAt(l.node, index) {
			g.demands = append(g.demands, literal{l.last(), false})
		}
	}
	for _, n := range a.maybe {
		if appliesAt(n, index) {
			g.maybe = append(g.maybe, n.last())
		}
	}
	return g.with(a.extra[index]...)
}

// breakEach chooses an item to break each of the nodes. The items so far chosen
// are below length, and one beyond those and the prefix is as good as any other.
func (a *arraySearch) breakEach(nodes []*node, length int) result {
	if len(nodes) == 0 && a.unique == no {
		return a.repeatAnItem(length)
	} else if len(nodes) == 0 {
		return a.fill(length, nil)
	}
	best, n := impossible, nodes[0]
	for i := n.count; i <= max(a.prefix, length) && i < a.most && appliesAt(n, i); i++ {
		before := a.extra[i]
		a.extra[i] = append(slices.Clip(before), literal{n.last(), true})
		if a.solve(a.itemGoal(i)).found != no && best.or(a.breakEach(nodes[1:], max(length, i+1))) {
			break
		}
		a.extra[i] = before
	}
	return best
}

func (a *arraySearch) repeatAnItem(length int) result {
	best := impossible
	for second := 1; second <= max(a.prefix, length)+1 && second < a.most; second++ {
		for first := range second {
			both, other := a.itemGoal(first), a.itemGoal(second)
			both.maybe = append(both.maybe, other.maybe...)
			item := a.solve(both.with(other.demands...))
			if item.found != no && best.or(a.fill(max(length, second+1), map[int]result{first: item, second: item})) {
				return best
			}
		}
	}
	return best
}

// fill returns an array of at least the length, in which some items are already fixed.
func (a *arraySearch) fill(length int, fixed map[int]result) result {
	alikeFrom := max(a.prefix, length)
	if length = max(length, a.least); length > a.most {
		return impossible
	}
	array, size, failure := []any{}, 2, result{found: yes}
	var item result
	for i := range length {
		if repeated, isFixed := fixed[i]; isFixed {
			item = repeated
		} else if i <= alikeFrom || a.unique == yes {
			item = a.solveItem(i, array)
		}
		if item.found == no {
			return impossible
		} else if item.found == unknown {
			failure = item
		}
		if failure.found == unknown && i >= alikeFrom {
			break
		}
		a.spend(1)
		if array, size = append(array, item.value), size+item.size+1; size > maxWitnessSize {
			return tooLarge
		}
	}
	if failure.found == unknown {
		return failure
	}
	return witness(array, size)
}

func (a *arraySearch) solveItem(index int, earlier []any) result {
	g := a.itemGoal(index)
	r := a.solve(g)
	if a.unique != yes || r.found != yes || index == 0 {
		return r
	}
	a.spend(len(earlier) * (1 + r.size/8))
	r = a.solve(g.with(literal{enum(earlier...), true}))
	allAlike := a.prefix == 0 && len(slices.Concat(slices.Collect(maps.Values(a.extra))...)) == 0
	if r.found == no && !allAlike { // other earlier items might have left room
		return undecided(`no distinct items were found for "uniqueItems"`)
	}
	return r
}
