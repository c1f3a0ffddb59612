package tools

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// defaultIn returns the default that a choice gives a member, as JSON, or "".
// One that the member cannot have is left out with a notice.
func (b *builder) defaultIn(c choice, name string) string {
	for _, part := range c.parts {
		value := b.annotation(part.Properties[name], "default")
		if !value.Exists() {
			continue
		}
		var text bytes.Buffer
		_ = json.Compact(&text, value.Source()) // it was read as JSON
		if allowed := b.expand(part.Properties[name]); !b.hasType(allowed, value) {
			b.notices.add(value.At().String() + ": the default " + peertext.Printable(peertext.Shorten(text.String(), 60)) +
				" is not of its member's type, and is ignored: correct the default or the type")
			return ""
		}
		if value.Kind() == jsonfile.String {
			return gocode.JSONString(value.Text())
		}
		return text.String()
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
	for _, c := range cs {
		d := armDefault{tests: b.testsFor(c, t, m), value: b.defaultIn(c, m.name)}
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

// testsFor returns what tells a value of the choice from the others that t merges.
func (b *builder) testsFor(c choice, t *namedType, except *member) (tests []memberTest) {
	for _, m := range t.members {
		if m == except || m.constant {
			continue
		}
		allowed, declared := b.memberChoices(c, m.name)
		test := memberTest{member: m, present: declared && !m.required && b.requires(c, m.name), absent: allowed.kinds() == 0 && !m.required}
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
		if test.present || test.absent || test.values != nil {
			tests = append(tests, test)
		}
	}
	return tests
}

// scalarKind returns the kind of a type whose values can be compared with constants, or 0.
func (t *goType) scalarKind() kinds {
	if t.form == formEnum {
		t = t.named.underlying
	}
	return map[form]kinds{formString: kindString, formInt: kindInt, formBool: kindBool}[t.form]
}
