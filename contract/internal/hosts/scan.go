package hosts

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// An occurrence is a construct at some place, whether or not any host minds it.
type occurrence struct {
	construct   string
	tool, place jsonfile.Value
	count       int    // for a rule with a limit
	name        string // for a rule with a pattern
}

// A scanner finds the constructs in a list of tools, valid or not.
type scanner struct {
	found            []occurrence
	tool             jsonfile.Value
	optional, unions int // properties, in all tools
}

// note records a construct if its place exists.
func (s *scanner) note(construct string, place jsonfile.Value) { s.noteCount(construct, place, 0) }

func (s *scanner) noteCount(construct string, place jsonfile.Value, count int) {
	if place.Exists() {
		s.found = append(s.found, occurrence{construct: construct, tool: s.tool, place: place, count: count})
	}
}

func (s *scanner) noteName(construct string, place jsonfile.Value, name string) {
	s.found = append(s.found, occurrence{construct: construct, tool: s.tool, place: place, name: name})
}

func scan(tools jsonfile.Value) []occurrence {
	s := new(scanner)
	for _, tool := range tools.Children() {
		s.tool = tool
		s.scanTexts()
		s.scanInput()
		s.scanOutput()
	}
	s.tool = jsonfile.Value{}
	s.noteCount("tool-count", tools, len(tools.Children()))
	s.noteCount("optional-count", tools, s.optional)
	s.noteCount("union-count", tools, s.unions)
	return s.found
}

func isEmptyString(value jsonfile.Value) bool {
	return value.Kind() == jsonfile.String && value.Text() == ""
}

func (s *scanner) scanTexts() {
	if name := s.tool.Find("name"); isEmptyString(name) {
		s.note("name-empty", name)
	} else if name.Exists() {
		s.noteName("name-characters", name, name.Text())
		s.noteCount("name-length", name, utf8.RuneCountInString(name.Text()))
	}
	if description := s.tool.Find("description"); isEmptyString(description) {
		s.note("description-empty", description)
	} else {
		s.noteCount("description-length", description, utf8.RuneCountInString(description.Text()))
	}
}

func (s *scanner) scanInput() {
	root := s.tool.Find("inputSchema")
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		s.note("root-combinator", root.Find(keyword))
	}
	s.note("root-condition", root.Find("not"))
	s.note("root-condition", root.Find("if"))
	for _, argument := range root.Find("properties").Children() {
		s.noteName("argument-name", argument, argument.Name())
	}
	properties, enumValues, targets := 0, 0, map[string]bool{}
	w := walk(root, func(schema jsonfile.Value) {
		properties += len(schema.Find("properties").Children())
		enumValues += len(schema.Find("enum").Children())
		if ref := schema.Find("$ref"); ref.Exists() && !targets[ref.Text()] { // each definition is one cause
			targets[ref.Text()] = true
			s.note("ref", ref)
		}
		s.scanBooleanProperties(schema)
		s.scanPatterns(schema)
		s.scanKeywords(schema)
		s.scanEnum(schema)
		s.scanObject(schema)
	})
	for _, ref := range w.recursions {
		s.note("recursion", ref)
	}
	s.noteCount("property-count", root, properties)
	s.noteCount("enum-count", root, enumValues)
	s.noteCount("nesting", root, w.levels[root])
}

// scanOutput looks only for what troubles a client, since no model is shown an output schema.
func (s *scanner) scanOutput() {
	root := s.tool.Find("outputSchema")
	if dialect := root.Find("$schema"); dialect.Text() != "" && !strings.Contains(dialect.Text(), "2020-12") {
		s.note("output-dialect", dialect)
	}
	walk(root, func(schema jsonfile.Value) {
		s.scanBooleanProperties(schema)
		s.scanPatterns(schema)
	})
}

func (s *scanner) scanBooleanProperties(schema jsonfile.Value) {
	for _, property := range schema.Find("properties").Children() {
		if property.Kind() == jsonfile.Bool {
			s.note("boolean-schema", property)
		}
	}
}

// patternPart matches an escape, a whole class, or the start of a group with a question mark.
var patternPart = regexp.MustCompile(`(?s)\\k<|\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|P=)`)

