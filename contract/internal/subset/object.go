package subset

import (
	"iter"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// An objectSearch finds an object for a branch's atoms, with only members that
// the writer may send.
type objectSearch struct {
	*branch
	least, most int
	named       map[string]*member // every name that an atom mentions, or that has been chosen
	groups      []literal          // the atoms that apply to members by a rule for their names
	maybeGroups []*node
	// isFreeForm lets the writer send names that neither schema mentions.
	isFreeForm bool
	// isMapOfAny lets it send any name: it declares none, and says that it has others.
	isMapOfAny bool
}

type member struct {
	goal
	isDeclared, isPresent, isAbsent bool
}

func (b *branch) solveObject() result {
	o := &objectSearch{branch: b, named: map[string]*member{}}
	o.least, o.most = b.sizeRange()
	o.isFreeForm = !b.goal.isRoot && !slices.ContainsFunc(b.atoms, func(l literal) bool {
		return l.isWriter && !l.negated && (l.op == opProperty || l.keyword == "patternProperties")
	})
	var toBreak []*node
	for _, l := range b.atoms {
		switch l.op {
		case opRequired:
			m := o.mention(l.node)
			m.isPresent, m.isAbsent = m.isPresent || !l.negated, m.isAbsent || l.negated
		case opProperty:
			m := o.mention(l.node)
			m.goal, m.isPresent = m.with(literal{l.last(), l.negated}), m.isPresent || l.negated
		case opMembers:
			o.groups = append(o.groups, l)
			if l.negated {
				toBreak = append(toBreak, l.node)
			}
		}
	}
	for _, n := range b.maybeAtoms() {
		switch n.op {
		case opRequired:
			o.mention(n)
		case opProperty:
			m := o.mention(n)
			m.maybe = append(m.maybe, n.last())
		case opMembers:
			o.maybeGroups = append(o.maybeGroups, n)
		}
	}
	allowsOthers := slices.ContainsFunc(o.allGroups(), allowsAnyOther)
	o.isMapOfAny = o.isFreeForm && allowsOthers
	o.isFreeForm = o.isFreeForm || allowsOthers
	for _, name := range o.presentNames() {
		if o.solveMember(name).found == no {
			return impossible
		}
	}
	return o.breakEach(toBreak)
}

func (o *objectSearch) mention(n *node) *member {
	if o.named[n.name] == nil {
		o.named[n.name] = new(member)
	}
	m := o.named[n.name]
	m.isDeclared = m.isDeclared || n.isWriter
	return m
}

func (o *objectSearch) presentNames() (names []string) {
	for name, m := range o.named {
		if m.isPresent {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (o *objectSearch) allGroups() []*node {
	all := slices.Clone(o.maybeGroups)
	for _, l := range o.groups {
		all = append(all, l.node)
	}
	return all
}

// allowsAnyOther reports a writer's "additionalProperties": true, in any spelling.
func allowsAnyOther(group *node) bool {
	return group.isWriter && group.keyword != "patternProperties" && group.last().isTrue()
}

// declaresNames reports a group that makes the writer's object a map.
func declaresNames(group *node) bool {
	return group.isWriter && !group.last().isFalse() && !allowsAnyOther(group)
}

// solveMember finds a value for a member, if the writer may send it.
func (o *objectSearch) solveMember(name string) result {
	m := o.named[name]
	g, isDeclared := m.goal, m.isDeclared || o.isMapOfAny
	applies := func(group *node) bool {
		matches := o.accepts(group.children[0], name) == yes // no opaque node is about strings
		isDeclared = isDeclared || matches && declaresNames(group)
		return matches
	}
	for _, l := range o.groups {
		if applies(l.node) && !l.negated {
			g = g.with(literal{l.last(), false})
		}
	}
	for _, n := range o.maybeGroups {
		if applies(n) {
			g.maybe = append(slices.Clip(g.maybe), n.last())
		}
	}
	if m.isAbsent || !isDeclared {
		return impossible
	}
	return o.solve(g)
}

// breakEach chooses a member to break each of the groups.
func (o *objectSearch) breakEach(groups []*node) result {
	if len(groups) == 0 {
		return o.fill()
	}
	best, names, schema := impossible, groups[0].children[0], groups[0].last()
	for name := range o.candidates(&best, literal{names, false}) {
		m := o.named[name]
		before := *m
		m.goal, m.isPresent = m.with(literal{schema, true}), true
		if o.solveMember(name).found != no && best.or(o.breakEach(groups[1:])) {
			break
		}
		*m = before
	}
	return best
}

// candidates yields the known names that meet the demands, and then new ones.
// If it cannot be sure that those stand for all others, it says so in doubt.
func (o *objectSearch) candidates(doubt *result, demands ...literal) iter.Seq[string] {
	return func(yield func(string) bool) {
		known := jsonvalue.Names(o.named)
		o.spend(len(known))
		for _, name := range known {
			if o.satisfies(name, demands...) == yes && !yield(name) {
				return
			}
		}
		if groups := o.allGroups(); o.isFreeForm || slices.ContainsFunc(groups, declaresNames) {
			g := goal{demands: demands}.with(literal{typeIs(kindString), false}, literal{enum(known...), true})
			o.newNames(g, groups, doubt, yield)
		}
	}
}

// newNames yields one name for each set of groups that a name can fall under,
// since the atoms treat all such names alike. It reports whether to go on.
func (o *objectSearch) newNames(g goal, groups []*node, doubt *result, yield func(string) bool) bool {
	r := o.solve(g)
	switch {
	case r.found != yes:
		doubt.or(r)
		return true
	case len(groups) > 0:
		names := groups[0].children[0]
		return o.newNames(g.with(literal{names, false}), groups[1:], doubt, yield) &&
			o.newNames(g.with(literal{names, true}), groups[1:], doubt, yield)
	}
	name := r.value.(string)
	o.named[name] = &member{isDeclared: o.isFreeForm}
	more := yield(name)
	if !o.named[name].isPresent {
		delete(o.named, name)
	}
	return more
}

// fill returns the object with the members that must be there, and as many more as its size needs.
func (o *objectSearch) fill() result {
	names, present := o.presentNames(), map[string]result{}
	if max(len(names), o.least) > o.most {
		return impossible
	}
	for _, name := range names {
		present[name] = o.solveMember(name)
	}
	if len(present) < o.least {
		if short := o.pad(present); len(present) < o.least {
			return short
		}
	}
	object, size := map[string]any{}, 2
	for _, name := range jsonvalue.Names(present) {
		if present[name].found != yes {
			return present[name]
		}
		object[name], size = present[name].value, size+len(name)+present[name].size+4
	}
	return witness(object, size)
}

// pad adds members until there are enough. Its result says why there are not.
func (o *objectSearch) pad(present map[string]result) result {
	short := impossible
	padded := *o // the new names must not outlive this attempt
	padded.named = maps.Clone(o.named)
	for grew := true; grew && len(present) < o.least; {
		grew = false
		for name := range padded.candidates(&short) {
			if _, isThere := present[name]; isThere {
				continue
			}
			r := padded.solveMember(name)
			if r.found != yes {
				short.or(r)
				continue
			}
			padded.named[name] = &member{isPresent: true}
			present[name], grew = r, true
			if len(present) == o.least {
				break
			}
		}
	}
	return short
}
