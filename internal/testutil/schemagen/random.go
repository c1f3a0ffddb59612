package schemagen

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A Random makes schemas, and values to try on them, from one small stock of names,
// strings and numbers, so that many values fit and many only just fail.
type Random struct {
	// Keywords are those that Schema draws from; one listed twice is twice as likely.
	// It starts as [CommonKeywords] and [RareKeywords].
	Keywords []string
	// Draft is 4, 6, 7 or, at first, 2020. A schema has only its draft's keywords.
	Draft int

	g *Generator
}

// CommonKeywords returns the keywords that real tools use.
func CommonKeywords() []string {
	return strings.Fields(`type type type type properties properties properties required required additionalProperties items items
		prefixItems enum const minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems pattern
		$ref $ref allOf anyOf anyOf oneOf not`)
}

// RareKeywords returns the other keywords that assert something.
func RareKeywords() []string {
	return strings.Fields(`multipleOf uniqueItems contains minProperties maxProperties patternProperties propertyNames
		dependentRequired dependentSchemas if unevaluatedProperties unevaluatedItems`)
}

// NewRandom returns a Random with the given seed.
func NewRandom(seed uint64) *Random {
	return &Random{Keywords: slices.Concat(CommonKeywords(), RareKeywords()), Draft: 2020, g: &Generator{rand: rand.New(rand.NewPCG(seed, 1))}}
}

