package matrix

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// Build returns the total table, or an error that lists everything the inputs
// leave open, one to a line.
func Build(in *load.Inputs, m *model.Model) (*Matrix, error) {
	b := newBuilder(in, m)
	return b.finish(b.build())
}

func newBuilder(in *load.Inputs, m *model.Model) *builder {
	return &builder{documents: in.Documents, facts: in.Facts, model: m, sent: map[cellKey]sentMessage{}}
}

func (b *builder) build() *Matrix {
	b.readSenders()
	return &Matrix{
		Revisions:    slices.Clone(b.model.Revisions),
		Extension:    b.facts.Extension,
		Methods:      b.methods(),
		Additions:    b.additions(),
		Errors:       b.errorCodes(),
		Reserved:     b.reserved(),
		Deprecations: b.deprecations(),
	}
}

func (b *builder) finish(out *Matrix) (*Matrix, error) {
	if len(b.faults) > 0 {
		return nil, errors.Join(b.faults...)
	}
	return out, nil
}

type builder struct {
	documents []*load.Document
	facts     *load.Facts
	model     *model.Model
	sent      map[cellKey]sentMessage
	faults    []error
}

// A cellKey is the address of a cell.
type cellKey struct {
	method   string
	revision int
	sender   Sender
}

// fail records a fault, once however many cells run into it.
func (b *builder) fail(pos load.Pos, format string, args ...any) {
	err := pos.Errorf(format, args...)
	if !slices.ContainsFunc(b.faults, func(e error) bool { return e.Error() == err.Error() }) {
		b.faults = append(b.faults, err)
	}
}

// failCell records a fault in one cell.
func (b *builder) failCell(pos load.Pos, at cellKey, format string, args ...any) {
	b.fail(pos, "%s at %s from the %s: %s", at.method, b.model.Revisions[at.revision], at.sender, fmt.Sprintf(format, args...))
}

// checkRevision reports a fact that names a revision with no schema.
func (b *builder) checkRevision(pos load.Pos, revision string) {
	if !slices.Contains(b.model.Revisions, revision) {
		b.fail(pos, "no schema has the revision %q", revision)
	}
}

func (b *builder) deprecations() []Deprecation {
	var list []Deprecation
	for _, feature := range jsonvalue.Names(b.facts.Deprecations) {
		d, pos := b.facts.Deprecations[feature], b.facts.At("deprecations", feature)
		b.checkRevision(pos, d.Since)
		if d.Advice == "" {
			b.fail(pos, `the deprecation of %s does not say what to do: add "advice"`, feature)
		}
		list = append(list, Deprecation{Feature: feature, Since: d.Since, Advice: d.Advice})
	}
	return list
}

// atRevision returns the entry of a map by revision that holds at a revision, and its key.
func atRevision[V any](byRevision map[string]V, revision string) (value V, since string) {
	for key, v := range byRevision {
		if key <= revision && key > since {
			value, since = v, key
		}
	}
	return value, since
}

const both = "both"

// forSender returns the entry of a map by sender, and its key, which is empty if there is none.
func forSender[V any](bySender map[string]V, s Sender) (value V, key string) {
	for _, key := range []string{string(s), both} {
		if v, ok := bySender[key]; ok {
			return v, key
		}
	}
	return value, ""
}
