package model

import (
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A site is a position, and the name that a type there has, if that is settled.
type site struct{ position, name string }

// formAt returns the form of a member or element.
func (c *collector) formAt(position string, f *flatSchema) *form {
	s := site{position, c.positions[position]}
	if name, ok := c.facts.name(position); ok {
		s.name = name
	}
	var result *form
	switch subschema := c.facts.subschema(position); {
	case subschema || c.facts.raw(position):
		return &form{kind: Raw, shape: c.shapeOf(f, subschema, 0)}
	case c.oneOrMany[position] && !c.hasListArm(f):
		return &form{kind: OneOrMany, elem: c.formAt(position+"[]", f)}
	case f.ref != "" && (s.name == "" || s.name == c.typeName(f.ref)):
		result = c.definition(f.ref)
	default:
		result = c.formOf(s, f)
	}
	if result.kind == Named && !load.IsCore(result.name) {
		c.positions[position] = result.name
	}
	return result
}

// nameFor names the type at a site: by the facts, or after its owner and member.
func (c *collector) nameFor(s site) string {
	if s.name != "" {
		return s.name
	}
	if name, ok := c.facts.nameByPattern(s.position); ok {
		return name
	}
	owner, member, _ := strings.Cut(strings.ReplaceAll(s.position, "[]", " item"), ".")
	return strings.ReplaceAll(owner, " item", "Item") + c.facts.namer.Field(member)
}

func (c *collector) formOf(s site, f *flatSchema) *form {
	switch {
	case c.facts.id(f.ref):
		return &form{kind: ID}
	case c.facts.raw(f.ref):
		return &form{kind: Raw, shape: c.shapeOf(f, false, 0)}
	case f.arms != nil:
		return c.unionForm(s, f)
	case f.isOpen():
		return &form{kind: Raw}
	}
	result := c.singleForm(s, f)
	result.nullable = f.kinds&KindNull != 0 && (f.values == nil || slices.Contains(f.values, "null"))
	return result
}

// singleForm returns the form of a schema that has no anyOf.
func (c *collector) singleForm(s site, f *flatSchema) *form {
	if f.values != nil {
		return c.enumForm(s, f)
	}
	switch f.kinds &^ KindNull {
	case KindString:
		if f.format == "byte" {
			return &form{kind: Base64, limits: f.ofText()}
		}
		return &form{kind: String, limits: f.ofText()}
	case KindBool:
		return &form{kind: Bool}
	case KindInteger:
		return &form{kind: Int, limits: f.ofNumber()}
	case KindNumber:
		return &form{kind: Float, limits: f.ofNumber()}
	case KindArray:
		elem := c.formAt(s.position+"[]", c.flatten(f.items...))
		return &form{kind: Slice, elem: elem, limits: f.ofList()}
	case KindObject:
		return c.objectForm(s, f)
	}
	return c.scalarsForm(s, f)
}

func (c *collector) enumForm(s site, f *flatSchema) *form {
	f = new(*f)
	f.values = without(f.values, []string{"null"})
	switch texts := f.texts(); {
	case texts == nil || f.kinds&KindString == 0:
		return c.literalForm(s, f)
	case !f.ofText().IsZero():
		c.errorf(f.pos, "a const or enum cannot also have a length or a pattern; drop those")
		return &form{kind: Raw}
	case len(texts) == 1 && (c.unmerged[s.name] == nil || c.unmerged[s.name].kind != Enum):
		return &form{kind: Const, value: texts[0]}
	default:
		return c.declare(c.nameFor(s), Enum, f, func() *typeVersion { return &typeVersion{values: texts} })
	}
}

func (c *collector) scalarsForm(s site, f *flatSchema) *form {
	shape := c.shapeOf(f, false, 0)
	if shape == nil || shape.Kinds&^KindNull == 0 || shape.Kinds&KindObject != 0 ||
		shape.Kinds&KindArray != 0 && (shape.Elem == nil || shape.Elem.Kinds != KindString) {
		c.errorf(f.pos, `this has no natural Go type; give it one "type", or list %q in types.raw`, s.position)
		return &form{kind: Raw}
	}
	shape.Kinds &^= KindNull
	return c.declare(c.nameFor(s), Scalars, f, func() *typeVersion { return &typeVersion{underlying: &form{kind: Raw, shape: shape}} })
}

func (c *collector) objectForm(s site, f *flatSchema) *form {
	if !c.isOpen(f.others) {
		if f.constrainsMembers() {
			c.errorf(f.pos, "an object with both known members and a rule for the others has no Go type; list %q in types.raw", s.position)
		}
		return &form{kind: Map, elem: c.formAt(s.position+"[]", c.flatten(f.others...))}
	}
	name := c.nameFor(s)
	if d := c.unmerged[name]; d != nil && d.kind == Union {
		return c.soleArm(name, f)
	}
	return c.structForm(name, f)
}

func (c *collector) structForm(name string, f *flatSchema) *form {
	return c.declare(name, Struct, f, func() *typeVersion {
		if f.forbidden != nil {
			c.errorf(f.pos, `"not" is understood only on the arm of a union`)
		}
		members := append(jsonvalue.Names(f.members), f.required...)
		for _, rule := range f.rules {
			members = append(members, rule.AnyOf...)
		}
		slices.Sort(members)
		v := &typeVersion{rules: f.rules, closed: f.closed != nil}
		for _, member := range slices.Compact(members) {
			if slices.ContainsFunc(f.closed, func(allowed []string) bool { return !slices.Contains(allowed, member) }) {
				c.errorf(f.pos, `%s has the member %q, which its "additionalProperties": false does not see; use "unevaluatedProperties": false, or list the member beside it`, name, member)
			}
			v.members = append(v.members, versionMember{member, c.memberForm(name, member, f), slices.Contains(f.required, member)})
		}
		return v
	})
}

// unionForm sorts out the many things that anyOf can mean.
func (c *collector) unionForm(s site, f *flatSchema) *form {
	if f.values != nil || f.items != nil || !f.limits.isZero() || !c.isOpen(f.others) {
		c.errorf(f.pos, "beside its arms a union can have only members; move its other rules into the arms")
	}
	var objects, lists, others []*load.Schema
	nullable := false
	for _, arm := range c.leafArms(f, 0) {
		switch a := c.flatten(arm); {
		case a.kinds&f.kinds == KindNull || slices.Equal(a.values, []string{"null"}):
			nullable = true
		case a.kinds&f.kinds == KindObject:
			objects = append(objects, arm)
		case a.kinds&f.kinds == KindArray:
			lists = append(lists, arm)
		default:
			others = append(others, arm)
		}
	}
	var result *form
	switch all := slices.Concat(objects, lists, others); {
	case f.constrainsMembers() && len(objects) < len(all):
		c.errorf(f.pos, `a union with members of its own needs "type": "object"`)
		return &form{kind: Raw}
	case len(all) == 1 && nullable && !f.constrainsMembers():
		result = c.formAt(s.position, c.flatten(all...))
	case objects == nil && len(lists) == 1 && c.isListOrConst(lists[0], others):
		result = c.listOrConstForm(s, f, lists[0], others)
	case objects == nil:
		result = c.scalarUnionForm(s, f, all)
	case others == nil && lists == nil:
		result = c.objectUnionForm(c.nameFor(s), f, objects)
	case others == nil && len(lists) == 1:
		result = c.oneOrManyForm(s, objects, c.flatten(lists...))
	default:
		c.errorf(f.pos, "a union of objects and other values has no Go type; list %q in types.raw", s.position)
		return &form{kind: Raw}
	}
	result.nullable = result.nullable || nullable
	return result
}

// scalarUnionForm reads constants as an enum, and anything else as scalars.
func (c *collector) scalarUnionForm(s site, f *flatSchema, arms []*load.Schema) *form {
	enum := &flatSchema{pos: f.pos, doc: f.doc, ref: f.ref, kinds: f.kinds}
	for _, arm := range arms {
		a := c.flatten(arm)
		if a.values == nil || !a.limits.isZero() {
			return c.scalarsForm(s, f)
		}
		if f.exclusive && len(without(a.values, enum.values)) < len(a.values) {
			c.errorf(arm.Pos, "two arms of this oneOf share a value, which makes it invalid; list it once")
		}
		enum.values = append(enum.values, a.values...)
	}
	slices.Sort(enum.values)
	enum.values = slices.Compact(enum.values)
	result := c.enumForm(s, enum)
	result.nullable = f.kinds&KindNull != 0 && slices.Contains(enum.values, "null")
	return result
}

func (c *collector) hasListArm(f *flatSchema) bool {
	return slices.ContainsFunc(c.leafArms(f, 0), func(arm *load.Schema) bool { return c.flatten(arm).kinds == KindArray })
}

func (c *collector) oneOrManyForm(s site, singles []*load.Schema, list *flatSchema) *form {
	refs := func(arms []*load.Schema) (names []string) {
		for _, arm := range arms {
			names = append(names, arm.Ref)
		}
		slices.Sort(names)
		return names
	}
	item := c.flatten(list.items...)
	items := c.leafArms(item, 0)
	if items == nil {
		items = list.items
	}
	if names := refs(singles); names[0] == "" || !slices.Equal(names, refs(items)) || !list.limits.isZero() {
		c.errorf(list.pos, "a list among objects is understood only as any number of those same definitions; list %q in types.raw", s.position)
	}
	c.oneOrMany[s.position] = true
	return &form{kind: OneOrMany, many: true, elem: c.formAt(s.position+"[]", item)}
}
