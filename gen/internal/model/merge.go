package model

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// merge folds the versions of each type into one.
func (b *builder) merge() {
	m := b.model
	for _, name := range jsonvalue.Names(b.unmerged) {
		d := b.unmerged[name]
		if d.isAnyObject() {
			continue
		}
		m.Types = append(m.Types, b.mergeType(name, d))
		if d.defined && !b.facts.isRenameOnly(name) {
			m.Definitions = append(m.Definitions, Definition{name, d.revs, &Expr{Kind: Named, Name: name, Revs: d.revs}})
		}
	}
	for _, name := range jsonvalue.Names(b.aliases) {
		expr := b.mergeForms(name, b.facts.pos(), b.aliases[name])
		m.Definitions = append(m.Definitions, Definition{name, expr.Revs, expr})
	}
	slices.SortStableFunc(m.Definitions, func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(m.Messages, func(a, b Message) int {
		return cmp.Or(strings.Compare(a.Definition, b.Definition), a.Revision-b.Revision)
	})
	slices.SortFunc(m.Errors, func(a, b ErrorShape) int {
		return cmp.Or(strings.Compare(a.Definition, b.Definition), a.Revision-b.Revision)
	})
}

func (b *builder) mergeType(name string, d *unmergedType) *Type {
	t := &Type{Name: name, GoName: exportedName(b.facts.namer.Type(name), packageNames, "Type"), Doc: b.docs[name], Kind: d.kind, Revs: d.revs}
	t.Deprecated, t.Document = b.facts.deprecation(name), b.facts.document(name)
	if b.facts.hidden(name) {
		t.GoName = Unexport(t.GoName)
	}
	underlying := make([]*form, len(d.versions))
	for revision, v := range d.versions {
		if v != nil {
			t.Span |= Only(revision)
			underlying[revision] = v.underlying
		}
	}
	switch d.kind {
	case Struct:
		b.mergeStruct(t, d)
	case Union:
		b.mergeUnion(t, d)
	case Enum:
		b.mergeEnum(t, d)
	case ListOrConst:
		b.mergeEnum(t, d)
		t.Underlying = b.mergeForms(name, d.pos, underlying)
	case Scalars, Defined:
		t.Underlying = b.mergeForms(name, d.pos, underlying)
	}
	return t
}

// addRevision adds a revision to the entry of list that is the same as entry, which
// it first appends if there is none. revs finds an entry's set.
func addRevision[T any](list []T, entry T, revision int, revs func(*T) *Set) []T {
	i := slices.IndexFunc(list, func(known T) bool {
		*revs(&known) = 0
		return reflect.DeepEqual(known, entry)
	})
	if i < 0 {
		i, list = len(list), append(list, entry)
	}
	*revs(&list[i]) |= Only(revision)
	return list
}

func (b *builder) mergeStruct(t *Type, d *unmergedType) {
	forms, required := map[string][]*form{}, map[string]Set{}
	for revision := range t.Span.All() {
		v := d.versions[revision]
		for _, m := range v.members {
			if forms[m.name] == nil {
				forms[m.name] = make([]*form, len(d.versions))
			}
			forms[m.name][revision] = m.form
			if m.required {
				required[m.name] |= Only(revision)
			}
		}
		if v.closed {
			t.Closed |= Only(revision)
		}
		for _, rule := range v.rules {
			t.Rules = addRevision(t.Rules, rule, revision, func(r *MemberRule) *Set { return &r.Revs })
		}
	}
	for _, name := range jsonvalue.Names(forms) {
		expr := b.mergeForms(t.Name+"."+name, d.pos, forms[name])
		t.Members = append(t.Members, b.member(t, name, expr, required[name]))
	}
	shareFields(t)
	slices.SortStableFunc(t.Members, func(a, b *Member) int { return a.rank() - b.rank() })
}

func (b *builder) member(t *Type, name string, expr *Expr, required Set) *Member {
	position := t.Name + "." + name
	m := &Member{
		Name: name, Doc: b.docs[position], Expr: expr, Revs: expr.Revs, Required: required,
		Essential:         b.facts.essential(position),
		OptionalIfLenient: b.facts.forgiven(position),
		Default:           b.facts.defaultOf(position),
		Deprecated:        b.facts.deprecation(position),
	}
	if base := b.inherited[position]; base != nil {
		m.Essential, m.OptionalIfLenient = m.Essential || base.Essential, m.OptionalIfLenient || base.OptionalIfLenient
		m.Default, m.Deprecated = cmp.Or(m.Default, base.Default), cmp.Or(m.Deprecated, base.Deprecated)
	}
	if m.HasField() {
		m.GoName = b.facts.field(position, name)
		if expr.Nullable&^required != 0 {
			m.NullName = m.GoName + "Null"
		}
		// A member with a default stays a pointer: unset must differ from zero.
		m.Plain = expr.Nullable == 0 && (b.facts.plain(position) || required.Covers(t.Span) && m.Default == "")
	}
	return m
}

// rank orders members for the wire and the reader: tags first, so that a peer
// need not look ahead, then what is required, and metadata last.
func (m *Member) rank() int {
	switch {
	case m.Expr.Kind == Const:
		return 0
	case strings.HasPrefix(m.Name, "_"):
		return 4
	case m.Plain && m.Expr.Kind <= ID:
		return 1
	case m.Plain:
		return 2
	}
	return 3
}

func (b *builder) mergeEnum(t *Type, d *unmergedType) {
	for revision := range t.Span.All() {
		for _, value := range d.versions[revision].values {
			entry := EnumValue{Value: value, GoName: b.facts.constant(t, value)}
			t.Values = addRevision(t.Values, entry, revision, func(v *EnumValue) *Set { return &v.Revs })
		}
	}
	slices.SortFunc(t.Values, func(a, b EnumValue) int { return strings.Compare(a.Value, b.Value) })
}

func (b *builder) mergeUnion(t *Type, d *unmergedType) {
	facts := b.facts.union(t.Name)
	t.Doc, t.Fallback = cmp.Or(facts.Doc, t.Doc), facts.Fallback
	for _, revision := range slices.Backward(slices.Collect(t.Span.All())) {
		v := d.versions[revision]
		t.Tag = cmp.Or(t.Tag, v.tag)
		if v.tag != "" && v.tag != t.Tag {
			b.errorf(d.pos, "%s is told apart by %q in one revision and by %q in another", t.Name, t.Tag, v.tag)
		}
		for _, arm := range v.arms {
			i := slices.IndexFunc(t.Arms, func(known *Arm) bool { return known.Type == arm.Type })
			if i < 0 {
				i, t.Arms = len(t.Arms), append(t.Arms, &Arm{Type: arm.Type})
			}
			t.Arms[i].Revs |= Only(revision)
			t.Arms[i].Recheck = max(t.Arms[i].Recheck, arm.Recheck)
		}
		t.Choices = mergeChoices(t.Choices, v.choices, revision)
	}
	slices.SortFunc(t.Arms, func(a, b *Arm) int { return strings.Compare(a.Type, b.Type) })
}

// mergeChoices adds a revision's choices, sharing entries only as far as that
// keeps them in their order.
func mergeChoices(merged, choices []Choice, revision int) []Choice {
	next := 0
	for _, choice := range choices {
		at := slices.IndexFunc(merged[next:], func(known Choice) bool {
			known.Revs = 0
			return reflect.DeepEqual(known, choice)
		})
		if at < 0 {
			merged = append(merged, choice)
			at = len(merged) - 1 - next
		}
		next += at
		merged[next].Revs |= Only(revision)
	}
	return merged
}

// mergeForms folds one position's forms, given by revision, into one Go type.
func (b *builder) mergeForms(position string, pos load.Pos, forms []*form) *Expr {
	var e *Expr
	elems := make([]*form, len(forms))
	for revision, f := range forms {
		if f == nil {
			continue
		}
		if f.kind == Named && b.unmerged[f.name].isAnyObject() {
			f = &form{kind: Raw, shape: &Shape{Kinds: KindObject}, nullable: f.nullable}
		}
		if e == nil {
			e = &Expr{Kind: f.kind, Name: f.name, Value: f.value}
		} else if e.Kind != f.kind || e.Name != f.name || e.Value != f.value {
			b.errorf(pos, "%s has one type at %s and another at %s, and no Go type serves both; list it in types.raw",
				position, b.model.Revisions[e.Revs.Newest()], b.model.Revisions[revision])
			return e
		}
		e.add(f, revision)
		elems[revision] = f.elem
	}
	if e != nil {
		e.Elem = b.mergeForms(position+"[]", pos, elems)
	}
	return e
}

func (e *Expr) add(f *form, revision int) {
	e.Revs |= Only(revision)
	if f.many {
		e.Many |= Only(revision)
	}
	if !f.limits.IsZero() {
		e.Bounds = addRevision(e.Bounds, Bound{Limits: f.limits}, revision, func(b *Bound) *Set { return &b.Revs })
	}
	if f.kind != Raw {
		if f.nullable {
			e.Nullable |= Only(revision)
		}
		return
	}
	shape := f.shape
	if f.nullable && shape != nil {
		shape = new(*shape)
		shape.Kinds |= KindNull
	}
	e.Shapes = addRevision(e.Shapes, RawShape{Shape: shape}, revision, func(s *RawShape) *Set { return &s.Revs })
}
