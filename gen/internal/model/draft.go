package model

import (
	"reflect"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// A draft is a named type before its revisions are merged.
type draft struct {
	pos     load.Pos
	kind    TypeKind
	revs    Set
	views   []*view // by revision
	defined bool    // some revision has a definition of its name
	needed  bool    // it must be a struct even with no members
}

// A view is what one revision says of a named type. It holds neither places
// nor prose, so that two views are the same type when they are deeply equal.
type view struct {
	members    []viewMember
	rules      []MemberRule
	closed     bool
	arms       []Arm
	tag        string
	choices    []Choice
	values     []string
	underlying *form
}

type viewMember struct {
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

// isAnyObject reports whether the draft is an anonymous object that no
// revision gives a member. That is open JSON, and gets no type.
func (d *draft) isAnyObject() bool {
	return d != nil && d.kind == Struct && !d.defined && !d.needed &&
		!slices.ContainsFunc(d.views, func(v *view) bool { return v != nil && (len(v.members) > 0 || v.closed) })
}

// A visit is one schema read as one type. Recursive schemas come back to it.
type visit struct {
	name string
	pos  load.Pos
}

// declare records the current revision's view of a type. Every place that has
// the type must agree on it.
func (c *collector) declare(name string, kind TypeKind, f *flat, look func() *view) *form {
	named := &form{kind: Named, name: name}
	if c.visited[visit{name, f.pos}] {
		return named
	}
	c.visited[visit{name, f.pos}] = true
	d := c.drafts[name]
	if d == nil {
		d = &draft{pos: f.pos, kind: kind, views: make([]*view, len(c.model.Revisions))}
		c.drafts[name] = d
	}
	if f.ref == "" {
		c.describe(name, f.doc)
	}
	switch v := look(); {
	case d.kind != kind:
		c.errorf(f.pos, "the name %s is taken by a different kind of type at %s; give one another name in types.names or types.renames", name, d.pos)
	case d.views[c.revision] == nil:
		d.views[c.revision] = v
		d.revs |= Only(c.revision)
	case !reflect.DeepEqual(v, d.views[c.revision]):
		c.errorf(f.pos, "the name %s is taken by a different shape at %s; give one another name in types.names or types.renames", name, d.pos)
	}
	return named
}

// carry extends each removed type to the later revisions, for kept methods. It
// stays as it last was, but a type that had all the members of a base takes on
// the base's later ones.
func (b *builder) carry() {
	bases := b.facts.bases(func(name string) bool { return b.drafts[name] != nil })
	for name, d := range b.drafts {
		if b.facts.hidden(name) {
			continue
		}
		last := d.revs.Newest()
		for later := last + 1; later < len(d.views); later++ {
			v := *d.views[last]
			for _, base := range bases {
				if views := b.drafts[base].views; views[later] != nil && v.extends(views[last]) {
					v.members = overlay(v.members, views[later].members)
				}
			}
			d.views[later] = &v
		}
	}
}

func (v *view) extends(base *view) bool {
	return base != nil && len(base.members) > 0 && !slices.ContainsFunc(base.members, func(want viewMember) bool {
		return !slices.ContainsFunc(v.members, func(m viewMember) bool { return reflect.DeepEqual(m, want) })
	})
}

func overlay(members, over []viewMember) []viewMember {
	kept := slices.DeleteFunc(slices.Clone(members), func(m viewMember) bool {
		return slices.ContainsFunc(over, func(o viewMember) bool { return o.name == m.name })
	})
	return append(kept, over...)
}