var (
	stockNames   = []string{"a", "b", "kind", "", "é", "a/b", "a longer name"}
	stockStrings = []string{"", "a", "b", "ab", "abc", "1", "é", "😀😀", "a\n", `"\`, "a string of more than sixteen bytes"}
	stockNumbers = []json.Number{"0", "-0", "0.0", "1", "1.0", "10e-1", "2", "3", "-1", "0.5", "1.5", "-2.50", "0.1", "0.3", "1e2", "100", "1E-2",
		"0.10000000000000000001", "999999999999999", "9007199254740992", "9007199254740993", "18446744073709551616", "1e400", "-1e-400"}
	stockDivisors = []json.Number{"1", "2", "3", "0.5", "0.1", "0.01", "1e-30", "1e19", "1e20"}
	stockPatterns = []string{"^a", "b$", "^.$", `^\w*$`, `\p{L}`, "^(?!a)", `^[^\n]{2,}$`}
	stockTypes    = []string{"null", "boolean", "integer", "number", "string", "array", "object"}
	firstDraftOf  = map[string]int{"const": 6, "contains": 6, "propertyNames": 6, "if": 7, "unevaluatedProperties": 2020, "unevaluatedItems": 2020}
)

// Schema returns a valid schema. Its references may be recursive, and now and then a cycle.
func (r *Random) Schema() map[string]any {
	schema := r.subschema(3)
	schema[r.definitionsKeyword()] = map[string]any{"x": r.subschema(2), "y": r.subschema(1)}
	if r.Draft != 2020 {
		schema["$schema"] = "http://json-schema.org/draft-0" + strconv.Itoa(r.Draft) + "/schema#"
	}
	return schema
}

func (r *Random) definitionsKeyword() string {
	if r.Draft == 2020 {
		return "$defs"
	}
	return "definitions"
}

func (r *Random) subschema(depth int) map[string]any {
	s := map[string]any{}
	for range 1 + r.g.rand.IntN(1+min(depth, 2)) {
		if keyword := pick(r.g, r.Keywords); r.Draft >= firstDraftOf[keyword] && !r.addAssertion(s, keyword) && depth > 0 {
			r.addApplicator(s, keyword, depth-1)
		}
	}
	if r.Draft != 2020 && s["$ref"] != nil {
		delete(s, "const") // jsonschema/v6 alone would not ignore it
	}
	return s
}

func (r *Random) subschemaOrBool(depth int) any {
	if r.Draft > 4 && r.g.chance(8) {
		return r.g.chance(2)
	}
	return r.subschema(depth)
}

// addAssertion reports whether the keyword is one that holds no subschema.
func (r *Random) addAssertion(s map[string]any, keyword string) bool {
	switch g := r.g; keyword {
	case "type":
		s[keyword] = r.some(stockTypes)
		if g.chance(2) {
			s[keyword] = pick(g, stockTypes)
		}
	case "required":
		s[keyword] = r.some(stockNames[:4])
	case "const":
		s[keyword] = r.anyValue(1)
	case "enum":
		values := map[string]any{}
		for range 1 + g.rand.IntN(4) {
			value := r.anyValue(1)
			values[jsonvalue.Key(value)] = value
		}
		var list []any
		for _, key := range jsonvalue.Names(values) {
			list = append(list, values[key])
		}
		s[keyword] = list
	case "minimum", "maximum":
		s[keyword] = pick(g, stockNumbers)
	case "exclusiveMinimum", "exclusiveMaximum":
		s[keyword] = pick(g, stockNumbers)
		if r.Draft == 4 {
			s[strings.ToLower(keyword[len("exclusive"):])], s[keyword] = s[keyword], true
		}
	case "multipleOf":
		s[keyword] = pick(g, stockDivisors)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		s[keyword] = r.count()
	case "pattern":
		s[keyword] = pick(g, stockPatterns)
	case "uniqueItems":
		s[keyword] = true
	case "dependentRequired":
		s[r.dependencyKeyword(keyword)] = map[string]any{pick(g, stockNames): r.some(stockNames)}
	default:
		return false
	}
	return true
}

func (r *Random) addApplicator(s map[string]any, keyword string, depth int) {
	switch g := r.g; keyword {
	case "$ref":
		s[keyword] = "#/" + r.definitionsKeyword() + pick(g, []string{"/x", "/y", "/y"})
		if g.chance(4) {
			s[keyword] = "#"
		}
	case "properties":
		s[keyword] = r.named(stockNames, depth)
	case "patternProperties":
		s[keyword] = r.named(stockPatterns, depth)
	case "dependentSchemas":
		s[r.dependencyKeyword(keyword)] = r.named(stockNames, depth)
	case "prefixItems":
		if r.Draft == 2020 {
			s[keyword] = r.list(depth)
		} else {
			s["items"], s["additionalItems"] = r.list(depth), r.subschemaOrBool(depth)
		}
	case "allOf", "anyOf", "oneOf":
		s[keyword] = r.list(depth)
	case "if":
		s["if"], s[pick(g, []string{"then", "else"})], s["then"] = r.subschemaOrBool(depth), r.subschemaOrBool(depth), r.subschemaOrBool(depth)
	case "contains":
		s[keyword] = r.subschemaOrBool(depth)
		if r.Draft == 2020 && g.chance(2) {
			s[pick(g, []string{"minContains", "maxContains"})] = r.count()
		}
	case "additionalProperties", "unevaluatedProperties":
		s[keyword] = r.subschemaOrBool(depth)
		if g.chance(2) {
			s[keyword] = false
		}
	default:
		s[keyword] = r.subschemaOrBool(depth)
	}
}

func (r *Random) dependencyKeyword(modern string) string {
	if r.Draft == 2020 {
		return modern
	}
	return "dependencies"
}

func (r *Random) count() json.Number { return json.Number(strconv.Itoa(r.g.rand.IntN(4))) }

// some returns one to three different choices.
func (r *Random) some(choices []string) (chosen []any) {
	for _, i := range r.g.rand.Perm(len(choices))[:1+r.g.rand.IntN(3)] {
		chosen = append(chosen, choices[i])
	}
	return chosen
}

func (r *Random) named(names []string, depth int) map[string]any {
	schemas := map[string]any{}
	for _, name := range r.some(names) {
		schemas[name.(string)] = r.subschemaOrBool(depth)
	}
	return schemas
}

// list returns subschemas, which are sometimes the arms of a tagged union.
func (r *Random) list(depth int) (schemas []any) {
	tagged := r.g.chance(4) && slices.Contains(r.Keywords, "properties") && slices.Contains(r.Keywords, "enum")
	for range 1 + r.g.rand.IntN(3) {
		if !tagged {
			schemas = append(schemas, r.subschemaOrBool(depth))
			continue
		}
		arm, members := r.subschema(depth), r.named(stockNames, depth)
		arm["properties"], members["kind"] = members, map[string]any{"enum": r.some(stockStrings[:4])}
		schemas = append(schemas, arm)
	}
	return schemas
}

// Marshal is [Generator.Marshal].
func (r *Random) Marshal(value any) []byte { return r.g.Marshal(value) }
