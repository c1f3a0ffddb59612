package model

import (
	"cmp"
	"slices"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// shapeOf returns what a schema demands of JSON that stays text. In a
// subschema, the objects within a map are themselves schemas.
func (c *collector) shapeOf(f *flatSchema, subschema bool, depth int) *Shape {
	switch {
	case f.isOpen():
		return nil
	case depth > 16:
		c.errorf(f.pos, "raw JSON cannot be checked against a schema that contains itself")
		return nil
	case !f.limits.isZero() || f.closed != nil || f.forbidden != nil || f.rules != nil || f.values != nil && f.texts() == nil:
		c.errorf(f.pos, "raw JSON, and a union of scalars, can be checked only for kinds, members and string values; drop the other rules, or give the value one type")
		return nil
	case f.arms != nil:
		return c.unionShape(f, subschema, depth)
	}
	s := &Shape{Kinds: f.kinds, Values: f.texts()}
	if s.Values != nil {
		s.Kinds &= KindString
	}
	names := append(jsonvalue.Names(f.members), f.required...)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		shape := c.shapeOf(c.flatten(f.members[name]...), subschema, depth+1)
		s.Members = append(s.Members, ShapeMember{name, slices.Contains(f.required, name), shape})
	}
	item := c.shapeOf(c.flatten(f.items...), subschema, depth+1)
	other := c.shapeOf(c.flatten(f.others...), subschema, depth+1)
	if other != nil {
		other.Subschema = subschema && other.Kinds == KindObject
	}
	s.Elem = cmp.Or(item, other)
	c.checkElem(f, s)
	return s
}

func (c *collector) unionShape(f *flatSchema, subschema bool, depth int) *Shape {
	if f.constrainsMembers() || f.values != nil {
		c.errorf(f.pos, "a union in raw JSON cannot have members or values of its own; move them into its arms")
	}
	union := new(Shape)
	for _, arm := range c.leafArms(f, 0) {
		s := c.shapeOf(c.flatten(arm), subschema, depth+1)
		if s == nil {
			return nil
		}
		if both := union.Kinds & s.Kinds; both&(KindString|KindArray|KindObject) != 0 || f.exclusive && both != 0 {
			c.errorf(arm.Pos, "the arms of this union cannot be told apart by their JSON kind")
		}
		union.Kinds |= s.Kinds & f.kinds
		union.Values = append(union.Values, s.Values...)
		union.Members = append(union.Members, s.Members...)
		union.Elem = cmp.Or(s.Elem, union.Elem)
	}
	c.checkElem(f, union)
	return union
}

// checkElem refuses a shape whose one Elem would apply to two kinds.
func (c *collector) checkElem(f *flatSchema, s *Shape) {
	if both := KindArray | KindObject; s.Elem != nil && s.Kinds&both == both {
		c.errorf(f.pos, "raw JSON that may be an array or an object cannot have its elements checked")
	}
}
