// Package plan checks JSON text against a compiled schema directly: it builds no
// tree, and allocates nothing for a valid value.
//
// jsonschema/v6, called the reference here, stays the authority. It compiles the
// schema first, takes each subschema with a keyword that a plan lacks, and words
// what is wrong with a value that a plan does not accept.
package plan

import (
	"math"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A Plan is a schema laid out for a [Checker]. It never changes, so checkers may share it.
type Plan struct {
	root      *node
	delegates bool
}

// Delegates reports whether the plan leaves some subschema to the reference.
func (p *Plan) Delegates() bool { return p.delegates }

// A node is one subschema. It has either logic, or rules for each kind of value.
type node struct {
	kinds  kindSet
	logic  *logic
	text   *textRules   // nil for any string
	number *numberRules // nil for any number
	object *objectRules
	array  *arrayRules

	source *jsonschema.Schema
	// indivisible says that only the whole of an array or object shows its faults.
	indivisible bool
}

// logic applies other nodes to the same value.
type logic struct {
	delegated    bool // the reference decides
	all          []*node
	anyOf, oneOf *union
	not          *node
	conditions   []condition
	containers   []any // if not nil, an array or object must equal one of these
}

type condition struct{ test, then, otherwise *node } // a branch may be nil

// A union is the arms of "anyOf" or "oneOf". If several hold one member to
// constants, that member is read first. Otherwise a recursive union whose tags
// come last would take exponential time.
type union struct {
	arms []*node
	tag  string
	tags []*node // each arm's node for that member, or nil; empty if there is no tag
}

// A span is the least and the most that a count may be.
type span struct{ least, most int }

var anyCount = span{0, math.MaxInt}

func (s span) has(n int) bool { return s.least <= n && n <= s.most }

// A kindSet holds kinds of JSON value, as their first byte tells them apart.
type kindSet uint8

const (
	kindNull kindSet = 1 << iota
	kindTrue
	kindFalse
	kindNumber
	kindString
	kindArray
	kindObject

	kindContainer = kindArray | kindObject
	kindAny       = kindObject<<1 - 1
)

var kindByFirstByte = [256]kindSet{
	'n': kindNull, 't': kindTrue, 'f': kindFalse, '"': kindString, '[': kindArray, '{': kindObject,
	'-': kindNumber, '0': kindNumber, '1': kindNumber, '2': kindNumber, '3': kindNumber, '4': kindNumber,
	'5': kindNumber, '6': kindNumber, '7': kindNumber, '8': kindNumber, '9': kindNumber,
}

var kindsByType = map[string]kindSet{
	"null": kindNull, "boolean": kindTrue | kindFalse, "integer": kindNumber, "number": kindNumber,
	"string": kindString, "array": kindArray, "object": kindObject,
}

// anything and nothing are the schemas true and false.
var (
	anything = func() *node {
		n := &node{kinds: kindAny, source: &jsonschema.Schema{Bool: new(true)}}
		n.object, n.array = &objectRules{count: anyCount, additional: n}, &arrayRules{count: anyCount, rest: n}
		return n
	}()
	nothing = &node{source: &jsonschema.Schema{Bool: new(false)}}
)
