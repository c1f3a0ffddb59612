package subset

import (
	"encoding/json"
	"math/big"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// kinds is a set of kinds of JSON value. Their order is that in which a witness is sought.
type kinds uint8

const (
	kindString kinds = 1 << iota
	kindInteger
	kindFraction // a number that is not whole
	kindBool
	kindObject
	kindArray
	kindNull

	kindNumber = kindInteger | kindFraction
	kindAny    = kindNull<<1 - 1
)

var kindsByType = map[string]kinds{
	"string": kindString, "integer": kindInteger, "number": kindNumber, "boolean": kindBool,
	"object": kindObject, "array": kindArray, "null": kindNull,
}

func kindOf(value any) kinds {
	switch value := value.(type) {
	case string:
		return kindString
	case json.Number:
		if rawjson.ParseDecimal(string(value)).IsInteger() {
			return kindInteger
		}
		return kindFraction
	case bool:
		return kindBool
	case map[string]any:
		return kindObject
	case []any:
		return kindArray
	}
	return kindNull
}

// An op says what a node demands of a value.
type op uint8

const (
	opAll op = iota // every child holds; with none, this is true
	opAny           // some child holds; with none, this is false
	opOne           // exactly one child holds
	opNot

	// These two refuse a value that is not of the node's kinds.
	opType
	opEnum // of scalars only

	// The rest accept a value that is not of the node's kinds.
	opMinimum
	opMaximum
	opMultipleOf
	opMinSize // characters, items or members
	opMaxSize
	opPattern
	opUnique
	opItem     // the item at index count, if there is one, satisfies the child
	opItems    // every item from index count on does
	opRequired // the member name is there
	opProperty // the member name, if it is there, satisfies the child
	opMembers  // every member whose name satisfies the first child satisfies the second
	opOpaque   // a keyword that is not modelled. Its children are all that it depends on
)

// A node is a schema, or one keyword of it, as a formula. Nodes form a graph,
// with a cycle for each recursion.
type node struct {
	op       op
	kinds    kinds
	children []*node

	number    *big.Rat
	exclusive bool
	count     int
	name      string
	values    []any
	keys      map[string]bool // of values
	pattern   *pattern

	pointer, keyword string // where it comes from
	isWriter         bool   // it is of the schema that values are sent by
	isConditional    bool   // an opAny whose other children only say when the last one applies
	class            int    // nodes of one class accept the same values; zero until it is needed
}

func (n *node) isConnective() bool { return n.op <= opNot }
func (n *node) isTrue() bool       { return n.op == opAll && len(n.children) == 0 }
func (n *node) isFalse() bool      { return n.op == opAny && len(n.children) == 0 }

// last returns the schema that a node applies to an item or a member.
func (n *node) last() *node { return n.children[len(n.children)-1] }

func allOf(children ...*node) *node { return &node{op: opAll, children: children} }
func anyOf(children ...*node) *node { return &node{op: opAny, children: children} }
func not(child *node) *node         { return &node{op: opNot, children: []*node{child}} }
func typeIs(k kinds) *node          { return &node{op: opType, kinds: k} }
func required(name string) *node    { return &node{op: opRequired, kinds: kindObject, name: name} }

func property(name string, schema *node) *node {
	return &node{op: opProperty, kinds: kindObject, name: name, children: []*node{schema}}
}

func members(names, schema *node) *node {
	return &node{op: opMembers, kinds: kindObject, children: []*node{names, schema}}
}

func items(o op, index int, schema *node) *node {
	return &node{op: o, kinds: kindArray, count: index, children: []*node{schema}}
}

// enum accepts just the values. Arrays and objects are spelled out as schemas,
// so that the search needs no other way to tell them from their neighbours.
func enum[T any](values ...T) *node {
	scalars := &node{op: opEnum, keys: make(map[string]bool, len(values))}
	arms := []*node{scalars}
	for _, value := range values {
		switch value := any(value).(type) {
		case []any:
			arm := allOf(typeIs(kindArray), &node{op: opMinSize, kinds: kindArray, count: len(value)}, items(opItems, len(value), anyOf()))
			for i, item := range value {
				arm.children = append(arm.children, items(opItem, i, enum(item)))
			}
			arms = append(arms, arm)
		case map[string]any:
			names := jsonvalue.Names(value)
			arm := allOf(typeIs(kindObject), members(not(enum(names...)), anyOf()))
			for _, name := range names {
				arm.children = append(arm.children, required(name), property(name, enum(value[name])))
			}
			arms = append(arms, arm)
		default:
			scalars.values, scalars.kinds = append(scalars.values, value), scalars.kinds|kindOf(value)
			scalars.keys[jsonvalue.Key(value)] = true
		}
	}
	if len(arms) == 1 {
		return scalars
	}
	return anyOf(arms...)
}

// reachable returns the roots and all nodes below them, entering only those that pass.
func reachable(roots []*node, enter func(*node) bool) (found []*node) {
	seen := map[*node]bool{}
	add := func(nodes []*node) {
		for _, n := range nodes {
			if !seen[n] {
				seen[n], found = true, append(found, n)
			}
		}
	}
	add(roots)
	for i := 0; i < len(found); i++ {
		if enter(found[i]) {
			add(found[i].children)
		}
	}
	return found
}

func always(*node) bool { return true }

// A literal demands that a node accepts a value, or if negated that it refuses it.
type literal struct {
	*node
	negated bool
}

func literals(nodes []*node, negated bool) []literal {
	list := make([]literal, len(nodes))
	for i, n := range nodes {
		list[i] = literal{n, negated}
	}
	return list
}
