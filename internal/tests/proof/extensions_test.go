package proof

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema"
	"github.com/mcpwire/mcpwire/tables"
)

// An addedDefinition reads a value as the type that an extension names.
type addedDefinition struct{ definition }

func (d addedDefinition) hasType() bool {
	_, ok := shipped.New(d.rev, d.name)
	return ok
}

func (d addedDefinition) decode(data []byte) (func() ([]byte, error), error) {
	v, _ := shipped.New(d.rev, d.name)
	return func() ([]byte, error) { return codec.Marshal(d.rev, v) }, codec.Unmarshal(d.rev, data, v)
}

func parseTree(t *testing.T, text []byte, err error) map[string]any {
	t.Helper()
	doc, syntax := jsonvalue.Parse(text, codec.DefaultMaxDepth)
	if err := errors.Join(err, syntax); err != nil {
		t.Fatal(err)
	}
	return asObject(doc.Root)
}

func withCore(t *testing.T, definitions map[string]any) *schemagen.Document {
	t.Helper()
	doc, err := loadWithCore(t, definitions)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// loadWithCore loads definitions that may refer to those of the newest revision.
func loadWithCore(t *testing.T, definitions map[string]any) (*schemagen.Document, error) {
	const prefix = "mcp:"
	source, err := schema.Source(string(eras.Latest()))
	core := parseTree(t, bytes.ReplaceAll(source, []byte(`"#/$defs/`), []byte(`"`+prefix)), err)
	all := maps.Clone(definitions)
	for name, definition := range asObject(core["$defs"]) {
		all[prefix+name] = definition
	}
	text, _ := json.Marshal(map[string]any{"$defs": all}) // it was parsed from JSON
	return schemagen.Load(bytes.ReplaceAll(text, []byte(`"$ref":"`+prefix), []byte(`"$ref":"#/$defs/`+prefix)))
}

// extensionCorpus returns a corpus of an extension, and the names of its own definitions.
func extensionCorpus(t *testing.T, name string) (*corpus, []string) {
	source, err := schema.ExtensionSource(name)
	own := asObject(parseTree(t, source, err)["$defs"])
	c := newCorpus(t, eras.Latest())
	c.doc = withCore(t, own)
	c.Generator = c.doc.Generator(*seed)
	return c, jsonvalue.Names(own)
}

// addedSamples draws from an extension's definition: as its type if it has one,
// and in each frame that can carry it. A donor is the core's namesake, if any.
func (c *corpus) addedSamples(name string) (samples []sample) {
	if d := (addedDefinition{definition{c.rev, name}}); d.hasType() {
		samples = append(samples, sample{d, c.valid(name), c.donor(name)})
	}
	for row := range shipped.Table().At(c.rev).Rows() {
		if row.Definition == name && row.Live() {
			samples = append(samples, sample{frame{rev: c.rev, sender: row.Sender, extended: true}, c.valid(name), c.donor(name)})
		}
		if slices.ContainsFunc(row.Results(), func(r tables.Result) bool { return r.Type.String() == name }) {
			request := row.Definition
			if row.Extension == "" {
				request = "mcp:" + request
			}
			f := frame{rev: c.rev, sender: row.Sender.Peer(), request: c.Marshal(c.valid(request)), extended: true}
			samples = append(samples, sample{f, framed(map[string]any{"result": c.valid(name)}), nil})
		}
	}
	return samples
}

func TestExtensionsAgreeWithReference(t *testing.T) {
	rounds, least := testenv.Size(4, 40), testenv.Size(200, 2000)
	var seen tally
	for _, extension := range schema.Extensions() {
		c, names := extensionCorpus(t, extension)
		for _, name := range names {
			for i, ok := 0, true; i < rounds && ok; i++ {
				samples := c.addedSamples(name)
				if samples == nil {
					t.Fatalf("nothing reads %s of %s", name, extension)
				}
				for _, s := range samples {
					ok = ok && judgeWithMutants(t, c, s, &seen)
				}
			}
		}
		for _, feature := range []schemagen.Feature{schemagen.Definition, schemagen.Member, schemagen.Arm} {
			_, missed := c.Coverage(feature)
			if missed = slices.DeleteFunc(missed, func(place string) bool { return strings.Contains(place, "/mcp:") }); len(missed) > 0 && testenv.Full() {
				t.Errorf("no value had these %s: %v", feature, missed)
			}
		}
	}
	t.Log(seen.counts["all"], "judged:", seen.counts[string(valid)], valid, seen.counts[string(invalid)], invalid, seen.counts[string(beyondInt64)], beyondInt64)
	if seen.counts[string(valid)] < least || seen.counts[string(invalid)] < least {
		t.Errorf("too few verdicts: %v", seen.counts)
	}
}

// The commands find a definition by its name and revision alone.
func TestNoRevisionHasANameTwice(t *testing.T) {
	owners := map[string]string{}
	for _, extension := range schema.Extensions() {
		_, names := extensionCorpus(t, extension)
		for _, name := range names {
			_, inCore := mcptypes.New(eras.Latest(), name)
			if owner := owners[name]; owner != "" || inCore {
				t.Errorf("%s of %s is also in the core or in %q", name, extension, owner)
			}
			owners[name] = extension
		}
	}
}
