package proof

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

// An erratum is a defect in an extension's published schema.
type erratum struct {
	ID, Schema string
	Edits      []struct {
		At      []string
		Replace any
	}
}

func readErrata(t *testing.T, extension string) []erratum {
	var file struct{ Errata []erratum }
	text, err := os.ReadFile("../../../schema/ext/errata.json")
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(file.Errata, func(e erratum) bool { return e.Schema != extension })
}

// corrected returns the published definitions after some errata.
func corrected(t *testing.T, extension string, errata []erratum) map[string]any {
	text, err := os.ReadFile(filepath.Join(testenv.ExtensionsDir(t), extension, "schema.json"))
	definitions := asObject(parseTree(t, text, err)["$defs"])
	for _, e := range errata {
		for _, edit := range e.Edits {
			for _, pointer := range edit.At {
				path := jsonptr.Split(pointer)
				if jsonvalue.At(definitions, path...) == nil {
					t.Fatalf("%s: there is no %s", e.ID, pointer)
				}
				parentOf(definitions, path)[path[len(path)-1]] = edit.Replace
			}
		}
	}
	return definitions
}

// An encoding is what the codec wrote for a generated value of a definition.
type encoding struct {
	name string
	text []byte
	tree any
}

// rareRequests has a fraction at a depth that generated values seldom reach.
const rareRequests = `{"k":{"method":"sampling/createMessage","params":{"messages":[],"maxTokens":1,"metadata":{"p":0.9}}}}`

// encodings passes generated values through the Go types.
func encodings(t *testing.T, c *corpus, names []string) (all []encoding) {
	for _, name := range names {
		for i := range 150 {
			s := c.addedSamples(name)[0]
			if i == 0 && name == "InputRequiredTask" {
				asObject(s.value)["inputRequests"] = parseTree(t, []byte(rareRequests), nil)
			}
			encode, err := s.subject.decode(c.Marshal(s.value))
			if isBeyondInt64(err, s.value) {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			text, err := encode()
			if err != nil {
				t.Fatal(err)
			}
			doc, _ := jsonvalue.Parse(text, codec.DefaultMaxDepth) // the codec wrote it
			all = append(all, encoding{name, text, doc.Root})
		}
	}
	return all
}

// disagreement returns an encoding that the published schema refuses, or else a
// request that it takes without _meta.
func disagreement(published *schemagen.Document, all []encoding) error {
	for _, w := range all {
		if !published.Accepts(w.name, w.tree) {
			return fmt.Errorf("its %s refuses %s", w.name, w.text)
		}
		if params := asObject(asObject(w.tree)["params"]); asObject(w.tree)["id"] != nil && params != nil {
			meta := params["_meta"]
			delete(params, "_meta")
			accepted := published.Accepts(w.name, w.tree)
			if params["_meta"] = meta; accepted {
				return fmt.Errorf("its %s needs no _meta", w.name)
			}
		}
	}
	return nil
}

func TestExtensionsAreValidAsPublished(t *testing.T) {
	for _, extension := range []string{"tasks", "apps"} {
		errata := readErrata(t, extension)
		published := corrected(t, extension, errata)
		c, names := extensionCorpus(t, extension)
		names = slices.DeleteFunc(names, func(name string) bool { return published[name] == nil })
		all := encodings(t, c, names)
		t.Logf("%s: %d values of %d definitions", extension, len(all), len(names))
		if err := disagreement(withCore(t, published), all); err != nil || len(all) < 1000 {
			t.Errorf("%s, on %d values: %v", extension, len(all), err)
		}
		for i, e := range errata {
			rest := corrected(t, extension, slices.Delete(slices.Clone(errata), i, i+1))
			if doc, err := loadWithCore(t, rest); err == nil && disagreement(doc, all) == nil {
				t.Errorf("no value needs the erratum %s", e.ID)
			}
		}
	}
}
