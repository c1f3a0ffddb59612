package subset

import (
	"encoding/json"
	"iter"
	"math/big"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A truth is an answer that may be unknown. Of two, min is "and" and max is "or".
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// satisfies reports whether a value meets every literal.
func (s *solver) satisfies(value any, demands ...literal) truth {
	all := yes
	for _, l := range demands {
		t := s.accepts(l.node, value)
		if l.negated {
			t = -t
		}
		if all = min(all, t); all == no {
			break
		}
	}
	return all
}

// accepts is the meaning of a node. It is unknown only where an opaque one decides.
func (s *solver) accepts(n *node, value any) truth {
	s.spend(1)
	if n.isConnective() {
		return s.combine(n, value)
	}
	if n.kinds&kindOf(value) == 0 {
		return truthOf(n.op != opType && n.op != opEnum)
	}
	switch n.op {
	case opType:
		return yes
	case opEnum:
		return truthOf(n.keys[s.key(value)])
	case opMinimum, opMaximum, opMultipleOf:
		s.spend(4 + len(value.(json.Number))/4)
		number, _ := new(big.Rat).SetString(string(value.(json.Number)))
		return truthOf(numberFits(n, number))
	case opMinSize:
		return truthOf(s.sizeOf(value) >= n.count)
	case opMaxSize:
		return truthOf(s.sizeOf(value) <= n.count)
	case opPattern:
		return truthOf(s.match(n.pattern, value.(string)))
	case opUnique:
		keys := map[string]bool{}
		for _, item := range value.([]any) {
			keys[s.key(item)] = true
		}
		return truthOf(len(keys) == len(value.([]any)))
	case opRequired:
		_, present := value.(map[string]any)[n.name]
		return truthOf(present)
	case opOpaque:
		return unknown
	}
	all := yes
	for part := range s.parts(n, value) {
		if all = min(all, max(-part.applies, s.accepts(n.last(), part.value))); all == no {
			break
		}
	}
	return all
}

func (s *solver) combine(n *node, value any) truth {
	if n.op == opNot {
		return -s.accepts(n.children[0], value)
	}
	var accepted, unsure int
	for _, child := range n.children {
		switch t := s.accepts(child, value); {
		case t == unknown:
			unsure++
		case t == no && n.op == opAll, t == yes && n.op == opAny:
			return t
		case t == yes:
			accepted++
		}
	}
	switch {
	case n.op == opOne && accepted > 1:
		return no
	case unsure > 0:
		return unknown
	}
	return truthOf(n.op == opAll || accepted == 1)
}

func numberFits(n *node, number *big.Rat) bool {
	if n.op == opMultipleOf {
		return new(big.Rat).Quo(number, n.number).IsInt()
	}
	order := number.Cmp(n.number)
	return order == 0 && !n.exclusive || order != 0 && (order > 0) == (n.op == opMinimum)
}

func (s *solver) sizeOf(value any) int {
	switch value := value.(type) {
	case string:
		s.spend(len(value) / bytesPerStep)
		return utf8.RuneCountInString(value)
	case []any:
		return len(value)
	}
	return len(value.(map[string]any))
}

func (s *solver) key(value any) string {
	key := jsonvalue.Key(value)
	s.spend(len(key) / 16)
	return key
}

// A part is an item or a member of a value.
type part struct {
	index   int
	name    string
	value   any
	applies truth
}

// parts yields the items or members to which a node applies its last child.
func (s *solver) parts(n *node, value any) iter.Seq[part] {
	return func(yield func(part) bool) {
		array, _ := value.([]any)
		for i := n.count; i < len(array) && (n.op == opItems || i == n.count); i++ {
			if !yield(part{index: i, value: array[i], applies: yes}) {
				return
			}
		}
		object, _ := value.(map[string]any)
		if member, present := object[n.name]; present && n.op == opProperty {
			yield(part{name: n.name, value: member, applies: yes})
		} else if n.op == opMembers {
			for _, name := range jsonvalue.Names(object) {
				if applies := s.accepts(n.children[0], name); applies != no && !yield(part{name: name, value: object[name], applies: applies}) {
					return
				}
			}
		}
	}
}
