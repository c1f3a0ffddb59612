package plan

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// maxChain bounds the subschemas that apply one another to a single value, and
// with it the stack that each level of a value takes.
const maxChain = 64

// Compile returns the plan for a schema. It ignores "format".
func Compile(root *jsonschema.Schema) *Plan {
	c := compiler{nodes: map[*jsonschema.Schema]*node{}, chains: map[*node]int{}}
	p := &Plan{root: c.node(root)}
	for _, n := range c.nodes {
		// A dynamic reference depends on the way to it, and so does the verdict on a cycle.
		if c.dynamic || c.simplify(n) > maxChain {
			return &Plan{root: &node{kinds: kindAny, logic: &logic{delegated: true}, source: root, indivisible: true}, delegates: true}
		}
		p.delegates = p.delegates || n.logic != nil && n.logic.delegated
	}
	for _, u := range c.unions {
		u.chooseTag()
	}
	return p
}

type compiler struct {
	nodes   map[*jsonschema.Schema]*node
	chains  map[*node]int
	unions  []*union
	dynamic bool
}

func (c *compiler) node(s *jsonschema.Schema) *node {
	switch {
	case s == nil:
		return nil
	case s.Bool != nil:
		return c.subschema(*s.Bool)
	case c.nodes[s] != nil:
		return c.nodes[s]
	}
	n := &node{kinds: kindAny, source: s}
	c.nodes[s] = n
	if s.DraftVersion < 2019 && s.Ref != nil { // these drafts ignore all that is beside "$ref"
		n.logic = &logic{all: []*node{c.node(s.Ref)}}
		return n
	}
	c.dynamic = c.dynamic || s.DynamicRef != nil || s.RecursiveRef != nil
	n.text, n.number, n.object, n.array = newTextRules(s), newNumberRules(s), c.objectRules(s), c.arrayRules(s)
	if s.Types != nil {
		n.kinds = 0
		for _, name := range s.Types.ToStrings() {
			n.kinds |= kindsByType[name]
		}
	}
	l := c.logic(s)
	if values, limited := constants(s); limited {
		l.containers = n.limitTo(values)
	}
	n.indivisible = l.delegated || l.containers != nil || len(s.Dependencies)+len(s.DependentRequired)+len(s.DependentSchemas) > 0 ||
		s.UniqueItems || s.Contains != nil || s.AdditionalItems == false
	if !l.isEmpty() {
		if n.text != nil || n.number != nil || n.object != anything.object || n.array != anything.array {
			l.all = slices.Insert(l.all, 0, new(*n))
		}
		n.logic = &l
	}
	return n
}

// subschema reads a keyword that holds a schema or a boolean, and may be absent.
func (c *compiler) subschema(keyword any) *node {
	if s, _ := keyword.(*jsonschema.Schema); s != nil {
		return c.node(s)
	}
	if keyword == false {
		return nothing
	}
	return anything
}

func (c *compiler) list(schemas []*jsonschema.Schema) (nodes []*node) {
	for _, s := range schemas {
		nodes = append(nodes, c.node(s))
	}
	return nodes
}

func (c *compiler) union(arms []*jsonschema.Schema) *union {
	if len(arms) == 0 {
		return nil
	}
	u := &union{arms: c.list(arms)}
	c.unions = append(c.unions, u)
	return u
}

func (c *compiler) logic(s *jsonschema.Schema) logic {
	l := logic{all: c.list(s.AllOf), anyOf: c.union(s.AnyOf), oneOf: c.union(s.OneOf), not: c.node(s.Not)}
	if s.Ref != nil {
		l.all = append(l.all, c.node(s.Ref))
	}
	if s.If != nil {
		l.conditions = append(l.conditions, condition{c.node(s.If), c.node(s.Then), c.node(s.Else)})
	}
	for name, dependency := range s.Dependencies {
		if names, isList := dependency.([]string); isList {
			l.whenPresent(name, objectWith(names))
		} else {
			l.whenPresent(name, c.subschema(dependency))
		}
	}
	for name, names := range s.DependentRequired {
		l.whenPresent(name, objectWith(names))
	}
	for name, dependency := range s.DependentSchemas {
		l.whenPresent(name, c.node(dependency))
	}
	// Even a delegated subschema is compiled, to find the dynamic references in it.
	properties, items := c.node(s.UnevaluatedProperties), c.node(s.UnevaluatedItems)
	l.delegated = properties != nil || items != nil
	return l
}

func (l *logic) whenPresent(name string, then *node) {
	l.conditions = append(l.conditions, condition{test: objectWith([]string{name}), then: then})
}

func objectWith(names []string) *node {
	return &node{kinds: kindObject, object: new(compiler).objectRules(&jsonschema.Schema{Required: names})}
}

func (l *logic) isEmpty() bool { return l.all == nil && l.isOnlyAll() }

func (l *logic) isOnlyAll() bool {
	return !l.delegated && l.anyOf == nil && l.oneOf == nil && l.not == nil && l.conditions == nil && l.containers == nil
}

// simplify replaces each node that only refers to another by that one, from n on.
// It returns the longest chain of nodes that n applies to its own value.
func (c *compiler) simplify(n *node) (chain int) {
	if known, seen := c.chains[n]; seen || n == nil || n.logic == nil {
		return known
	}
	c.chains[n] = maxChain // what a cycle finds
	l := n.logic
	parts := append(slices.Clip(l.all), l.not)
	for _, u := range []*union{l.anyOf, l.oneOf} {
		if u != nil {
			parts = append(parts, u.arms...)
		}
	}
	for _, cond := range l.conditions {
		parts = append(parts, cond.test, cond.then, cond.otherwise)
	}
	for _, part := range parts {
		chain = max(chain, 1+c.simplify(part))
	}
	if n.kinds == kindAny && len(l.all) == 1 && l.isOnlyAll() {
		*n = *l.all[0]
	}
	c.chains[n] = chain
	return chain
}

// chooseTag picks the member that the most arms hold to constant strings.
func (u *union) chooseTag() {
	const most = 16 // of each arm's parts and members, so that wide ones cost little
	tags := map[string][]*node{}
	arms := map[string]int{}
	for i, arm := range u.arms {
		parts := []*node{arm}
		if arm.logic != nil {
			parts = arm.logic.all[:min(len(arm.logic.all), most)]
		}
		for _, part := range parts {
			if part.logic != nil || part.object == nil {
				continue
			}
			for _, m := range part.object.members[:min(len(part.object.members), most)] {
				if m.value == nil || m.value.text == nil || m.value.text.values == nil || tags[m.name] == nil && len(tags) == most {
					continue
				}
				if tags[m.name] == nil {
					tags[m.name] = make([]*node, len(u.arms))
				}
				tags[m.name][i] = m.value
				arms[m.name]++
			}
		}
	}
	for _, name := range jsonvalue.Names(tags) {
		if arms[name] > 1 && (u.tags == nil || arms[name] > arms[u.tag]) {
			u.tag, u.tags = name, tags[name]
		}
	}
}

func newSpan(least, most *int) span {
	s := anyCount
	if least != nil {
		s.least = *least
	}
	if most != nil {
		s.most = *most
	}
	return s
}
