package model

import (
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// Pin is [Build] for some of the revisions, as if there were no others. The
// types keep the names that all revisions together give them. If roots is not
// nil, only those types and the ones that they use are kept.
func Pin(in *load.Inputs, revisions, roots []string) (*Model, error) {
	b := newBuilder(in)
	return b.run(b.collect, func() { b.keepRevisions(revisions) }, b.merge, func() { b.prune(roots) }, b.check)
}

// keepRevisions forgets what the other revisions said.
func (b *builder) keepRevisions(revisions []string) {
	m, all := b.model, b.model.Revisions
	for name, d := range b.unmerged {
		d.versions, d.revs = pick(d.versions, all, revisions), 0
		for i, v := range d.versions {
			if v != nil {
				d.revs |= Only(i)
			}
		}
		if d.revs == 0 {
			delete(b.unmerged, name)
		}
	}
	for name, forms := range b.aliases {
		b.aliases[name] = pick(forms, all, revisions)
		if !slices.ContainsFunc(b.aliases[name], func(f *form) bool { return f != nil }) {
			delete(b.aliases, name)
		}
	}
	for i := range m.Messages {
		m.Messages[i].Revision = slices.Index(revisions, all[m.Messages[i].Revision])
	}
	for i := range m.Errors {
		m.Errors[i].Revision = slices.Index(revisions, all[m.Errors[i].Revision])
	}
	m.Messages = slices.DeleteFunc(m.Messages, func(msg Message) bool { return msg.Revision < 0 })
	m.Errors = slices.DeleteFunc(m.Errors, func(e ErrorShape) bool { return e.Revision < 0 })
	m.Revisions = revisions
}

func pick[T any](byRevision []T, all, some []string) (picked []T) {
	for _, revision := range some {
		picked = append(picked, byRevision[slices.Index(all, revision)])
	}
	return picked
}

func (b *builder) prune(roots []string) {
	m, used := b.model, map[string]bool{}
	for _, t := range m.Types {
		if !slices.ContainsFunc(t.Arms, func(a *Arm) bool { return a.Type == t.Fallback }) {
			t.Fallback = ""
		}
	}
	if roots == nil {
		return
	}
	var use func(name string)
	use = func(name string) {
		if name == "" || used[name] {
			return
		}
		used[name] = true
		t := m.Type(name)
		use(t.Underlying.innermost())
		for _, member := range t.Members {
			use(member.Expr.innermost())
		}
		for _, arm := range t.Arms {
			use(arm.Type)
		}
	}
	for _, name := range roots {
		use(name)
	}
	m.Types = slices.DeleteFunc(m.Types, func(t *Type) bool { return !used[t.Name] })
	m.Definitions = slices.DeleteFunc(m.Definitions, func(d Definition) bool { return !used[d.Expr.innermost()] })
	maps.DeleteFunc(b.unmerged, func(name string, _ *unmergedType) bool { return !used[name] })
}

// innermost returns the name of the type that e is or holds, if any.
func (e *Expr) innermost() string {
	for ; e != nil; e = e.Elem {
		if e.Kind == Named {
			return e.Name
		}
	}
	return ""
}
