package model

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// armSchema returns what applies to a value of one arm: the arm, and whatever the
// union says beside its arms.
func (c *collector) armSchema(union *flatSchema, arm *load.Schema) *flatSchema {
	f := *union
	f.arms, f.ref, f.pos, f.doc = nil, "", arm.Pos, cmp.Or(arm.Description, c.flatten(arm).doc)
	if arm.Ref != "" {
		f.doc = cmp.Or(f.doc, c.document.Definitions[arm.Ref].Description)
	}
	f.members, f.inherited, f.stated = maps.Clone(f.members), maps.Clone(f.inherited), maps.Clone(f.stated)
	for name := range f.members {
		f.members[name] = slices.Clone(f.members[name])
	}
	f.items, f.others, f.closed = slices.Clone(f.items), slices.Clone(f.others), slices.Clone(f.closed)
	f.required, f.forbidden, f.rules = slices.Clone(f.required), slices.Clone(f.forbidden), slices.Clone(f.rules)
	c.addSchema(&f, arm, nil)
	slices.Sort(f.required)
	f.required = slices.Compact(f.required)
	return &f
}

// candidates declares the arms' structs. An arm that is a definition keeps its
// name. One that is written in place, or that takes members from the union, is
// named after the union and what sets it apart.
func (c *collector) candidates(union string, f *flatSchema, arms []*load.Schema) (list []candidate, rechecks []Recheck) {
	for _, arm := range arms {
		a := candidate{flatSchema: c.armSchema(f, arm)}
		a.required, a.forbidden = c.pathsOf(a.flatSchema)
		list = append(list, a)
	}
	tag := c.tagOf(list)
	for i, arm := range arms {
		if arm.Ref != "" && !f.constrainsMembers() && c.onlyTestsPresence(arm, true) {
			list[i] = c.candidateOf(arm)
			rechecks = append(rechecks, c.recheckOf(arm.Properties != nil, list[i]))
			continue
		}
		name, ok := c.facts.name(union + "|" + strconv.Itoa(i))
		if !ok {
			name = union + c.facts.namer.Words(c.armSuffix(list, i, tag, arm))
		}
		own := *list[i].flatSchema
		own.forbidden = nil // the union's choices check that
		if own.arms != nil {
			c.errorf(arm.Pos, "an arm of %s has both members and arms of its own; list its arms in %[1]s instead", union)
		}
		list[i].name = c.structForm(name, &own).name
		rechecks = append(rechecks, c.recheckOf(false, list[i]))
	}
	return list, rechecks
}

// armSuffix returns the words that set an arm apart: its tag's value, its
// definition, or a member that only it requires.
func (c *collector) armSuffix(arms []candidate, i int, tag string, arm *load.Schema) string {
	others := slices.Delete(slices.Clone(arms), i, i+1)
	if values := c.tagValues(arms[i], tag); tag != "" &&
		!slices.ContainsFunc(others, func(o candidate) bool { return slices.Equal(values, c.tagValues(o, tag)) }) {
		return values[0]
	}
	if arm.Ref != "" {
		return c.typeName(arm.Ref)
	}
	for _, member := range arms[i].flatSchema.required {
		if !slices.ContainsFunc(others, func(o candidate) bool { return slices.Contains(o.required, member) }) {
			return member
		}
	}
	return "Arm" + strconv.Itoa(i)
}
