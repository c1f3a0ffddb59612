package tools

import (
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// defaultIn returns the default that a choice gives a member, as JSON, or "".
// One that the member cannot have is left out with a notice.
func (b *builder) defaultIn(c choice, name string) string {
	for _, part := range c.parts {
		if part.Properties[name] == nil {
			continue
		}
		value := b.annotation(part.Properties[name], "default")
		if !value.Exists() {
			continue
		}
		if allowed := b.expand(part.Properties[name]); !b.hasType(allowed, value) {
			b.notices.add(value.At().String() + ": the default " + peertext.Printable(peertext.Shorten(value.Compact(), 60)) +
				" is not of its member's type, and is ignored: correct the default or the type")
			return ""
		}
		if value.Kind() == jsonfile.String {
			return gocode.JSONString(value.Text())
		}
		return value.Compact()
	}
	return ""
}

// hasType reports whether value is of the kind, and among the values, that some choice allows.
func (b *builder) hasType(cs choices, value jsonfile.Value) bool {
	plain := value.Plain()
	kind := kindOf(plain)
	return slices.ContainsFunc(cs, func(c choice) bool {
		if kind&^c.kinds != 0 {
			return false
		}
		switch kind {
		case kindString, kindInt:
			text, _ := scalarText(plain)
			allowed, listed := c.listed(kind)
			return !listed || allowed.has[text]
		case kindArray:
			items := b.items(choices{c})
			return !slices.ContainsFunc(value.Children(), func(item jsonfile.Value) bool { return !b.hasTypeOnce(items, item) })
		case kindObject:
			return !slices.ContainsFunc(value.Children(), func(member jsonfile.Value) bool {
				allowed, declared := b.memberChoices(c, member.Name())
				return (declared || allowed != nil) && !b.hasTypeOnce(allowed, member)
			})
		}
		return true
	})
}

// hasTypeOnce remembers its answers, or a deep default of a recursive union would take exponential time.
func (b *builder) hasTypeOnce(cs choices, value jsonfile.Value) bool {
	key := typeQuestion{cs.key(), value}
	answer, known := b.answers[key]
	if !known {
		answer = b.hasType(cs, value)
		b.answers[key] = answer
	}
	return answer
}

type typeQuestion struct {
	choices string
	value   jsonfile.Value
}

// maxArmTests bounds the code of one schema's getters, each of which may test every member for every alternative.
const maxArmTests = 100_000

// addArmDefaults has m's getter find which alternative a value is, if they differ in m's default.
func (b *builder) addArmDefaults(t *namedType, m *member, cs choices) {
	cs = slices.DeleteFunc(slices.Clone(cs), func(c choice) bool { return b.requires(c, m.name) })
	var values orderedSet
	for _, c := range cs {
		values.add(b.defaultIn(c, m.name))
	}
	if len(values.list) == 1 {
		m.fallback = values.list[0]
	}
	if len(values.list) <= 1 {
		return
	}
	tests := len(cs) * len(t.members)
	if b.armTests+tests > maxArmTests {
		m.fallback = ""
		b.notices.add(m.json.At().String() + ": " + t.name + "." + m.goName + " has unlike defaults in too many alternatives, " +
			`so its getter gives none: add a tag, which is a member with another "const" in each`)
		return
	}
	b.armTests += tests
	var defaults []armDefault
	for _, alike := range b.groupByTests(cs, t, m, false) {
		groups := []*alikeChoices{alike}
		if len(alike.values.list) > 1 { // as in Pydantic, a value then belongs to the alternative that names its members
			groups = b.groupByTests(alike.choices, t, m, true)
		}
		for _, group := range groups {
			d := armDefault{tests: group.tests}
			switch given := slices.DeleteFunc(group.values.list, func(text string) bool { return text == "" }); {
			case len(given) == 1:
				d.value = given[0]
			case len(given) > 1:
				b.notices.add(m.json.At().String() + ": " + t.name + "." + m.goName + " has unlike defaults in alternatives that their members do not tell apart, " +
					`so its getter gives neither: add a tag, which is a member with another "const" in each`)
			}
			defaults = append(defaults, d)
		}
	}
	// A value that fits several alternatives is taken for the one that it fits in most ways.
	slices.SortStableFunc(defaults, func(a, b armDefault) int { return b.demands() - a.demands() })
	m.fallback = ""
	for _, d := range defaults {
		if d.tests == nil {
			m.fallback = d.value // any value may be this one, so it is the last resort
			continue
		}
		m.armDefaults = append(m.armDefaults, d)
	}
	for len(m.armDefaults) > 0 && m.armDefaults[len(m.armDefaults)-1].value == m.fallback {
		m.armDefaults = m.armDefaults[:len(m.armDefaults)-1]
	}
}

// alikeChoices have the same tests. The values are their defaults for one member.
type alikeChoices struct {
	choices choices
	tests   []memberTest
	values  orderedSet
}

// demands counts the tests that a member's absence does not satisfy.
func (d armDefault) demands() (n int) {
	for _, test := range d.tests {
		if test.present || test.member.required {
			n++
		}
	}
	return n
}

func (b *builder) groupByTests(cs choices, t *namedType, m *member, asClosed bool) (groups []*alikeChoices) {
	byTests := map[string]*alikeChoices{}
	for _, c := range cs {
		tests := b.testsFor(c, t, m, asClosed)
		key := fmt.Sprint(tests)
		if byTests[key] == nil {
			byTests[key] = &alikeChoices{tests: tests}
			groups = append(groups, byTests[key])
		}
		group := byTests[key]
		group.choices = append(group.choices, c)
		group.values.add(b.defaultIn(c, m.name))
	}
	return groups
}

// testsFor returns what tells a value of the choice from the others that t merges.
// With asClosed, such a value has no member that only the others name.
func (b *builder) testsFor(c choice, t *namedType, except *member, asClosed bool) (tests []memberTest) {
	for _, m := range t.members {
		if m == except || m.constant {
			continue
		}
		allowed, declared := b.memberChoices(c, m.name)
		test := memberTest{member: m, present: declared && !m.required && b.requires(c, m.name), absent: !m.required && (allowed.kinds() == 0 || asClosed && !declared)}
		if kind := m.value.scalarKind(); kind != 0 && allowed.kinds()&^kindNull == kind {
			for _, value := range allowed.listed(kind) {
				if kind == kindString {
					value = gocode.JSONString(value)
				}
				test.values = append(test.values, value)
			}
		}
		if m.value.form == formEnum && len(test.values) == len(m.value.named.values) {
			test.values = nil
		}
		if m.value.form == formUnion && m.value.named.complete && m.holder() != threeWay {
			test.arms = b.armsFor(allowed, m.value.named)
		}
		if test.present || test.absent || test.values != nil || test.arms != nil {
			tests = append(tests, test)
		}
	}
	return tests
}

// armsFor returns the fields of a union that can hold a value of the choices, or nil if all can.
func (b *builder) armsFor(cs choices, union *namedType) (fields []string) {
	for _, a := range union.arms {
		fits := func(c choice) bool {
			if a.tags == nil {
				return true
			}
			allowed, _ := b.memberChoices(c, union.tag)
			tags := allowed.listed(kindString)
			return tags == nil || slices.Contains(tags, a.tags[0])
		}
		if slices.ContainsFunc(cs.only(a.kind), fits) {
			fields = append(fields, a.goName)
		}
	}
	if len(fields) == len(union.arms) {
		return nil
	}
	return fields
}

// scalarKind returns the kind of a type whose values can be compared with constants, or 0.
func (t *goType) scalarKind() kinds {
	if t.form == formEnum {
		t = t.named.underlying
	}
	return scalarKinds[t.form]
}

var scalarKinds = map[form]kinds{formString: kindString, formInt: kindInt, formBool: kindBool}
