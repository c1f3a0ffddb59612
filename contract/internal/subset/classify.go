package subset

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// classify gives one class to the nodes that have the same structure, whichever
// schema they are in. The search can then pass over all that did not change.
//
// It starts from classes that ignore children, and splits them until the
// children of each class agree, which also works for cycles.
func (s *solver) classify(roots ...*node) {
	all := reachable(roots, always)
	classes := map[string]int{}
	classOf := func(signature []byte) int {
		if classes[string(signature)] == 0 {
			classes[string(signature)] = len(classes) + 1
		}
		return classes[string(signature)]
	}
	var signature []byte
	for _, n := range all {
		s.spend(1 + len(n.keys))
		signature = n.appendSignature(signature[:0])
		n.class = classOf(signature)
	}
	next := make([]int, len(all))
	var children []int
	for count := 0; count != len(classes); {
		count = len(classes)
		clear(classes)
		for i, n := range all {
			s.spend(1 + len(n.children)/8)
			children = children[:0]
			for _, child := range n.children {
				children = append(children, child.class)
			}
			if n.isConnective() && !n.isConditional {
				slices.Sort(children)
			}
			signature = binary.AppendUvarint(signature[:0], uint64(n.class))
			for _, class := range children {
				signature = binary.AppendUvarint(signature, uint64(class))
			}
			next[i] = classOf(signature)
		}
		for i, n := range all {
			n.class = next[i]
		}
	}
	s.lastClass = max(s.lastClass, len(classes))
}

// appendSignature describes all that matters of a node but its children.
func (n *node) appendSignature(text []byte) []byte {
	text = binary.AppendVarint(append(text, byte(n.op), byte(n.kinds)), int64(n.count))
	switch {
	case n.isConditional:
		return append(text, n.keyword...)
	case n.number != nil:
		return append(strconv.AppendBool(text, n.exclusive), n.number.String()...)
	case n.op == opEnum:
		for _, key := range jsonvalue.Names(n.keys) {
			text = append(append(text, key...), ',')
		}
	}
	return append(text, n.name...)
}

func (s *solver) newClass() int {
	s.lastClass++
	return s.lastClass
}

// id identifies a node by its class and its side. One that the search has made
// up gets a class of its own. The lowest bit is left for a negation.
func (s *solver) id(n *node) int {
	if n.class == 0 {
		n.class = s.newClass()
	}
	if n.isWriter {
		return n.class<<2 | writerBit
	}
	return n.class << 2
}

const (
	negatedBit = 1
	writerBit  = 2
)

func (s *solver) literalID(l literal) int {
	if l.negated {
		return s.id(l.node) | negatedBit
	}
	return s.id(l.node)
}
