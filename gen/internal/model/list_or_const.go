package model

import (
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// ItemsField holds the list in a type of the kind [ListOrConst].
const ItemsField = "Items"

// isListOrConst reports whether a list's other arms are all string constants.
// With a plain list of strings they are a union of scalars instead.
func (c *collector) isListOrConst(list *load.Schema, others []*load.Schema) bool {
	l := c.flatten(list)
	item := c.flatten(l.items...)
	isScalars := l.limits.isZero() && item.limits.isZero() && c.shapeKinds(item) == KindString
	return !isScalars && others != nil && !slices.ContainsFunc(others, func(arm *load.Schema) bool {
		a := c.flatten(arm)
		return a.texts() == nil || !a.limits.isZero()
	})
}

// shapeKinds returns the kinds that a value can have, by its type, values and arms.
func (c *collector) shapeKinds(f *flatSchema) Kinds {
	if f.texts() != nil {
		return f.kinds & KindString
	}
	if f.arms == nil {
		return f.kinds
	}
	var kinds Kinds
	for _, arm := range f.arms {
		kinds |= c.shapeKinds(c.flatten(arm))
	}
	return kinds & f.kinds
}

func (c *collector) listOrConstForm(s site, f *flatSchema, list *load.Schema, constants []*load.Schema) *form {
	name := c.nameFor(s)
	return c.declare(name, ListOrConst, f, func() *typeVersion {
		v := &typeVersion{underlying: c.singleForm(site{position: name}, c.flatten(list))}
		for _, arm := range constants {
			v.values = append(v.values, c.flatten(arm).texts()...)
		}
		return v
	})
}

func (b *builder) checkListOrConst(pos load.Pos, t *Type) {
	fields := newScope(b, append([]string{ItemsField}, structNames...), "types.fields")
	for _, v := range t.Values {
		fields.declareName(pos, v.GoName, "the value "+strconv.Quote(v.Value)+" of "+t.Name)
	}
}
