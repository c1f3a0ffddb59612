package plan

import (
	"hash/maphash"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

type objectRules struct {
	members    []member // the required ones first
	required   int
	byName     map[string]int // nil if members is short enough to search
	additional *node
	count      span

	patterns []patternMember
	names    *node // "propertyNames"
}

type member struct {
	name  string
	value *node // nil if the member is only required
}

type patternMember struct {
	pattern jsonschema.Regexp
	value   *node
}

func (c *compiler) objectRules(s *jsonschema.Schema) *objectRules {
	r := objectRules{
		additional: c.subschema(s.AdditionalProperties),
		count:      newSpan(s.MinProperties, s.MaxProperties),
		names:      c.node(s.PropertyNames),
	}
	if len(s.Required)+len(s.Properties)+len(s.PatternProperties) == 0 && r.additional == anything && r.count == anyCount && r.names == nil {
		return anything.object
	}
	r.byName = map[string]int{}
	add := func(names []string) {
		for _, name := range names {
			if _, added := r.byName[name]; !added {
				r.byName[name] = len(r.members)
				r.members = append(r.members, member{name, c.node(s.Properties[name])})
			}
		}
	}
	add(s.Required)
	r.required = len(r.members)
	add(jsonvalue.Names(s.Properties))
	if len(r.members) <= 12 {
		r.byName = nil
	}
	for pattern, value := range s.PatternProperties {
		r.patterns = append(r.patterns, patternMember{pattern, c.node(value)})
	}
	return new(r)
}

// find returns the index of a member, or -1, and its node if it is declared.
func (r *objectRules) find(name []byte) (index int, declared *node) {
	if r.byName != nil {
		if index, known := r.byName[string(name)]; known {
			return index, r.members[index].value
		}
		return -1, nil
	}
	for index := range r.members {
		m := &r.members[index]
		if len(m.name) == len(name) && (len(name) == 0 || m.name[0] == name[0] && m.name == string(name)) {
			return index, m.value
		}
	}
	return -1, nil
}

func (c *Checker) checkObject(r *objectRules, i, depth int) (end int) {
	if depth >= c.maxDepth {
		return failed
	}
	var seen uint64 // the first 64 of r.members; other names are hashed
	count, required, base := 0, 0, len(c.hashes)
	i, more := c.open(i, '}')
	for ; more; count++ {
		name, value := c.name(i)
		if value == failed {
			return failed
		}
		index, declared := r.find(name)
		switch {
		case uint(index) >= 64:
			c.hashes = append(c.hashes, maphash.Bytes(seed, name))
		case seen&(1<<index) != 0:
			return failed
		default:
			seen |= 1 << index
		}
		if uint(index) < uint(r.required) {
			required++
		}
		switch {
		case r.patterns != nil || r.names != nil:
			end = c.checkByName(r, declared, i, value, depth+1)
		case declared != nil:
			end = c.check(declared, value, depth+1)
		default:
			end = c.check(r.additional, value, depth+1)
		}
		if end == failed {
			return failed
		}
		i, more = c.next(end)
	}
	if c.at(i) != '}' || required < r.required || !r.count.has(count) || len(c.hashes) > base && c.popRepeats(base) {
		return failed
	}
	return i + 1
}

// checkByName checks a member of an object that has rules on names.
func (c *Checker) checkByName(r *objectRules, declared *node, name, value, depth int) (end int) {
	if r.names != nil && c.check(r.names, name, depth) == failed {
		return failed
	}
	return c.applyToMember(r, declared, name, func(n *node) int { return c.check(n, value, depth) })
}

// applyToMember calls apply with each node for the member at an offset, until one fails.
func (c *Checker) applyToMember(r *objectRules, declared *node, name int, apply func(*node) (end int)) (end int) {
	end = failed
	if declared != nil {
		if end = apply(declared); end == failed {
			return failed
		}
	}
	for _, p := range r.patterns {
		c.spend(1)
		if text, _ := c.text(name); c.reference.Matches(p.pattern, text) {
			if end = apply(p.value); end == failed {
				return failed
			}
		}
	}
	if end == failed { // none has applied
		return apply(r.additional)
	}
	return end
}

// The seed is secret, so no sender can make two hashes alike. If chance does, a
// valid object only goes to the reference.
var seed = maphash.MakeSeed()

// popRepeats removes the hashes from base on, and reports whether two were equal.
func (c *Checker) popRepeats(base int) bool {
	hashes := c.hashes[base:]
	c.hashes = c.hashes[:base]
	slices.Sort(hashes)
	return len(slices.Compact(hashes)) < len(hashes)
}
