package schema_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/schema"
)

// A document is one revision's schema, parsed and ready to compile.
type document struct {
	definitions map[string]any
	compiler    *jsonschema.Compiler
}

const documentURL = "urn:mcpwire:schema"

func open(t *testing.T, revision string) document {
	t.Helper()
	source, err := schema.Source(revision)
	if err != nil {
		t.Fatal(err)
	}
	root, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(documentURL, root); err != nil {
		t.Fatal(err)
	}
	definitions := object(object(root)["$defs"])
	if len(definitions) == 0 {
		t.Fatalf("%s has no definitions", revision)
	}
	return document{definitions, compiler}
}

func (d document) compile(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	compiled, err := d.compiler.Compile(documentURL + "#/$defs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// object returns v as a JSON object, or nil if it is something else.
func object(v any) map[string]any {
	members, _ := v.(map[string]any)
	return members
}

func TestEveryDefinitionCompiles(t *testing.T) {
	for _, revision := range schema.Revisions() {
		t.Run(revision, func(t *testing.T) {
			doc := open(t, revision)
			for name := range doc.definitions {
				if draft := doc.compile(t, name).DraftVersion; draft != 2020 {
					t.Errorf("%s is read as draft %d, want 2020", name, draft)
				}
			}
		})
	}
}

func TestEverythingIsDescribed(t *testing.T) {
	// The generator completes "Tool is ..." with the description.
	phrase := regexp.MustCompile(`^(A|An|The|Whether) [^\n]+\.$`)
	for _, revision := range schema.Revisions() {
		check := func(pointer string, node any) {
			if text, _ := object(node)["description"].(string); !phrase.MatchString(text) {
				t.Errorf("%s %s: description %q does not match %s", revision, pointer, text, phrase)
			}
		}
		for name, definition := range open(t, revision).definitions {
			check("/"+name, definition)
			visitMembers("/"+name, object(definition), check)
		}
	}
}

// visitMembers calls visit for every member that node declares, at any depth.
func visitMembers(pointer string, node map[string]any, visit func(pointer string, member any)) {
	if node == nil || node["$ref"] != nil {
		return // keywords beside a reference only narrow members declared elsewhere
	}
	for name, member := range object(node["properties"]) {
		at := pointer + "/properties/" + name
		visit(at, member)
		visitMembers(at, object(member), visit)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		visitMembers(pointer+"/"+keyword, object(node[keyword]), visit)
	}
	for _, keyword := range []string{"allOf", "anyOf"} {
		parts, _ := node[keyword].([]any)
		for i, part := range parts {
			visitMembers(fmt.Sprintf("%s/%s/%d", pointer, keyword, i), object(part), visit)
		}
	}
}

func TestRevisionsAreTheEmbeddedSchemas(t *testing.T) {
	var want []string
	for _, revision := range schema.Revisions() {
		want = append(want, revision+".json")
	}
	want = append(want, "errata.json", "facts.json")
	got, err := fs.Glob(schema.FS(), "*")
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("embedded files = %v, %v; want %v", got, err, want)
	}
}

func TestSourceRefusesWhatIsNotARevision(t *testing.T) {
	for _, name := range []string{"", "2099-01-01", "facts", "2025-11-25.json", "./2025-11-25"} {
		_, err := schema.Source(name)
		if want := fmt.Sprintf("unknown revision %q", name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Source(%q) error = %v, want %s", name, err, want)
		}
	}
}
