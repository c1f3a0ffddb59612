package model

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// Build merges the documents into one model. Its error lists every fault that
// it found, each with its place.
//
// It first collects each revision's view of every type, newest revision first,
// because the newest names the positions that older ones leave anonymous. Then
// it merges the views.
func Build(in *load.Inputs) (*Model, error) {
	if len(in.Documents) > 64 {
		return nil, in.Documents[64].Pos.Errorf("at most 64 revisions can be merged")
	}
	b := &builder{
		model:     new(Model),
		facts:     newFacts(in.Facts),
		drafts:    map[string]*draft{},
		positions: map[string]string{},
		oneOrMany: map[string]bool{},
		docs:      map[string]string{},
		aliases:   map[string][]*form{},
	}
	for _, document := range in.Documents {
		b.model.Revisions = append(b.model.Revisions, document.Revision)
	}
	for revision, document := range slices.Backward(in.Documents) {
		c := &collector{builder: b, revision: revision, document: document, visited: map[visit]bool{}, expanding: map[string]bool{}}
		c.collect()
	}
	for _, stage := range []func(){b.carry, b.merge, b.check} {
		if len(b.errs) == 0 {
			stage()
		}
	}
	if len(b.errs) > 0 {
		return nil, errors.Join(b.errs...)
	}
	return b.model, nil
}

type builder struct {
	model *Model
	facts *facts
	errs  []error

	drafts    map[string]*draft  // by type name
	positions map[string]string  // the type's name at each position
	oneOrMany map[string]bool    // by position
	docs      map[string]string  // by type name or position
	aliases   map[string][]*form // by definition and revision, where it has no type of its name
}

func (b *builder) errorf(pos load.Pos, format string, args ...any) {
	err := pos.Errorf(format, args...)
	if !slices.ContainsFunc(b.errs, func(seen error) bool { return seen.Error() == err.Error() }) {
		b.errs = append(b.errs, err)
	}
}

// describe keeps the first description, which is the newest revision's.
func (b *builder) describe(key, doc string) {
	if b.docs[key] == "" {
		b.docs[key] = strings.TrimSpace(doc)
	}
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
