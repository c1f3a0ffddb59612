package model

import (
	"errors"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// Build merges the documents into one model. Its error lists every fault that
// it found, each with its place.
//
// It first collects each revision's version of every type, newest revision first,
// because the newest names the positions that older ones leave anonymous. Then
// it merges the versions.
func Build(in *load.Inputs) (*Model, error) {
	b := newBuilder(in)
	return b.run(b.collect, b.extendRemovedTypes, b.merge, b.check, b.checkReleased, b.checkFacts)
}

func newBuilder(in *load.Inputs) *builder {
	return &builder{
		documents: in.Documents,
		model:     &Model{Revisions: in.Revisions()},
		facts:     newFacts(in.Facts),
		unmerged:  map[string]*unmergedType{},
		positions: map[string]string{},
		oneOrMany: map[string]bool{},
		docs:      map[string]string{},
		defaults:  map[string]string{},
		aliases:   map[string][]*form{},
		inherited: map[string]*Member{},
	}
}

// run stops after the first stage that finds a fault.
func (b *builder) run(stages ...func()) (*Model, error) {
	if len(b.documents) > 64 {
		return nil, b.documents[64].Pos.Errorf("at most 64 revisions can be merged")
	}
	for _, stage := range stages {
		if stage(); len(b.errs) > 0 {
			return nil, errors.Join(b.errs...)
		}
	}
	return b.model, nil
}

func (b *builder) collect() {
	for revision, document := range slices.Backward(b.documents) {
		c := &collector{
			builder: b, revision: revision, document: document,
			visited: map[visit]bool{}, expanding: map[string]bool{}, recursive: map[string]bool{},
		}
		c.collect()
	}
}

type builder struct {
	documents []*load.Document
	model     *Model
	facts     *facts
	errs      []error

	unmerged  map[string]*unmergedType // by type name
	positions map[string]string        // the type's name at each position
	oneOrMany map[string]bool          // by position
	docs      map[string]string        // by type name or position
	defaults  map[string]string        // the schema's, by position
	aliases   map[string][]*form       // by definition and revision, where it has no type of its name
	inherited map[string]*Member       // the core's member behind an extension's, by position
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
