package plan

import (
	"hash/maphash"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
)

type objectRules struct {
	members    []member // the required ones first
	required   int
	byName     map[string]int
	spelled    literals // the first members, with their colons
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
				r.spelled.add(name, ":")
			}
		}
	}
	add(s.Required)
	r.required = len(r.members)
	add(jsonvalue.Names(s.Properties))
	for pattern, value := range s.PatternProperties {
		r.patterns = append(r.patterns, patternMember{pattern, c.node(value)})
	}
	return new(r)
}

// member reads the name at i. It returns its index in r.members, or -1, and where its value starts.
func (c *Checker) member(r *objectRules, i int) (name []byte, index, value int) {
	name, value = c.name(i)
	if index, known := r.byName[string(name)]; known {
		return name, index, value
	}
	return name, -1, value
}

// declared returns the node that "properties" gives the member at an index, or nil.
func (r *objectRules) declared(index int) *node {
	if uint(index) < uint(len(r.members)) {
		return r.members[index].value
	}
	return nil
}

func (c *Checker) checkObject(r *objectRules, i, depth int) (end int) {
	if depth >= c.maxDepth {
		return failed
	}
	var seen uint64 // the first 64 of r.members; other names are hashed
	count, required, index, base := 0, 0, -1, len(c.hashes)
	i, more := c.open(i, '}')
	for ; more; count++ {
		var name []byte
		var value int
		if index, value = c.match(r.spelled, index+1, i); index >= 0 {
			value = c.space(value)
		} else if name, index, value = c.member(r, i); value == failed {
			return failed
		}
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
		switch declared := r.declared(index); {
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
		if scan.Has(c.data, end, `,"`) {
			i = end + 1
		} else {
			i, more = c.next(end)
		}
	}
	if c.at(i) != '}' || required < r.required || !r.count.has(count) {
		return failed
	}
	if len(c.hashes) > base && c.popRepeats(base) {
		c.hasRepeat = true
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
	return hasRepeats(hashes)
}

func hasRepeats(hashes []uint64) bool {
	slices.Sort(hashes)
	for i := 1; i < len(hashes); i++ {
		if hashes[i] == hashes[i-1] {
			return true
		}
	}
	return false
}
