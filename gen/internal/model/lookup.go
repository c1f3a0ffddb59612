package model

import (
	"slices"
	"strings"
)

// Type returns the type with the given name, or nil.
func (m *Model) Type(name string) *Type {
	i, found := slices.BinarySearchFunc(m.Types, name, func(t *Type, name string) int {
		return strings.Compare(t.Name, name)
	})
	if !found {
		return nil
	}
	return m.Types[i]
}

// TypeOf returns the named type that a definition stands for at a revision, or nil.
func (m *Model) TypeOf(definition string, revision int) *Type {
	for _, d := range m.Definitions {
		if d.Name == definition && d.Revs.Has(revision) && d.Expr.Kind == Named {
			return m.Type(d.Expr.Name)
		}
	}
	return nil
}

// Member returns the member with the given wire name, or nil.
func (t *Type) Member(name string) *Member {
	for _, m := range t.Members {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// HasField reports whether the member has a Go field. A required constant has none.
func (m *Member) HasField() bool { return m.Expr.Kind != Const || m.Required != m.Revs }
