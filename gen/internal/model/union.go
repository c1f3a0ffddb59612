package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A candidate is an arm, with what tells it from the others. A path is a
// member's name, or two names with pathSeparator between.
type candidate struct {
	name                string
	flatSchema          *flatSchema
	required, forbidden []string // paths
	added               []string // the required paths that its struct does not check
}

const pathSeparator = "\x00"

func (c *collector) objectUnionForm(name string, f *flatSchema, arms []*load.Schema) *form {
	return c.declare(name, Union, f, func() *typeVersion {
		v := new(typeVersion)
		candidates, rechecks := c.candidates(name, f, arms)
		for i, a := range candidates {
			if slices.ContainsFunc(candidates[:i], a.is) {
				c.errorf(arms[i].Pos, `two arms of %s are called %s; name this one in types.names, as "%[1]s|%[3]d"`, name, a.name, i)
				return v
			}
			v.arms = append(v.arms, Arm{Type: a.name, Recheck: rechecks[i]})
		}
		slices.SortFunc(candidates, func(a, b candidate) int { return strings.Compare(a.name, b.name) })
		slices.SortFunc(v.arms, func(a, b Arm) int { return strings.Compare(a.Type, b.Type) })
		v.tag, v.choices = c.choose(name, f.pos, candidates)
		return v
	})
}

// soleArm reads a plain object that later revisions have made a union.
func (c *collector) soleArm(union string, f *flatSchema) *form {
	arm := c.facts.union(union).Sole
	if f.ref != "" && c.typeName(f.ref) != union {
		arm = c.typeName(f.ref)
	}
	if arm == "" {
		c.errorf(f.pos, "this object is the union %s in a later revision; name its arm in types.unions.%[1]s.sole", union)
		return &form{kind: Raw}
	}
	c.structForm(arm, f)
	return c.declare(union, Union, f, func() *typeVersion {
		return &typeVersion{arms: []Arm{{Type: arm}}, choices: []Choice{{Arm: arm}}}
	})
}

func (c *collector) candidateOf(arm *load.Schema) candidate {
	a := candidate{name: c.definition(arm.Ref).name, flatSchema: c.flatten(arm)}
	if d, t := c.unmerged[a.name], c.model.Type(a.name); (d == nil || d.kind != Struct) && (t == nil || t.Kind != Struct) {
		c.errorf(arm.Pos, "the arm %s is not a struct", arm.Ref)
	}
	a.required, a.forbidden = c.pathsOf(a.flatSchema)
	own, _ := c.pathsOf(c.flatten(c.document.Definitions[arm.Ref]))
	a.added = without(a.required, own)
	return a
}

// onlyTestsPresence reports whether, beside its $ref, an arm says only which members are present or absent.
func (c *collector) onlyTestsPresence(s *load.Schema, top bool) bool {
	for _, member := range s.Properties {
		if !top || !c.onlyTestsPresence(member, false) {
			return false
		}
	}
	return isBare(s, func(s *load.Schema) {
		s.Required, s.Not, s.Properties = nil, nil, nil
		if top {
			s.Ref = ""
		}
	})
}

func (c *collector) pathsOf(f *flatSchema) (required, forbidden []string) {
	required, forbidden = slices.Clone(f.required), slices.Clone(f.forbidden)
	for _, name := range f.required {
		inner := c.flatten(f.members[name]...)
		if inner.kinds != KindObject {
			continue
		}
		for _, member := range inner.required {
			required = append(required, name+pathSeparator+member)
		}
		for _, member := range inner.forbidden {
			forbidden = append(forbidden, name+pathSeparator+member)
		}
	}
	slices.Sort(forbidden)
	return required, forbidden
}

func (c *collector) recheckOf(looksInside bool, a candidate) Recheck {
	switch {
	case len(a.added) > 0 || looksInside ||
		slices.ContainsFunc(a.forbidden, func(name string) bool { return a.flatSchema.members[name] != nil }):
		return RecheckAlways
	case len(a.forbidden) > 0:
		return RecheckIfExtra
	}
	return RecheckNever
}

