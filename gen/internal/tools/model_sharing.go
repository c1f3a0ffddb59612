package tools

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// shareTypes leaves a contract with one type for each definition, and makes
// aliases of objects that are written out alike in several places.
func (m *toolModel) shareTypes() {
	m.dropRepeatedDefinitions()
	same := sameTypes{}
	for _, group := range m.alikeTypes() {
		declared := bestNamed(group)
		for _, t := range group {
			same.join(declared, t)
		}
	}
	byName, finished := map[string]*namedType{}, map[*namedType]bool{}
	for _, t := range m.types {
		if declared := same.find(t.name); declared != t.name {
			t.aliasOf = declared
		}
		byName[t.name] = t
	}
	for _, t := range m.types {
		breakCycles(t, byName, finished)
	}
}

// alikeTypes groups the types that have no name of their own. Outer types come first.
func (m *toolModel) alikeTypes() (groups [][]*namedType) {
	indexes := map[string]int{}
	for _, t := range m.types {
		if t.isArguments || t.scopedPath != "" || t.aliasOf != "" {
			continue
		}
		key := t.signature(true) + t.subject.json.Find("title").Text()
		if len(t.members) == 0 && t.tag == "" {
			key += t.origin // enums and the like are too often alike by chance
		}
		if _, known := indexes[key]; !known {
			indexes[key], groups = len(groups), append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], t)
	}
	return groups
}

// bestNamed picks the type to declare: that of the commonest member, and then the shortest.
func bestNamed(group []*namedType) *namedType {
	uses := map[string]int{}
	for _, t := range group {
		if strings.HasSuffix(t.subject.path, typeStep) {
			uses[t.subject.json.Name()]++
		}
	}
	return slices.MinFunc(group, func(a, b *namedType) int {
		return cmp.Or(uses[b.subject.json.Name()]-uses[a.subject.json.Name()], len(a.name)-len(b.name), strings.Compare(a.name, b.name))
	})
}

// dropRepeatedDefinitions keeps the first of the types that each schema made for a definition.
func (m *toolModel) dropRepeatedDefinitions() {
	firsts, reported := map[string]*namedType{}, map[string]bool{}
	m.types = slices.DeleteFunc(m.types, func(t *namedType) bool {
		first := firsts[t.name]
		if first == nil {
			firsts[t.name] = t
		} else if !reported[t.within] && t.signature(false) != first.signature(false) {
			reported[t.within] = true
			m.clashes.add(fmt.Sprintf("%s: %s differs from the one at %s, and both would be called %s; %s", t.subject.json.At(), t.role,
				first.subject.json.At().Pointer, t.name, renameAdvice(t.within)))
		}
		return first != nil
	})
}

// signature is equal for types that differ only in their names, and without docs, in their prose.
func (t *namedType) signature(docs bool) string {
	if known, ok := t.signatures[docs]; ok {
		return known
	}
	if t.signatures == nil {
		t.signatures = map[bool]string{}
	}
	t.signatures[docs] = t.name // for a type that holds itself
	lines := []string{fmt.Sprintf("%d %q %s", t.form, t.tag, t.underlying.signature(docs))}
	for _, v := range t.values {
		lines = append(lines, fmt.Sprintf("%q", v.value))
	}
	for _, a := range t.arms {
		lines = append(lines, fmt.Sprintf("%s %q %t %q %q %s", a.goName, a.tags, a.tagIsOptional, a.required, a.only, a.value.signature(docs)))
	}
	for _, m := range t.members {
		line := fmt.Sprintf("%q %s %q %v %s", m.name, m.goName, m.fallback, []bool{m.required, m.constant, m.loose, m.nullIsAbsent}, m.value.signature(docs))
		for _, d := range m.armDefaults {
			line += fmt.Sprintf(" %q %v", d.value, d.tests)
		}
		if docs {
			line += fmt.Sprintf(" %q", m.doc)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	t.signatures[docs] = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
	return t.signatures[docs]
}

func (t *goType) signature(docs bool) string {
	switch {
	case t == nil:
		return ""
	case t.named == nil:
		return fmt.Sprint(t.form, t.nullable, t.custom, "(", t.elem.signature(docs), ")")
	case t.named.scopedPath != "":
		return fmt.Sprint(t.nullable, t.named.name)
	}
	return fmt.Sprint(t.nullable, t.named.signature(docs))
}

// sameTypes is a union-find of type names.
type sameTypes map[string]string

func (s sameTypes) find(name string) string {
	if s[name] == "" {
		return name
	}
	s[name] = s.find(s[name])
	return s[name]
}

// join makes b the same as a, whose signature is equal, and so the types within them.
func (s sameTypes) join(a, b *namedType) {
	if s.find(a.name) == s.find(b.name) {
		return
	}
	s[s.find(b.name)] = s.find(a.name)
	others := b.fieldTypes()
	for field, x := range a.fieldTypes() {
		y := others[field]
		for x.elem != nil {
			x, y = x.elem, y.elem
		}
		if x.named != nil {
			s.join(x.named, y.named)
		}
	}
}

func (t *namedType) fieldTypes() map[string]*goType {
	types := map[string]*goType{"": cmp.Or(t.underlying, new(goType))}
	for _, m := range t.members {
		types[m.goName] = m.value
	}
	for _, a := range t.arms {
		types[a.goName] = a.value
	}
	return types
}

// breakCycles puts a pointer where a struct would hold itself. Only such a cycle
// gets one, so that a field's type does not depend on where the cycle was entered.
func breakCycles(t *namedType, byName map[string]*namedType, finished map[*namedType]bool) (isCycle bool) {
	if t.aliasOf != "" {
		return breakCycles(byName[t.aliasOf], byName, finished)
	}
	if done, seen := finished[t]; seen {
		return !done
	}
	finished[t] = false
	for _, m := range t.members {
		if m.value.form == formStruct && m.holder() == direct {
			m.value.cyclic = breakCycles(byName[m.value.named.name], byName, finished)
		}
	}
	finished[t] = true
	return false
}
