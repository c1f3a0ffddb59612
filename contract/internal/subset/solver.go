package subset

import (
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	maxDepth       = 128     // of a witness
	maxWitnessSize = 1 << 20 // about its bytes
	bytesPerStep   = 64
)

// A solver finds values that meet a set of literals, or shows that there are none.
type solver struct {
	budget              *Budget
	steps, allowedSteps int

	patterns    map[string]*pattern
	lastClass   int
	writerNames map[string]bool // of the properties that it declares anywhere

	depth int
	goals map[string]*attempt
	// failed lists the goals for which no value was found, in order.
	failed []string
}

// abandoned is the panic that ends a comparison, and its reason.
type abandoned string

func giveUp(reason string) { panic(abandoned(reason)) }

// A result is a value, or the proof that there is none, or neither.
type result struct {
	found  truth
	value  any
	size   int    // about the bytes of the value
	reason string // why it is unknown
}

var impossible = result{found: no}

func undecided(format string, args ...any) result {
	return result{found: unknown, reason: fmt.Sprintf(format, args...)}
}

var tooLarge = undecided("a witness would have more than %d bytes", maxWitnessSize)

func witness(value any, size int) result {
	if size > maxWitnessSize {
		return tooLarge
	}
	return result{found: yes, value: value, size: size}
}

// or keeps the better of r and another alternative, and reports whether that is a value.
func (r *result) or(other result) bool {
	if other.found > r.found {
		*r = other
	}
	return r.found == yes
}

// A goal asks for a value.
type goal struct {
	demands []literal
	// maybe has the writer's schemas that may turn out to apply as well, once a
	// union further out is settled. They demand nothing, but can declare members.
	maybe  []*node
	isRoot bool
}

func (g goal) with(demands ...literal) goal {
	g.demands = append(slices.Clip(g.demands), demands...)
	return g
}

type attempt struct {
	result
	isOpen, wasAssumed bool
}

// solve answers each goal once. Values are finite, so the smallest that meets a
// goal has no part that meets it too: while a goal is open, it counts as
// impossible. If that proves wrong, the failures found meanwhile are forgotten.
func (s *solver) solve(g goal) result {
	key := s.goalKey(g)
	if known := s.goals[key]; known != nil {
		known.wasAssumed = known.wasAssumed || known.isOpen
		return known.result
	}
	if s.depth == maxDepth {
		return undecided("a witness would be nested more than %d deep", maxDepth)
	}
	a, failedBefore := &attempt{result: impossible, isOpen: true}, len(s.failed)
	s.goals[key] = a
	s.depth++
	best := impossible
	for kind := kinds(1); kind&kindAny != 0; kind <<= 1 {
		if b := (&branch{solver: s, goal: g, kind: kind}); best.or(b.try(g.demands)) {
			break
		}
	}
	s.depth--
	a.result, a.isOpen = best, false
	if best.found != no && a.wasAssumed {
		for _, stale := range s.failed[failedBefore:] {
			delete(s.goals, stale)
		}
		s.failed = s.failed[:failedBefore]
	}
	if best.found != yes {
		s.failed = append(s.failed, key)
	}
	return best
}

func (s *solver) goalKey(g goal) string {
	s.spend(2 + len(g.demands) + len(g.maybe))
	ids := make([]int, 0, len(g.demands)+len(g.maybe)+1)
	for _, l := range g.demands {
		ids = append(ids, s.literalID(l))
	}
	for _, n := range g.maybe {
		ids = append(ids, -s.id(n))
	}
	if g.isRoot {
		ids = append(ids, 0)
	}
	slices.Sort(ids)
	var key []byte
	for _, id := range slices.Compact(ids) {
		key = binary.AppendVarint(key, int64(id))
	}
	return string(key)
}
