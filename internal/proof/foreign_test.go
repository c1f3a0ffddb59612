package proof

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/schema"
	"github.com/mcpwire/mcpwire/schema/validate"
)

// The codec leaves out a member that only other revisions define, so the
// reference must know of each. Every member's name is tried in every type, and
// in the objects directly within it.
func TestTheReferenceKnowsEachForeignMember(t *testing.T) {
	names, tried := memberNames(t), 0
	for _, rev := range eras.All() {
		c := newCorpus(t, rev)
		for _, name := range c.doc.Definitions() {
			d := definition{rev, name}
			if !d.hasType() {
				continue
			}
			done := map[string]bool{}
			for range 4 { // for the optional members
				root := asObject(c.valid(name))
				for _, key := range append(jsonvalue.Names(root), "") {
					object := asObject(root[key])
					if key == "" {
						object = root
					}
					if object != nil && !done[key] {
						done[key] = true
						tried += tryNames(t, d, root, object, names)
					}
				}
			}
		}
	}
	if tried < 500 {
		t.Errorf("only %d members were foreign", tried)
	}
}

// tryNames adds each name in turn to an object within root, and returns how many were foreign.
func tryNames(t *testing.T, d definition, root, object map[string]any, names []string) (tried int) {
	for _, name := range names {
		if _, taken := object[name]; taken {
			continue
		}
		object[name] = "x"
		data, _ := json.Marshal(root)
		delete(object, name)

		var pointer string
		_, err := d.unmarshal(data, func(o *genrt.Options) {
			o.Observe = func(s genrt.Stranger) {
				if s.Foreign && s.Name == name {
					pointer = s.Pointer(data)
				}
			}
		})
		if err != nil || pointer == "" {
			continue
		}
		tried++
		if known, _ := d.foreign(data); !slices.ContainsFunc(known, func(f validate.Foreign) bool { return f.Pointer == pointer }) {
			t.Errorf("%s: only the codec takes %s for another revision's", d, pointer)
		}
	}
	return tried
}

func memberNames(t *testing.T) []string {
	names := map[string]bool{}
	var collect func(node any)
	collect = func(node any) {
		items, _ := node.([]any)
		for _, child := range slices.AppendSeq(items, maps.Values(asObject(node))) {
			collect(child)
		}
		for name := range asObject(asObject(node)["properties"]) {
			names[name] = true
		}
	}
	for _, rev := range eras.All() {
		var root any
		source, err := schema.Source(string(rev))
		if err != nil || json.Unmarshal(source, &root) != nil {
			t.Fatalf("the schema of %s cannot be read: %v", rev, err)
		}
		collect(root)
	}
	return jsonvalue.Names(names)
}