func (s *scanner) scanPatterns(schema jsonfile.Value) {
	check := func(place jsonfile.Value, pattern string) {
		if slices.ContainsFunc(patternPart.FindAllString(pattern, -1), func(part string) bool {
			return part[0] == '(' || part == `\k<` || `\1` <= part && part <= `\9`
		}) {
			s.note("pattern-lookaround", place)
		}
	}
	check(schema.Find("pattern"), schema.Find("pattern").Text())
	for _, property := range schema.Find("patternProperties").Children() {
		check(property, property.Name())
	}
}

// keywordConstructs lists the constructs that a keyword is by itself. Where one
// has several, a schema that uses any of them is one cause.
var keywordConstructs = [][]string{
	{"const", "const"}, {"one-of", "oneOf"}, {"all-of", "allOf"}, {"not", "not"},
	{"conditional", "if", "dependentRequired", "dependentSchemas", "dependencies"},
	{"numeric-bound", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
	{"string-length", "minLength", "maxLength"},
}

func (s *scanner) scanKeywords(schema jsonfile.Value) {
	for _, row := range keywordConstructs {
		if i := slices.IndexFunc(row[1:], func(keyword string) bool { return schema.Find(keyword).Exists() }); i >= 0 {
			s.note(row[0], schema.Find(row[1+i]))
		}
	}
	if schema.Find("type").Exists() || schema.Find("properties").Exists() {
		s.note("any-of-beside-type", schema.Find("anyOf"))
	}
	if schema.Find("type").IsArray() {
		s.note("type-list", schema.Find("type"))
	}
	if items := schema.Find("items"); hasType(schema, "array") && (!items.Exists() || items.IsFalse()) {
		s.note("array-without-items", schema)
	}
	if least, err := strconv.ParseFloat(string(schema.Find("minItems").Source()), 64); err == nil {
		s.noteCount("min-items", schema.Find("minItems"), int(min(least, math.MaxInt32)))
	}
	// All else that is valid in a dialect of the protocol is valid in draft-07.
	for _, keyword := range []string{"exclusiveMinimum", "exclusiveMaximum"} {
		if bound := schema.Find(keyword); bound.Kind() == jsonfile.Bool {
			s.note("not-draft-07", bound)
		}
	}
	if rest := schema.Find("additionalItems"); rest.Kind() != jsonfile.Object && rest.Kind() != jsonfile.Bool {
		s.note("not-draft-07", rest)
	}
}

func hasType(schema jsonfile.Value, name string) bool {
	types := schema.Find("type")
	return types.Text() == name || slices.ContainsFunc(types.Children(), func(t jsonfile.Value) bool { return t.Text() == name })
}

func (s *scanner) scanEnum(schema jsonfile.Value) {
	enum := schema.Find("enum")
	has := func(kinds ...jsonfile.Kind) bool {
		return slices.ContainsFunc(enum.Children(), func(value jsonfile.Value) bool { return slices.Contains(kinds, value.Kind()) })
	}
	switch {
	case has(jsonfile.Object, jsonfile.Array):
		s.note("enum-not-scalar", enum)
	case hasType(schema, "array"):
		s.note("enum-on-array", enum)
	case has(jsonfile.Number, jsonfile.Bool, jsonfile.Null):
		s.note("enum-not-string", enum)
	}
	if slices.ContainsFunc(enum.Children(), isEmptyString) {
		s.note("enum-empty-string", enum)
	}
}

func isObject(schema jsonfile.Value) bool {
	return hasType(schema, "object") || schema.Find("properties").Exists()
}

func (s *scanner) scanObject(schema jsonfile.Value) {
	if isObject(schema) && !schema.Find("additionalProperties").IsFalse() {
		s.note("open-object", schema)
	}
	required := map[string]bool{}
	for _, name := range schema.Find("required").Children() {
		required[name.Text()] = true
	}
	for _, property := range schema.Find("properties").Children() {
		if !required[property.Name()] {
			s.optional++
			s.note("optional-property", property)
		}
		if property.Find("anyOf").Exists() || property.Find("type").IsArray() {
			s.unions++
		}
	}
}
