// Package load is the generator's first stage: it reads schemas, facts and
// errata into values that remember where they came from.
package load

import "encoding/json"

// Inputs is everything that one run of the generator reads.
type Inputs struct {
	Documents []*Document // oldest revision first
	Facts     *Facts
}

// Revisions lists the documents' revisions, oldest first.
func (in *Inputs) Revisions() (revisions []string) {
	for _, doc := range in.Documents {
		revisions = append(revisions, doc.Revision)
	}
	return revisions
}

// A Document is one revision's schema, with any errata applied.
type Document struct {
	Revision    string
	Pos         Pos
	Definitions map[string]*Schema
}

// A Schema is one JSON Schema node. The boolean schema true is the zero
// Schema, and false is one with Never set.
type Schema struct {
	Pos         Pos
	Description string
	Never       bool
	Ref         string // the name of a definition of the same document
	Types       []string
	Const       json.RawMessage
	Enum        []json.RawMessage
	Format      string
	Default     json.RawMessage // only in an extension

	Minimum, Maximum json.Number
	Above, Below     json.Number // the exclusive ends

	MinLength, MaxLength json.Number
	Pattern              string

	Items              *Schema
	MinItems, MaxItems json.Number

	Properties map[string]*Schema
	Required   []string
	Additional *Schema
	Sealed     bool // unevaluatedProperties is false

	AllOf, AnyOf []*Schema
	Exclusive    bool // AnyOf was written as oneOf
	Not          *Schema
	If, Then     *Schema
}
