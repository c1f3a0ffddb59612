package tools

import (
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// armNames names the arm for each kind of JSON.
var armNames = []struct {
	kind kinds
	name string
}{{kindString, "String"}, {kindNumber, "Number"}, {kindBool, "Bool"}, {kindArray, "List"}, {kindObject, "Object"}}

// unionType returns a struct with a field for each kind of JSON that the choices
// allow, and for each kind of object that a tag tells apart.
func (b *builder) unionType(cs choices, at place) *goType {
	return b.define(formUnion, cs, at, func(t *namedType, at place) {
		fields := b.structScope(t)
		add := func(a *arm, name, pathStep string, cs choices) {
			a.goName = fields.claim(name, subject{at.path + pathStep, t.subject.json}, "Field")
			inner := b.below(at, a.goName, pathStep, t.name+"."+a.goName)
			inner.isField = true
			a.value = b.nonNull(cs, inner)
			t.arms = append(t.arms, a)
		}
		var tagged [][]string
		objects := cs.only(kindObject)
		t.tag, tagged = b.taggedArms(objects)
		for _, a := range armNames {
			if part := cs.only(a.kind); part != nil && (a.kind != kindObject || tagged == nil) {
				add(&arm{kind: a.kind}, a.name, "|"+strings.ToLower(a.name), part)
			}
		}
		for i, tags := range tagged {
			name, pathStep := b.armName(t.tag, tags)
			add(b.taggedArm(objects[i], t.tag, tags), name, pathStep, objects[i:i+1])
		}
	})
}

// armName names an arm for its tag's values: in a list of tools for the first, and in a contract for all.
func (b *builder) armName(tag string, values []string) (name, pathStep string) {
	if !b.isContract {
		return exported(b.words(b.valueName(values[0])), "X"), "|" + step(tag) + "=" + step(values[0])
	}
	var names, steps []string
	for _, value := range slices.Sorted(slices.Values(values)) {
		names, steps = append(names, b.valueName(value)), append(steps, step(value))
	}
	return exported(strings.Join(names, "Or"), "X"), "|" + step(tag) + "=" + strings.Join(steps, "=")
}

func (b *builder) taggedArm(c choice, tag string, values []string) *arm {
	a := &arm{kind: kindObject, tags: values}
	allowed, _ := b.memberChoices(c, tag)
	a.tagIsOptional = !b.requires(c, tag) || allowed.listed(kindString) == nil
	if !a.tagIsOptional {
		return a
	}
	isClosed := b.otherMembers(choices{c}).kinds() == 0
	for _, p := range b.properties(choices{c}) {
		if b.requires(c, p.name) {
			a.required = append(a.required, p.name)
		}
		if isClosed {
			a.only = append(a.only, p.name)
		}
	}
	slices.Sort(a.required)
	slices.Sort(a.only)
	return a
}

// impliedTag returns the arm's optional field for the tag, and as JSON the value
// that its absence stands for: its default, or its only one. Otherwise it returns nil.
func (a *arm) impliedTag(tag string) (*member, string) {
	if !a.tagIsOptional || a.value.form != formStruct {
		return nil, ""
	}
	for _, m := range a.value.named.members {
		if m.name != tag || m.constant || m.required || m.holder() != byPointer || m.value.scalarKind() != kindString {
			continue
		}
		for _, value := range a.tags {
			if text := gocode.JSONString(value); len(a.tags) == 1 || text == m.fallback {
				return m, text
			}
		}
	}
	return nil, ""
}

// taggedArms looks for a member whose value says which choice an object is. It
// returns the member's name, and its values for each choice. In a list of tools
// the member must be required.
func (b *builder) taggedArms(objects choices) (tag string, values [][]string) {
	if len(objects) < 2 {
		return "", nil
	}
	var names, optional []string
	for _, p := range b.properties(objects[:1]) {
		if slices.ContainsFunc(objects, func(c choice) bool { return !b.requires(c, p.name) }) {
			optional = append(optional, p.name)
		} else {
			names = append(names, p.name)
		}
	}
	if b.isContract {
		slices.Sort(names)
		slices.Sort(optional)
		names = append(names, optional...)
		if named := b.discriminator(objects[0]).Find("propertyName"); named.Kind() == jsonfile.String {
			names = slices.Insert(names, 0, named.Text())
		}
	}
	for _, name := range names {
		if values := b.tagValues(objects, name); values != nil {
			return name, values
		}
	}
	return "", nil
}

func (b *builder) tagValues(objects choices, name string) (all [][]string) {
	var taken orderedSet
	for _, c := range objects {
		allowed, _ := b.memberChoices(c, name)
		values := allowed.listed(kindString)
		if values == nil && allowed.kinds()&kindString != 0 {
			values = b.mappedValues(c, name)
		} else if allowed.kinds() != kindString {
			return nil
		}
		if values == nil || slices.ContainsFunc(values, func(value string) bool { return taken.has[value] }) {
			return nil
		}
		taken.add(values...)
		all = append(all, values)
	}
	return all
}

// discriminator returns OpenAPI's keyword from the outermost union that has it.
func (b *builder) discriminator(c choice) jsonfile.Value {
	for _, s := range c.annotated {
		if found := b.keyword(s, "discriminator"); found.Exists() {
			return found
		}
	}
	return jsonfile.Value{}
}

// mappedValues returns the values that a discriminator gives to a choice whose
// schema does not list them: those of its mapping, or else its definition's name.
func (b *builder) mappedValues(c choice, tag string) (values []string) {
	discriminator := b.discriminator(c)
	definitions := b.definitionsOf(choices{c})
	if named := discriminator.Find("propertyName"); named.Kind() != jsonfile.String || named.Text() != tag || definitions == nil {
		return nil
	}
	name, location := b.definitionName(definitions[0]), fragment(definitions[0].Location)
	for _, mapping := range discriminator.Find("mapping").Children() {
		if target := mapping.Text(); target == name || fragment(target) == location {
			values = append(values, mapping.Name())
		}
	}
	if values == nil {
		return []string{name}
	}
	return values
}
