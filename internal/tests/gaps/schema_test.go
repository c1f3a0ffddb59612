package gaps

import (
	"iter"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema"
)

// definitionsAt returns the $defs of a revision's schema.
func definitionsAt(t *testing.T, rev eras.Revision) []byte {
	source, err := schema.Source(string(rev))
	if err != nil {
		t.Fatal(err)
	}
	return rawjson.Find(source, "$defs")
}

// each yields a zero value of every generated type that is a T, with the newest revision that has it.
func each[T codec.Value](t *testing.T) iter.Seq2[T, eras.Revision] {
	return func(yield func(T, eras.Revision) bool) {
		seen := map[string]bool{}
		for _, rev := range slices.Backward(eras.All()) {
			for name := range rawjson.Members(definitionsAt(t, rev)) {
				v, _ := mcptypes.New(rev, string(name))
				if typed, ok := v.(T); ok && !seen[v.WireType().Name] {
					seen[v.WireType().Name] = true
					if !yield(typed, rev) {
						return
					}
				}
			}
		}
		if len(seen) == 0 {
			t.Errorf("no definition is a %T", new(T))
		}
	}
}
