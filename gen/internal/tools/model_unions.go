package tools

// armNames names the arm for each kind of JSON.
var armNames = []struct {
	kind kinds
	name string
}{{kindString, "String"}, {kindNumber, "Number"}, {kindBool, "Bool"}, {kindArray, "List"}, {kindObject, "Object"}}

// unionType returns a struct with a field for each kind of JSON that the choices
// allow, and for each kind of object that a tag tells apart.
func (b *builder) unionType(cs choices, at place) *goType {
	return b.define(formUnion, cs, at, func(t *namedType, at place) {
		fields := structScope()
		add := func(name string, kind kinds, tags []string, cs choices) {
			a := &arm{goName: fields.claim(name), kind: kind, tags: tags}
			inner := b.below(at, a.goName, t.name+"."+a.goName)
			a.value = b.nonNull(cs, inner)
			t.arms = append(t.arms, a)
		}
		var tagged [][]string
		objects := cs.only(kindObject)
		t.tag, tagged = b.taggedArms(objects)
		for _, a := range armNames {
			if part := cs.only(a.kind); part != nil && (a.kind != kindObject || tagged == nil) {
				add(a.name, a.kind, nil, part)
			}
		}
		for i, tags := range tagged {
			add(exported(valueName(tags[0]), "X"), kindObject, tags, objects[i:i+1])
		}
	})
}

// taggedArms looks for a required member whose value says which choice an
// object is. It returns the member's name, and its values for each choice.
func (b *builder) taggedArms(objects choices) (tag string, values [][]string) {
	if len(objects) < 2 {
		return "", nil
	}
	for _, p := range b.properties(objects[:1]) {
		if values := b.tagValues(objects, p.name); values != nil {
			return p.name, values
		}
	}
	return "", nil
}

func (b *builder) tagValues(objects choices, name string) (all [][]string) {
	taken := map[string]bool{}
	for _, c := range objects {
		allowed, _ := b.memberChoices(c, name)
		values := allowed.strings()
		if !c.requires(name) || allowed.kinds() != kindString || values == nil {
			return nil
		}
		for _, value := range values {
			if taken[value] {
				return nil
			}
			taken[value] = true
		}
		all = append(all, values)
	}
	return all
}
