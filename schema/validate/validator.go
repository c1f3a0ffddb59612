// Package validate checks MCP messages, tool definitions and tool arguments
// against JSON Schema, and says what is wrong in words that a person, or a
// model, can act on.
//
//   - A [Validator] checks a value against a named definition, or a frame against
//     its table row, at one revision. It also finds the members that belong to
//     another revision.
//   - [Compile] prepares a tool's inputSchema or outputSchema. The schema is not
//     trusted: it can open nothing, and its cost is bounded by [Limits].
//   - [Tools] applies the rules for tool definitions that no schema states.
//
// Invalid input gives an [*Error] that lists the faults with their JSON pointers.
// A fault inside a union is reported at the member that is wrong.
//
// The codec already validates messages as it decodes, but stops at the first
// fault. This package is for tools, tests and schemas known only at run time. A
// [Schema] checks the text directly, and allocates nothing for a valid value.
package validate

import (
	"cmp"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"
)

// A Validator checks messages against the schemas of the protocol. Each
// revision's schema is compiled on first use, once for the whole program. A
// Validator is safe for concurrent use.
type Validator struct {
	table *tables.Table
	added []*extension // the last added is first
}

// New returns a Validator whose frames follow the table, or [tables.Core] if that is nil.
func New(table *tables.Table) *Validator {
	return &Validator{table: cmp.Or(table, tables.Core())}
}

// Value checks data against a definition of the revision's schema or of an
// extension, given by its published name, such as "CallToolResult". Invalid data is an [*Error].
//
// Text that has no single meaning is invalid too: a repeated member, or bytes
// that are not UTF-8.
func (v *Validator) Value(rev eras.Revision, definition string, data []byte) error {
	s, err := v.valueSubject(rev, definition, data)
	if err != nil {
		return err
	}
	return s.validate()
}

// Frame checks a frame: its envelope, that its sender may send its method at its
// revision, and its params, result or error data. An invalid one is an [*Error].
func (v *Validator) Frame(f Frame) error {
	s, err := v.frameSubject(f)
	if err != nil {
		return err
	}
	return s.validate()
}

// A Foreign is a member that its own revision does not define, but another does.
// That is legal, yet it shows a sender that did not adapt to its peer.
type Foreign struct {
	Pointer   string
	Revisions []eras.Revision // those that define it, oldest first
}

// ForeignInValue lists the members of data that only another revision defines,
// sorted. The data need not be valid. Members that no revision defines are not
// listed, and neither is anything inside a tool's schemas or a task's payload.
func (v *Validator) ForeignInValue(rev eras.Revision, definition string, data []byte) ([]Foreign, error) {
	s, err := v.valueSubject(rev, definition, data)
	if err != nil {
		return nil, err
	}
	return s.foreign()
}

// ForeignInFrame is like [Validator.ForeignInValue], for a frame.
func (v *Validator) ForeignInFrame(f Frame) ([]Foreign, error) {
	s, err := v.frameSubject(f)
	if err != nil {
		return nil, err
	}
	return s.foreign()
}

func (v *Validator) valueSubject(rev eras.Revision, definition string, data []byte) (*subject, error) {
	s, err := newSubject(rev, data)
	if err != nil {
		return nil, err
	}
	s.schema, err = v.definition(s.catalog, definition)
	return s, err
}
