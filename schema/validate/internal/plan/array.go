package plan

import (
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/toolschema"
)

type arrayRules struct {
	prefix []*node
	rest   *node
	count  span

	contains *node
	matches  span // how many items must fit contains
	// unique is the subschema with "uniqueItems", for when two items have one hash.
	unique *jsonschema.Schema
}

func (c *compiler) arrayRules(s *jsonschema.Schema) *arrayRules {
	r := arrayRules{count: newSpan(s.MinItems, s.MaxItems), contains: c.node(s.Contains), matches: newSpan(s.MinContains, s.MaxContains)}
	prefix, rest := toolschema.Items(s)
	r.prefix, r.rest = c.list(prefix), c.subschema(rest)
	if r.contains != nil && s.MinContains == nil {
		r.matches.least = 1
	}
	if s.UniqueItems {
		r.unique = s
	}
	if r.prefix == nil && r.rest == anything && r.count == anyCount && r.contains == nil && r.unique == nil {
		return anything.array
	}
	return new(r)
}

func (r *arrayRules) item(index int) *node {
	if index < len(r.prefix) {
		return r.prefix[index]
	}
	return r.rest
}

func (c *Checker) checkArray(r *arrayRules, start, depth int) (end int) {
	if depth >= c.maxDepth {
		return failed
	}
	count, matches, base := 0, 0, len(c.hashes)
	repeats := false
	i, more := c.open(start, ']')
	for ; more; count++ {
		if end = c.check(r.item(count), i, depth+1); end == failed {
			return failed
		}
		if r.contains != nil && c.try(r.contains, i, depth+1) != failed {
			matches++
		}
		if r.unique != nil && !repeats {
			hash, _ := c.hash(i)
			c.hashes = append(c.hashes, hash)
			// Looking now and then keeps a long run of one short item from filling memory.
			repeats = count >= 1<<16 && count&(count-1) == 0 && hasRepeats(c.hashes[base:])
		}
		i, more = c.next(end)
	}
	if c.at(i) != ']' || !r.count.has(count) || r.contains != nil && !r.matches.has(matches) {
		return failed
	}
	if r.unique != nil && c.popRepeats(base) && !c.reference.Accepts(r.unique, c.data[start:i+1]) {
		return failed
	}
	return i + 1
}
