// Package features derives the lists that dispatch, check and probe need beyond
// a table's rows, and reports each feature of a schema that the facts leave out of them.
package features

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// Features are the lists. Only Lists and Marks cover the extensions too.
type Features struct {
	Flags       []matrix.Capability // those that are booleans
	Needs       []Need
	Changes     []Change
	Inputs      []Input
	Lists       []List
	Marks       []Mark
	MetaKeys    []*model.Member
	ModernCodes []string // the errors that no legacy revision has

	// What no legacy revision has in a request's _meta, and in every result.
	ModernRequestMeta []*model.Member
	ModernResult      [][]string
}

// A Source is the types and the table of the core or of an extension.
type Source struct {
	Types *model.Model
	Table *matrix.Matrix
}

// A Change is a notification that a member of the filter asks for.
type Change struct {
	Method string
	Member *model.Member
}

// An Input is an arm of the union of input requests.
type Input struct {
	Method string
	Arm    *model.Type
	Params *model.Member
}

type builder struct {
	Features
	Source
	inputs *load.Inputs
	faults []error
}

// Build returns the features, or an error that lists every missing fact.
func Build(in *load.Inputs, core Source, extensions []Source) (*Features, error) {
	b := &builder{Source: core, inputs: in}
	b.capabilities()
	b.changes()
	b.inputRequests()
	b.meta()
	b.modernCodes()
	sources := append([]Source{core}, extensions...)
	b.lists(sources)
	b.marks(sources)
	return &b.Features, errors.Join(b.faults...)
}

func (b *builder) fail(pos load.Pos, format string, args ...any) {
	b.faults = append(b.faults, pos.Errorf(format, args...))
}

// named returns the type that a fact under "messages" names. If there is none it
// records that, and returns a type with no members.
func (b *builder) named(name string, path ...string) *model.Type {
	t := b.Types.Type(name)
	if t == nil {
		b.fail(b.inputs.Facts.At(append([]string{"messages"}, path...)...), "want the name of a definition, found %q", name)
	}
	return cmp.Or(t, new(model.Type))
}

// firstLive returns a method's oldest live cell, which is the client's if both sides send it.
func firstLive(m *matrix.Method) matrix.Cell {
	return m.Cells[slices.IndexFunc(m.Cells, matrix.Cell.Live)]
}

func (b *builder) changes() {
	filter := b.named(b.inputs.Facts.Messages.Filter, "filter")
	for _, member := range filter.Members {
		before := len(b.Changes)
		for _, m := range b.Table.Methods {
			if firstLive(m).Filter == member.Name {
				b.Changes = append(b.Changes, Change{m.Method, member})
			}
		}
		if len(b.Changes) == before {
			b.fail(b.inputs.Facts.At("methods"), `%s.%s asks for no notification, so it would never be granted: add "filter": %[2]q to the one that it asks for`, filter.Name, member.Name)
		}
	}
}

func (b *builder) inputRequests() {
	for _, m := range b.Table.Methods {
		for _, c := range slices.Backward(m.Cells) {
			if c.Live() && c.Kind == matrix.InputRequest {
				arm := b.Types.Type(c.Definition)
				b.Inputs = append(b.Inputs, Input{m.Method, arm, arm.Member("params")})
				break
			}
		}
	}
}

func (b *builder) isModern(revision string) bool { return revision >= b.inputs.Facts.ModernSince }

func (b *builder) modernCodes() {
	for _, e := range b.Table.Errors {
		if b.isModern(e.Codes[0].Revision) {
			b.ModernCodes = append(b.ModernCodes, e.GoName)
		}
	}
}
