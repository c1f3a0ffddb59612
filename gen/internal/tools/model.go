package tools

import (
	"fmt"

	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A toolModel has every name and every decision, so that the emitter only prints.
type toolModel struct {
	isContract bool
	settings   *trackedSettings
	speller

	entries  []*entry
	types    []*namedType
	names    *scope // of the package
	meanings meanings
	clashes  orderedSet
	notices  orderedSet
}

func newToolModel(isContract bool, settings Settings) *toolModel {
	m := &toolModel{
		isContract: isContract, settings: &trackedSettings{Settings: settings, used: map[[2]string]bool{}},
		speller: newSpeller(isContract, settings.Initialisms), meanings: meanings{},
	}
	reserved := []string{"Handler", "NewSet"}
	if isContract {
		reserved = append(reserved, "Register", "Sets")
	}
	m.names = m.newScope("", reserved...)
	return m
}

// An entry is a tool, prompt, resource or template.
type entry struct {
	*definition
	path     string
	stem     string // of the names of its types
	variable string
	method   string  // of Handler
	input    *goType // nil for a fixed resource
	output   *goType // nil but for a tool with an output schema
}

// A form says what a type is in Go.
type form int

const (
	formRaw form = iota
	formString
	formBool
	formInt
	formFloat
	formCustom  // custom
	formSlice   // elem
	formMap     // elem
	formEnum    // named: values, underlying
	formStruct  // named: members
	formUnion   // named: arms, tag
	formDefined // named: underlying
)

// A goType is the type of a member or an element.
type goType struct {
	form     form
	elem     *goType
	named    *namedType
	custom   customType
	nullable bool
	cyclic   bool // it occurs within itself, and so needs a pointer
}

// hasNil reports whether the Go type has nil without the help of a pointer.
func (t *goType) hasNil() bool {
	return t.form == formRaw || t.form == formSlice || t.form == formMap || t.custom.slice
}

// hasFields reports whether the Go type is a struct.
func (t *goType) hasFields() bool { return t.form == formStruct || t.form == formUnion }

type namedType struct {
	form       form
	name       string
	subject    subject
	role       string // completes "Name is ..."
	doc        string
	complete   bool
	members    []*member
	values     []enumValue
	arms       []*arm
	tag        string // the member that tells a union's objects apart
	underlying *goType

	isArguments bool   // it is an entry's own, and never shared
	isPlain     bool   // its set reads it by reflection, so it has no codec and no Extra
	scopedPath  string // of a definition: the path that tells this schema's from another's
	within      string // the scopedPath of the definition that it is, or is in
	origin      string // equal for the types of one subschema
	aliasOf     string
	signatures  map[bool]string // see signature
}

type member struct {
	name, goName string
	getter       string // empty for a required member
	doc          string
	json         jsonfile.Value
	value        *goType
	required     bool
	constant     bool   // it has one value, and no field
	loose        bool   // some alternative allows it any value, which then goes to Extra
	nullIsAbsent bool   // its default is null
	fallback     string // the schema's default as JSON, or the constant's value
	armDefaults  []armDefault
}

// An armDefault is a member's default in one of the alternatives that a struct merges.
type armDefault struct {
	tests []memberTest // all hold for a value of the alternative
	value string       // as JSON; empty if it has none
}

// A memberTest says that a member is there, or is not, or has one of some values if it is.
type memberTest struct {
	member          *member
	present, absent bool
	values          []string // as JSON
	arms            []string // in place of values for a union: its fields, of which one is set
}

func (t memberTest) String() string {
	return fmt.Sprintf("%q %t %t %q %q", t.member.name, t.present, t.absent, t.values, t.arms)
}

type enumValue struct{ value, goName string }

type arm struct {
	goName string
	kind   kinds
	tags   []string // the values of the union's tag that choose it
	value  *goType

	// An object may be this arm without saying so, if it has these members.
	tagIsOptional bool
	required      []string
	only          []string // nil unless the arm allows no other members
}
