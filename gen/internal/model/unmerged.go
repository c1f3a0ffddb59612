package model

import (
	"reflect"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// An unmergedType is a named type before its revisions are merged.
type unmergedType struct {
	pos      load.Pos
	kind     TypeKind
	revs     Set
	versions []*typeVersion // by revision
	defined  bool           // some revision has a definition of its name
	needed   bool           // it must be a struct even with no members
}

// A typeVersion is what one revision says of a named type. It holds neither places
// nor prose, so that two versions are the same type when they are deeply equal.
type typeVersion struct {
	members    []versionMember
	rules      []MemberRule
	closed     bool
	arms       []Arm
	tag        string
	choices    []Choice
	values     []string
	underlying *form
}

type versionMember struct {
	name     string
	form     *form
	required bool
}

// A form is what one revision says of an Expr.
type form struct {
	kind           ExprKind
	name, value    string
	elem           *form
	nullable, many bool
	limits         Limits
	shape          *Shape
}

// isAnyObject reports whether the type is an anonymous object that no
// revision gives a member. That is open JSON, and gets no type.
func (d *unmergedType) isAnyObject() bool {
	return d != nil && d.kind == Struct && !d.defined && !d.needed &&
		!slices.ContainsFunc(d.versions, func(v *typeVersion) bool { return v != nil && (len(v.members) > 0 || v.closed) })
}

// A visit is one schema read as one type. Recursive schemas come back to it.
type visit struct {
	name string
	pos  load.Pos
}

// declare records the current revision's version of a type. Every place that has
// the type must agree on it.
func (c *collector) declare(name string, kind TypeKind, f *flatSchema, describe func() *typeVersion) *form {
	named := &form{kind: Named, name: name}
	if c.visited[visit{name, f.pos}] {
		return named
	}
	c.visited[visit{name, f.pos}] = true
	d := c.unmerged[name]
	if d == nil {
		d = &unmergedType{pos: f.pos, kind: kind, versions: make([]*typeVersion, len(c.model.Revisions))}
		c.unmerged[name] = d
	}
	if f.ref == "" {
		c.describe(name, f.doc)
	}
	switch v := describe(); {
	case d.kind != kind:
		c.errorf(f.pos, "the name %s is taken by a different kind of type at %s; give one another name in types.names or types.renames", name, d.pos)
	case d.versions[c.revision] == nil:
		d.versions[c.revision] = v
		d.revs |= Only(c.revision)
	case !reflect.DeepEqual(v, d.versions[c.revision]):
		c.errorf(f.pos, "the name %s is taken by a different shape at %s; give one another name in types.names or types.renames", name, d.pos)
	}
	return named
}

// extendRemovedTypes extends each removed type to the later revisions, for kept methods. It
// stays as it last was, but a type that had all the members of a base takes on
// the base's later ones.
func (b *builder) extendRemovedTypes() {
	bases := b.facts.bases(func(name string) bool { return b.unmerged[name] != nil })
	for name, d := range b.unmerged {
		if b.facts.hidden(name) {
			continue
		}
		last := d.revs.Newest()
		for later := last + 1; later < len(d.versions); later++ {
			v := *d.versions[last]
			for _, base := range bases {
				if versions := b.unmerged[base].versions; versions[later] != nil && v.extends(versions[last]) {
					v.members = overlay(v.members, versions[later].members)
				}
			}
			d.versions[later] = &v
		}
	}
}

func (v *typeVersion) extends(base *typeVersion) bool {
	return base != nil && len(base.members) > 0 && !slices.ContainsFunc(base.members, func(want versionMember) bool {
		return !slices.ContainsFunc(v.members, func(m versionMember) bool { return reflect.DeepEqual(m, want) })
	})
}

func overlay(members, over []versionMember) []versionMember {
	kept := slices.DeleteFunc(slices.Clone(members), func(m versionMember) bool {
		return slices.ContainsFunc(over, func(o versionMember) bool { return o.name == m.name })
	})
	return append(kept, over...)
}
