package model

import (
	"go/token"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// checkReleased refuses a later revision that would change the Go which the
// released ones gave, unless a fact pins the old form or accepts the new.
func (b *builder) checkReleased() {
	through := b.facts.types.Released
	n := slices.IndexFunc(b.documents, func(d *load.Document) bool { return d.Revision > through })
	if n <= 0 {
		return
	}
	before := newBuilder(&load.Inputs{Documents: b.documents[:n], Facts: b.facts.all})
	released, err := before.run(before.collect, before.extendRemovedTypes, before.merge)
	if err != nil {
		b.errs = append(b.errs, err)
		return
	}
	for _, old := range released.Types {
		if !token.IsExported(old.GoName) {
			continue
		}
		if t := b.model.Type(old.Name); t != nil && t.Kind == old.Kind {
			b.checkReleasedFields(old, t)
		} else if !b.facts.changed(old.Name) {
			b.errorf(before.unmerged[old.Name].pos, `a later revision takes away the released type %s: give its successor that name in types.renames or types.names, or add %[1]q to types.changed`, old.Name)
		}
	}
}

func (b *builder) checkReleasedFields(old, t *Type) {
	for _, was := range old.Members {
		m, position := t.Member(was.Name), t.Name+"."+was.Name
		if m == nil || !was.Plain || m.Plain || b.facts.changed(position) {
			continue
		}
		fix := "keep it plain by adding %[1]q to types.plain, or accept that by adding it to types.changed"
		if m.Expr.Nullable != 0 {
			fix = "only a pointer can hold its null, so accept that by adding %[1]q to types.changed"
		} else if m.Revs != t.Span {
			fix = "if it was renamed, give its successor the field %[2]q in types.fields; otherwise " + fix
		}
		b.errorf(b.unmerged[t.Name].pos, "a later revision loosens %[1]s, whose released field %[2]s would become optional: "+fix, position, was.GoName)
	}
}

// shareFields joins the members that are one field under several names, each
// in its own revisions.
func shareFields(t *Type) {
	groups := map[string][]*Member{}
	for _, m := range t.Members {
		clashes := func(other *Member) bool {
			return other.Revs&m.Revs != 0 || other.Expr.String() != m.Expr.String() || other.NullName != m.NullName || other.Default != m.Default
		}
		if m.GoName != "" && !slices.ContainsFunc(groups[m.GoName], clashes) {
			groups[m.GoName] = append(groups[m.GoName], m)
		}
	}
	for _, group := range groups {
		if len(group) == 1 {
			continue
		}
		slices.SortFunc(group, func(a, b *Member) int { return a.Revs.Oldest() - b.Revs.Oldest() })
		var required, nullable Set
		for _, m := range group {
			required, nullable = required|m.Required, nullable|m.Expr.Nullable
		}
		plain := nullable == 0 && (required.Covers(t.Span) && group[0].Default == "" || group[0].Plain)
		for i, m := range group {
			m.Plain, m.Shared, m.Alias = plain, true, i > 0
		}
	}
}

// String names the Go form of e in the schema's words, without its limits.
func (e *Expr) String() string {
	switch e.Kind {
	case Named:
		return e.Name
	case Const:
		return `"` + e.Value + `"`
	case Slice:
		return "list of " + e.Elem.String()
	case Map:
		return "map of " + e.Elem.String()
	case OneOrMany:
		return "one or more " + e.Elem.String()
	}
	return [...]string{String: "string", Base64: "base64", Bool: "boolean", Int: "integer", Float: "number", ID: "id", Raw: "JSON"}[e.Kind]
}
