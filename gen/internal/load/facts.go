package load

import (
	"go/token"
	"maps"
	"slices"
	"time"
)

const factsFile = "facts.json"

// Facts is a facts file: what the generator must know and no schema says.
type Facts struct {
	Version int `json:"version"`
	// ModernSince is the date of the first revision of the modern era.
	ModernSince string    `json:"modernSince"`
	Types       TypeFacts `json:"types"`
	MethodFacts
	// Keys holds an extension's members of core types, by Go name.
	Keys map[string]Key `json:"-"`

	root *node
}

// At returns the place of the fact that a path of keys and indexes leads to.
// For a missing fact, the pointer says where to add it.
func (f *Facts) At(path ...string) Pos {
	root := f.root
	if root == nil {
		root = &node{pos: Pos{File: factsFile}}
	}
	return root.at(path...)
}

func parseFacts(root *node) (*Facts, error) {
	facts := &Facts{root: root}
	if err := decodeFile(root, facts); err != nil {
		return nil, err
	}
	if err := checkRevision(facts.At("modernSince"), facts.ModernSince); err != nil {
		return nil, err
	}
	if err := facts.checkFields(); err != nil {
		return nil, err
	}
	if released := facts.Types.Released; released != "" {
		return facts, checkRevision(facts.At("types", "released"), released)
	}
	return facts, nil
}

// checkFields refuses a field or constant that no other package could use.
func (f *Facts) checkFields() error {
	for _, position := range slices.Sorted(maps.Keys(f.Types.Fields)) {
		if name := f.Types.Fields[position]; !token.IsExported(name) {
			return f.At("types", "fields", position).Errorf("want an exported Go name, found %q", name)
		}
	}
	return nil
}

func isRevision(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

func checkRevision(pos Pos, s string) error {
	if !isRevision(s) {
		return pos.Errorf("want a revision (YYYY-MM-DD), found %q", s)
	}
	return nil
}
