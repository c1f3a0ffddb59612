package model

import (
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// Type returns the type with the given name, or nil.
func (m *Model) Type(name string) *Type {
	m = m.owner(name)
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
	if e := m.definition(definition, revision); e != nil && e.Kind == Named {
		return m.Type(e.Name)
	}
	return nil
}

func (m *Model) definition(name string, revision int) *Expr {
	for _, d := range m.owner(name).Definitions {
		if d.Name == name && d.Revs.Has(revision) {
			return d.Expr
		}
	}
	return nil
}

// owner returns the model that a type's or definition's name belongs to.
func (m *Model) owner(name string) *Model {
	if m.Core != nil && load.IsCore(name) {
		return m.Core
	}
	return m
}

// IsSealed reports whether only a union's arms implement it. Go cannot mark an
// arm that belongs to another package.
func (t *Type) IsSealed() bool {
	return !slices.ContainsFunc(t.Arms, func(a *Arm) bool { return load.IsCore(a.Type) })
}

// IsConstant reports whether e has one value only.
func (e *Expr) IsConstant() bool {
	return e.Nullable == 0 && (e.Kind == Const || len(e.Bounds) == 1 && e.Bounds[0].Revs == e.Revs && len(e.Bounds[0].Values) == 1)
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
func (m *Member) HasField() bool { return !m.Expr.IsConstant() || m.Required != m.Revs }

// DeclaresField reports whether the member has a Go field that no older member declares.
func (m *Member) DeclaresField() bool { return m.HasField() && !m.Alias }