// choose works out how to pick an arm without trying any: by a tag, and among
// arms that share its value, by which members are present.
func (c *collector) choose(union string, pos load.Pos, arms []candidate) (tag string, choices []Choice) {
	groups := map[string][]candidate{"": arms}
	if tag = c.tagOf(arms); tag != "" {
		clear(groups)
		for _, a := range arms {
			key := strings.Join(c.tagValues(a, tag), pathSeparator)
			groups[key] = append(groups[key], a)
		}
	}
	for _, key := range jsonvalue.Names(groups) {
		group, ok := byPresence(groups[key])
		if !ok {
			c.errorf(pos, `the arms %s of %s cannot be told apart; give them a constant string member, or have one require a member that the others rule out with "not" or "additionalProperties": false`,
				namesOf(groups[key]), union)
		}
		for _, choice := range group {
			if tag != "" {
				choice.Tagged, choice.Values = true, c.tagValues(groups[key][0], tag)
				choice.Absent = slices.ContainsFunc(groups[key], func(a candidate) bool {
					return a.name == choice.Arm && !slices.Contains(a.required, tag)
				})
			}
			choices = append(choices, choice)
		}
	}
	return tag, choices
}

func (c *collector) tagValues(a candidate, tag string) []string {
	return c.flatten(a.flatSchema.members[tag]...).texts()
}

// tagOf returns the member whose values split the arms into the most groups.
// Only an arm that is alone in its group may leave it out.
func (c *collector) tagOf(arms []candidate) (best string) {
	most := 1
	for _, tag := range jsonvalue.Names(arms[0].flatSchema.members) {
		groupOf, sizes := map[string]string{}, map[string]int{}
		var optional []string
		ok := true
		for _, a := range arms {
			values := c.tagValues(a, tag)
			key := strings.Join(values, pathSeparator)
			ok = ok && values != nil
			for _, value := range values {
				earlier, seen := groupOf[value]
				ok = ok && (!seen || earlier == key)
				groupOf[value] = key
			}
			sizes[key]++
			if !slices.Contains(a.required, tag) {
				optional = append(optional, key)
			}
		}
		if ok && (optional == nil || len(optional) == 1 && sizes[optional[0]] == 1) && len(sizes) > most {
			best, most = tag, len(sizes)
		}
	}
	return best
}

// byPresence orders arms so that each is chosen by members that it requires
// and that every later one rules out.
func byPresence(arms []candidate) (choices []Choice, ok bool) {
	var earlier [][]string
	for rest := slices.Clone(arms); len(rest) > 0; {
		var has []string
		i := slices.IndexFunc(rest, func(a candidate) bool {
			has, ok = a.decidingPaths(rest)
			return ok
		})
		if i < 0 || !rest[i].isExcludedBy(earlier) {
			return nil, false
		}
		if len(rest) == 1 && len(arms) > 1 {
			// Asking for the last arm's own member makes for a better message
			// about a value that has none.
			own := without(rest[0].required, arms[(slices.IndexFunc(arms, rest[0].is)+1)%len(arms)].required)
			has = append(has, without(own[:min(len(own), 1)], has)...)
		}
		choice := Choice{Arm: rest[i].name}
		for _, path := range has {
			choice.Has = append(choice.Has, strings.Split(path, pathSeparator))
		}
		choices, earlier = append(choices, choice), append(earlier, has)
		rest = slices.Delete(rest, i, i+1)
	}
	return choices, true
}

func (a candidate) is(other candidate) bool { return a.name == other.name }

func (a candidate) decidingPaths(arms []candidate) (paths []string, ok bool) {
	set := map[string]bool{}
	for _, path := range a.added {
		set[path] = true
	}
	for _, other := range arms {
		if other.is(a) {
			continue
		}
		i := slices.IndexFunc(other.forbidden, func(path string) bool { return slices.Contains(a.required, path) })
		unlisted := without(a.flatSchema.required, jsonvalue.Names(other.flatSchema.members))
		switch {
		case i >= 0:
			set[other.forbidden[i]] = true
		case other.flatSchema.closed != nil && len(unlisted) > 0:
			set[unlisted[0]] = true
		default:
			return nil, false
		}
	}
	return slices.Sorted(maps.Keys(set)), true
}

// isExcludedBy reports whether a value with a member that a rules out would
// have gone to an earlier choice, so that nothing need check for it.
func (a candidate) isExcludedBy(earlier [][]string) bool {
	return !slices.ContainsFunc(a.forbidden, func(path string) bool {
		present := append(slices.Clone(a.required), path)
		return !slices.ContainsFunc(earlier, func(has []string) bool { return len(without(has, present)) == 0 })
	})
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

func namesOf(arms []candidate) string {
	var names []string
	for _, a := range arms {
		names = append(names, a.name)
	}
	return strings.Join(names, ", ")
}
