// Package model is the generator's second stage: it merges the revisions'
// schemas into one set of named Go types. Every name and every decision is
// settled here, so that the emitters only print.
package model

// A Model is the types of all revisions, merged. Its lists are sorted, so the
// order of the input never shows. Only fields named Doc hold prose.
type Model struct {
	Revisions   []string // oldest first
	Types       []*Type
	Definitions []Definition
	Messages    []Message
	Errors      []ErrorShape
	Keys        []Key
	// Names says what has each Go name that the types take in their package.
	Names map[string]string
	// Core holds the types that an extension imports, or is nil.
	Core *Model
}

// A Key is an extension's member of a core struct, which keeps it in Extra.
type Key struct {
	Name, Holder   string // the member, and the struct
	Definition     string // of the value
	Expr           *Expr
	Doc            string
	GoName         string
	Getter, Setter string
}

// A Definition ties a schema definition's name to its Go form.
type Definition struct {
	Name string
	Revs Set
	Expr *Expr
}

// A Message is a definition with a constant method, at one revision.
type Message struct {
	Definition     string
	Revision       int
	Method         string
	Params         string // a Type's name
	ParamsRequired bool
	Doc            string
}

// An ErrorShape is a definition with a constant error code, at one revision.
type ErrorShape struct {
	Definition   string
	Revision     int
	Code         int64
	Response     bool   // it describes the whole response, not the error object
	Data         string // a Type's name, or empty if data is open
	DataRequired bool
}

// A TypeKind says what a named type is in Go.
type TypeKind int

const (
	Struct      TypeKind = iota // Members
	Union                       // a sealed interface: Arms, Tag, Choices
	Enum                        // a string type: Values
	Scalars                     // a comparable value: Underlying, whose shapes give its forms
	Defined                     // a map, slice or raw JSON with a name: Underlying
	ListOrConst                 // a struct of a list, Underlying, and a flag for each of Values
)

// A Type is one named Go type.
type Type struct {
	Name    string // as the schemas and facts spell it
	GoName  string
	Package string // the import path, if it is not the model's own
	Doc     string
	Kind    TypeKind
	Revs    Set // the revisions that have it
	Span    Set // Revs, and the later ones in which a kept method may carry it

	Deprecated *Deprecation
	Document   bool // it travels outside the protocol, so encoding/json checks it

	Members []*Member
	Rules   []MemberRule
	Closed  Set // the revisions that allow no other members

	Arms     []*Arm
	Tag      string
	Choices  []Choice
	Fallback string // the arm that lenient decoding takes when no choice fits

	Values     []EnumValue
	Underlying *Expr
}

// A Deprecation marks a type or member that the protocol discourages.
type Deprecation struct{ Since, Advice string }

// A Member is one member of a struct.
type Member struct {
	Name              string
	GoName            string // empty for a required constant, which has no field
	NullName          string // the field that tells null from absent, if it may be either
	Doc               string
	Expr              *Expr
	Revs              Set
	Required          Set
	Plain             bool   // no pointer: it is always required and never null, or a fact says so
	Shared            bool   // other revisions have the field under another name
	Alias             bool   // and an older one of those declares it
	Essential         bool   // encoding fails, rather than drop it, at a revision that lacks it
	OptionalIfLenient bool   // lenient decoding accepts its absence
	Default           string // JSON text
	Deprecated        *Deprecation
}

// A MemberRule demands at least one of some members: always, or only if the
// member When has the value Is.
type MemberRule struct {
	AnyOf    []string
	When, Is string
	Revs     Set
}

// An Arm is one struct of a union.
type Arm struct {
	Type string
	Revs Set
	// Recheck says when a value of this arm, once written, could read back as
	// another arm and so must be checked against the union again.
	Recheck Recheck
}

// A Recheck says when an encoded arm must be checked against its union again.
type Recheck int

const (
	RecheckNever Recheck = iota
	RecheckIfExtra
	RecheckAlways
)

// A Choice selects an arm. A union's choices exclude each other when tried in order.
type Choice struct {
	Tagged bool       // the choice looks at the union's tag
	Values []string   // the tag's values
	Absent bool       // or the tag is absent
	Has    [][]string // the paths of members that must be present
	Arm    string
	Revs   Set
}

// An EnumValue is one constant of an enum.
type EnumValue struct {
	Value, GoName string
	Revs          Set
}

// An ExprKind says what an unnamed type is in Go.
type ExprKind int

const (
	String ExprKind = iota
	Base64
	Bool
	Int
	Float
	ID
	Const     // Value
	Raw       // Shapes
	Slice     // Elem
	Map       // Elem
	OneOrMany // Elem, Many
	Named     // Name
)

// An Expr is the type of a member or an element.
type Expr struct {
	Kind     ExprKind
	Name     string
	Value    string
	Elem     *Expr
	Revs     Set
	Nullable Set
	Many     Set // the revisions that allow the list form
	Bounds   []Bound
	Shapes   []RawShape
}

// A Bound is the limits that some revisions put on a value.
type Bound struct {
	Limits
	Revs Set
}

// A RawShape is what some revisions demand of JSON that stays text.
type RawShape struct {
	Shape *Shape // nil allows anything
	Revs  Set
}

// A Shape constrains raw JSON.
type Shape struct {
	Kinds     Kinds
	Values    []string // of a string, if it is limited to some
	Members   []ShapeMember
	Elem      *Shape // of an array's items, or an object's other members
	Subschema bool   // a boolean here has an object form
}

// A ShapeMember constrains one member of a raw object.
type ShapeMember struct {
	Name     string
	Required bool
	Shape    *Shape
}

// Kinds is a set of JSON kinds.
type Kinds uint8

const (
	KindNull Kinds = 1 << iota
	KindBool
	KindInteger
	KindFraction
	KindString
	KindArray
	KindObject

	KindNumber = KindInteger | KindFraction
	KindAny    = KindObject<<1 - 1
)
