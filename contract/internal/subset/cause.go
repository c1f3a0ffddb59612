package subset

import (
	"slices"
	"strconv"
)

// A cause is the keyword of the reader's schema for which it refuses a value.
type cause struct {
	*node
	path []string // to the part of the value that is at fault
	// relax changes the reader so that the next witness has another cause.
	relax func()
}

// findCause explains why n refuses the value at path.
func (s *solver) findCause(n *node, value any, path []string) cause {
	c := cause{n, path, func() { *n = node{op: opAll} }}
	switch {
	case n.op == opAll && n.keyword != "pattern":
		if i := slices.IndexFunc(n.children, func(child *node) bool { return s.accepts(child, value) == no }); i >= 0 {
			return s.findCause(n.children[i], value, path)
		}
	case n.isConditional:
		return s.findCause(n.last(), value, path)
	case n.keyword == "anyOf" || n.keyword == "oneOf":
		return s.findCauseInUnion(c, value)
	case n.op == opRequired:
		c.path = append(slices.Clip(path), n.name)
	case n.op == opItem || n.op == opItems || n.op == opProperty || n.op == opMembers:
		for part := range s.parts(n, value) {
			if s.accepts(n.last(), part.value) == no {
				return s.findCauseInPart(c, part)
			}
		}
	}
	return c
}

func (s *solver) findCauseInPart(c cause, p part) cause {
	n, step := c.node, p.name
	if n.kinds == kindArray {
		step = strconv.Itoa(p.index)
	}
	c.path = append(slices.Clip(c.path), step)
	if n.op != opMembers || !n.last().isFalse() {
		return s.findCause(n.last(), p.value, c.path)
	}
	if s.writerNames[p.name] && n.keyword != "propertyNames" {
		// Each declared member that a closed object has lost is a change of its own.
		c.relax = func() { n.children[0] = allOf(n.children[0], not(enum(p.name))) }
	}
	return c
}

// findCauseInUnion blames the arm that the value is meant for, if its type and tags single one out.
func (s *solver) findCauseInUnion(c cause, value any) cause {
	union := c.node
	newArm := allOf(typeIs(kindOf(value)))
	var meant []*node
	for _, arm := range union.children {
		isMeant := true
		for _, n := range s.conjunctsOf(arm) {
			object, _ := value.(map[string]any)
			if tag, present := object[n.name]; n.op == opProperty && present && s.isTag(n.last()) && s.accepts(n, value) == no {
				isMeant, newArm.children = false, append(newArm.children, required(n.name), property(n.name, enum(tag)))
			} else if n.op == opType && s.accepts(n, value) == no {
				isMeant = false
			}
		}
		if isMeant {
			meant = append(meant, arm)
		}
	}
	switch {
	case len(meant) == 1 && s.accepts(meant[0], value) == no:
		return s.findCause(meant[0], value, c.path)
	case len(meant) == 0 && union.count < maxNewArms:
		// A lost arm must not hide the changes within the others.
		c.relax = func() { union.children, union.count = append(union.children, newArm), union.count+1 }
	}
	return c
}

const maxNewArms = 8

func (s *solver) conjunctsOf(n *node) []*node {
	found := reachable([]*node{n}, func(n *node) bool { return n.op == opAll })
	s.spend(len(found))
	return found
}

func (s *solver) isTag(schema *node) bool {
	return slices.ContainsFunc(s.conjunctsOf(schema), func(n *node) bool { return n.op == opEnum && len(n.values) == 1 })
}
