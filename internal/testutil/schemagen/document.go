// Package schemagen makes test values from any JSON Schema document: valid ones,
// with a measure of how much of the schema they cover, and mutants of them that
// may or may not be valid. A [Random] makes the schemas too. The same seed gives
// the same values.
//
// Values are trees as package jsonvalue holds them. The generator follows the
// keywords that describe a shape, and meets the others, such as "not" and "if",
// by trying again until the reference validator agrees.
package schemagen

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// Root names the document's own schema, as if it were a definition.
const Root = ""

const documentURL = "schemagen:///schema.json"

// A Document is a compiled schema. It is safe for concurrent use.
type Document struct {
	definitions map[string]*jsonschema.Schema
	features    map[*jsonschema.Schema]Feature
	members     map[*jsonschema.Schema][]string // sorted, since map order would spoil the seed
	tags        []string                        // every string that "const" or "enum" asks for
}

// A Feature is a kind of schema part whose coverage is measured.
type Feature string

// The features.
const (
	Definition Feature = "definitions"
	Member     Feature = "members"
	Arm        Feature = "arms"
)

// Load compiles a schema. Its dialect is 2020-12 unless it declares another.
func Load(source []byte) (*Document, error) {
	doc, err := jsonvalue.Parse(source, 512)
	if err != nil {
		return nil, fmt.Errorf("schemagen: %w", err)
	}
	c := jsonschema.NewCompiler()
	c.UseLoader(nil)
	c.UseRegexpEngine(compilePattern)
	if err := c.AddResource(documentURL, doc.Root); err != nil {
		return nil, err
	}
	d := &Document{
		definitions: map[string]*jsonschema.Schema{},
		features:    map[*jsonschema.Schema]Feature{},
		members:     map[*jsonschema.Schema][]string{},
	}
	for name, fragment := range fragments(doc.Root) {
		s, err := c.Compile(documentURL + "#" + fragment)
		if err != nil {
			return nil, fmt.Errorf("schemagen: %w", err)
		}
		d.definitions[name] = s
		d.index(s)
		if name != Root {
			d.features[s] = Definition
		}
	}
	slices.Sort(d.tags)
	d.tags = slices.Compact(d.tags)
	return d, nil
}

// fragments maps each definition to its place, as a URL spells it.
func fragments(root any) map[string]string {
	places := map[string]string{Root: ""}
	object, _ := root.(map[string]any)
	for _, keyword := range []string{"definitions", "$defs"} {
		definitions, _ := object[keyword].(map[string]any)
		for name := range definitions {
			places[name] = (&url.URL{Fragment: jsonptr.Join([]string{keyword, name})}).EscapedFragment()
		}
	}
	return places
}

// index notes the features and tags that can be reached from s.
func (d *Document) index(s *jsonschema.Schema) {
	if _, seen := d.members[s]; seen || s == nil {
		return
	}
	d.members[s] = jsonvalue.Names(s.Properties)
	s.Format = nil // draft-07 would assert it
	for _, value := range constants(s) {
		if tag, ok := value.(string); ok {
			d.tags = append(d.tags, tag)
		}
	}
	for _, member := range s.Properties {
		if member.Bool == nil || *member.Bool {
			d.features[member] = Member
		}
		d.index(member)
	}
	for _, arm := range slices.Concat(s.AnyOf, s.OneOf) {
		d.features[arm] = Arm
		d.index(arm)
	}
	prefix, rest := itemsOf(s)
	additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
	for _, part := range slices.Concat(s.AllOf, prefix, []*jsonschema.Schema{s.Ref, rest, additional}) {
		d.index(part)
	}
}

// Definitions returns the names in "$defs" and "definitions", sorted.
func (d *Document) Definitions() []string {
	return jsonvalue.Names(d.definitions)[1:] // Root sorts first
}

// Accepts reports the reference validator's verdict on a value. An unknown
// definition accepts nothing.
func (d *Document) Accepts(definition string, value any) bool {
	s := d.definitions[definition]
	return s != nil && s.Validate(value) == nil
}

func constants(s *jsonschema.Schema) []any {
	switch {
	case s.Const != nil:
		return []any{*s.Const}
	case s.Enum != nil:
		return s.Enum.Values
	}
	return nil
}

// itemsOf reads an array's item schemas in any dialect.
func itemsOf(s *jsonschema.Schema) (prefix []*jsonschema.Schema, rest *jsonschema.Schema) {
	switch items := s.Items.(type) {
	case *jsonschema.Schema:
		return nil, items
	case []*jsonschema.Schema:
		rest, _ = s.AdditionalItems.(*jsonschema.Schema)
		return items, rest
	}
	return s.PrefixItems, s.Items2020
}

func placeOf(s *jsonschema.Schema) string { return strings.TrimPrefix(s.Location, documentURL) }

type pattern struct{ *regexp2.Regexp }

func compilePattern(source string) (jsonschema.Regexp, error) {
	re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	return pattern{re}, err
}

func (p pattern) MatchString(text string) bool {
	matched, err := p.Regexp.MatchString(text)
	return matched && err == nil
}
