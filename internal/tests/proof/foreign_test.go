package proof

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema"
	"github.com/mcpwire/mcpwire/schema/validate"
)

// The codec leaves out a member that only other revisions define, and the
// reference must name the same. Every member's name is tried in every type, and
// in the objects directly within it.
func TestBothFindTheSameForeignMembers(t *testing.T) {
	names, foreign := memberNames(t), 0
	parts, turn := testenv.Size(12, 1), 0 // each object is tried with one part of the names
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
				places := map[string]any{"": root}
				for key, member := range root {
					places[jsonptr.Step(key)] = member
				}
				for _, at := range jsonvalue.Names(places) {
					if asObject(places[at]) != nil && !done[at] {
						done[at] = true
						turn = (turn + 1) % parts
						foreign += tryNames(t, d, root, at, names[turn*len(names)/parts:(turn+1)*len(names)/parts])
					}
				}
			}
		}
	}
	if foreign < testenv.Size(30, 500) {
		t.Errorf("only %d members were foreign", foreign)
	}
}

// tryNames adds each name in turn to the object at a pointer, and returns how many were foreign.
func tryNames(t *testing.T, d definition, root map[string]any, at string, names []string) (foreign int) {
	object := asObject(jsonvalue.At(root, jsonptr.Split(at)...))
	for _, name := range names {
		if _, taken := object[name]; taken {
			continue
		}
		object[name] = "x"
		data, _ := json.Marshal(root)
		pointer := at + jsonptr.Step(name)
		isEnvelope := isEmbeddedEnvelope(root, jsonptr.Split(pointer))
		delete(object, name)

		byCodec := false
		_, err := d.unmarshal(data, func(o *genrt.Options) {
			o.Observe = func(s genrt.UndefinedMember) { byCodec = byCodec || s.Foreign && s.Pointer(data) == pointer }
		})
		if err != nil || isEnvelope {
			continue
		}
		known, _ := d.foreign(data)
		if byReference := slices.ContainsFunc(known, func(f validate.Foreign) bool { return f.Pointer == pointer }); byReference != byCodec {
			t.Errorf("%s: is %s another revision's? The codec says %t, the reference %t", d, pointer, byCodec, byReference)
		} else if byCodec {
			foreign++
		}
	}
	return foreign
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
