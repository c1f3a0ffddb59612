package schemagen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

const tree = `{
	"$schema": "http://json-schema.org/draft-07/schema#",
	"$ref": "#/definitions/a node",
	"definitions": {"a node": {
		"type": "object", "required": ["id"], "additionalProperties": false,
		"properties": {
			"id": {"type": "string", "pattern": "^[a-f]{4}-\\d+$", "format": "email"},
			"size": {"type": "integer", "exclusiveMinimum": 1000, "multipleOf": 7},
			"kind": {"oneOf": [{"const": "leaf"}, {"type": "array", "items": [{"type": "null"}], "minItems": 1}]},
			"children": {"type": "array", "items": {"$ref": "#"}, "uniqueItems": true},
			"impossible": {"type": "string", "not": {"type": "string"}}
		}}}}`

func Example() {
	doc, err := schemagen.Load([]byte(`{"properties": {"n": {"anyOf": [{"type": "null"}, {"minimum": 5}]}}}`))
	if err != nil {
		log.Fatal(err)
	}
	g := doc.Generator(1)
	for range 20 {
		if _, err := g.Value(schemagen.Root); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(g.Coverage(schemagen.Arm))
	// Output: 2 []
}

func load(t *testing.T, source []byte) *schemagen.Document {
	t.Helper()
	doc, err := schemagen.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func value(t *testing.T, g *schemagen.Generator) any {
	t.Helper()
	v, err := g.Value(schemagen.Root)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestValuesAreSeededAndCoverageIsTrue(t *testing.T) {
	doc := load(t, []byte(tree))
	g, twin := doc.Generator(7), doc.Generator(7)
	for range 100 {
		v := value(t, g)
		data := g.Marshal(v)
		if again := twin.Marshal(value(t, twin)); !bytes.Equal(data, again) {
			t.Fatalf("one seed gave %s and %s", data, again)
		}
		if parsed, err := jsonvalue.Parse(data, 64); err != nil || jsonvalue.Key(parsed.Root) != jsonvalue.Key(v) {
			t.Fatalf("%v was written as %s: %v", v, data, err)
		}
	}
	if n, missed := g.Coverage(schemagen.Member); n != 4 || !slices.Equal(missed, []string{"#/definitions/a%20node/properties/impossible"}) {
		t.Errorf("covered %d members and missed %v", n, missed)
	}
}

func TestImpossibleSchemasEnd(t *testing.T) {
	for _, source := range []string{`false`, `{"type":"object","required":["a"],"properties":{"a":{"anyOf":[{"$ref":"#"},{"$ref":"#"}]}}}`} {
		if v, err := load(t, []byte(source)).Generator(1).Value(schemagen.Root); err == nil {
			t.Errorf("%s gave %v", source, v)
		}
	}
}

func TestEveryMutationCanSpoil(t *testing.T) {
	doc := load(t, []byte(tree))
	g := doc.Generator(1)
	for _, m := range schemagen.Mutations() {
		spoiled := 0
		for range 50 {
			v := value(t, g)
			before := jsonvalue.Key(v)
			if mutant, ok := g.Mutate(m, v, map[string]any{"new": true}); ok && !doc.Accepts(schemagen.Root, mutant) {
				spoiled++
			}
			if jsonvalue.Key(v) != before {
				t.Fatalf("%s changed its argument", m)
			}
		}
		if spoiled == 0 {
			t.Errorf("%s spoiled nothing", m)
		}
	}
}

func TestRealToolsAreCovered(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(testenv.DataDir(t), "tools", "github-mcp-server.json"))
	if err != nil {
		t.Fatal(err)
	}
	var list struct {
		Tools []struct {
			Name        string
			InputSchema json.RawMessage
		}
	}
	if err := json.Unmarshal(data, &list); err != nil || len(list.Tools) == 0 {
		t.Fatalf("read %d tools: %v", len(list.Tools), err)
	}
	for _, tool := range list.Tools {
		g := load(t, tool.InputSchema).Generator(1)
		for range 60 {
			value(t, g)
		}
		for _, feature := range []schemagen.Feature{schemagen.Member, schemagen.Arm} {
			if _, missed := g.Coverage(feature); missed != nil {
				t.Errorf("%s: missed %v", tool.Name, missed)
			}
		}
	}
}
