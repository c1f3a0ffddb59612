package tools

import (
	"slices"
	"strconv"
)

// A toolModel has every name and every decision, so that the emitter only prints.
type toolModel struct {
	tools   []*tool
	types   []*namedType
	notices []string
}

type tool struct {
	*definition
	goName string
	input  *goType
	output *goType // nil without an output schema
}

// A form says what a type is in Go.
type form int

const (
	formRaw form = iota
	formString
	formBool
	formInt
	formFloat
	formSlice   // elem
	formMap     // elem
	formEnum    // named: values
	formStruct  // named: members
	formUnion   // named: arms, tag
	formDefined // named: underlying
)

// A goType is the type of a member or an element.
type goType struct {
	form     form
	elem     *goType
	named    *namedType
	nullable bool
	cyclic   bool // it occurs within itself, and so needs a pointer
}

// hasNil reports whether the Go type has nil without the help of a pointer.
func (t *goType) hasNil() bool {
	return t.form == formRaw || t.form == formSlice || t.form == formMap
}

// hasFields reports whether the Go type is a struct.
func (t *goType) hasFields() bool { return t.form == formStruct || t.form == formUnion }

type namedType struct {
	form       form
	name       string
	role       string // completes "Name is ..."
	doc        string
	complete   bool
	members    []*member
	values     []enumValue
	arms       []*arm
	tag        string // the member that tells a union's objects apart
	underlying *goType
}

type member struct {
	name, goName string
	getter       string // empty for a required member
	doc          string
	value        *goType
	required     bool
	constant     bool   // it has one value, and no field
	loose        bool   // some alternative allows it any value, which then goes to Extra
	fallback     string // the schema's default as JSON, or the constant's value
}

type enumValue struct{ value, goName string }

type arm struct {
	goName string
	kind   kinds
	tags   []string // the values of the union's tag that choose it
	value  *goType
}

func build(definitions []*definition) *toolModel {
	m := new(toolModel)
	// Tools come first, so that they get the plainest names.
	names := newScope("Handler", "NewSet")
	for _, d := range definitions {
		m.tools = append(m.tools, &tool{definition: d, goName: names.claim(exported(d.name, "Tool"), "Args", "Output")})
	}
	for _, t := range m.tools {
		t.input = m.root(names, t.definition.input, t.goName+"Args", "the arguments of the tool "+strconv.Quote(t.name), kindObject)
		if t.definition.output != nil {
			t.output = m.root(names, t.definition.output, t.goName+"Output", "the output of the tool "+strconv.Quote(t.name), kindAny)
		}
	}
	return m
}

// root returns the type of a whole schema. Its name is claimed already.
func (m *toolModel) root(names scope, d *document, name, role string, allowed kinds) *goType {
	b := newBuilder(m, names, d, name)
	defer b.nullableNotices() // last, since expanding in another order could change a recursive type
	at := place{name: name, role: role, schema: d.root, root: true}
	t := b.typeOf(b.expand(d.root).only(allowed), at)
	switch {
	case t.form == formRaw && allowed == kindObject:
		return b.declare(formStruct, at, "")
	case t.form == formRaw || t.named != nil || t.nullable:
		return t
	}
	// With a name it has the codec's methods, which write nil as [] or {}.
	defined := b.declare(formDefined, at, "")
	defined.named.underlying = t
	return defined
}

func (m *toolModel) notice(text string) {
	if !slices.Contains(m.notices, text) {
		m.notices = append(m.notices, text)
	}
}
