package subset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

var (
	pairsFlag = flag.Int("pairs", 0, "how many pairs of schemas to generate, in place of the default")
	seed      = flag.Uint64("seed", 1, "the seed of the generated pairs")
)

func pairCount() int { return cmp.Or(*pairsFlag, testenv.Size(400, 2000)) }

// The reference is jsonschema/v6 alone, with none of package validate around it.
func TestVerdictsOnGeneratedPairs(t *testing.T) {
	g := pairGenerator{schemagen.NewRandom(*seed), rand.New(rand.NewPCG(*seed, 2))}
	counts, doubts := map[string]int{}, map[string]int{}
	for counts["pairs"] < pairCount() && !t.Failed() {
		family := g.family()
		for _, writer := range family {
			sent := writer.sendable(family)
			for _, reader := range family {
				if reader == writer {
					continue
				}
				r, verdict := Compare(writer.ours, reader.ours, new(Budget)), "safe"
				for _, b := range r.Breaks {
					if value := unmarshal(b.Witness); writer.reference.Validate(value) != nil || reader.reference.Validate(value) == nil {
						t.Errorf("%s is no witness\nwriter %s\nreader %s", b.Witness, writer.text, reader.text)
					}
				}
				if r.Breaks != nil {
					verdict = "breaking"
				} else if r.Doubt != "" {
					verdict = "undecided"
					doubts[r.Doubt]++
				}
				counts["pairs"]++
				counts[verdict]++
				counts["witnesses"] += len(r.Breaks)
				for i := 0; i < len(sent) && verdict == "safe"; i++ {
					counts["values on safe pairs"]++
					if reader.reference.Validate(sent[i]) != nil {
						t.Fatalf("%s contradicts a safe verdict\nwriter %s\nreader %s", marshal(sent[i]), writer.text, reader.text)
					}
				}
			}
		}
	}
	t.Logf("%v\nundecided: %v", counts, doubts)
	if pairs := counts["pairs"]; counts["undecided"] >= pairs/10 || min(counts["safe"], counts["breaking"]) < pairs/8 || counts["values on safe pairs"] < pairs {
		t.Errorf("too many are undecided, or the pairs test too little: %v", counts)
	}
}

// A variant is a schema, compiled both ways, and some values near it.
type variant struct {
	text      string
	ours      *Schema
	reference *jsonschema.Schema
	values    []any
}

// sendable returns the family's different values that v accepts, less what it does not declare.
func (v *variant) sendable(family []*variant) (sent []any) {
	seen := map[string]bool{}
	for _, other := range family {
		for _, value := range other.values {
			value = onlyDeclared([]*jsonschema.Schema{v.reference}, value)
			if key := jsonvalue.Key(value); !seen[key] {
				seen[key] = true
				// With fewer members it may take another branch, which does not declare the rest.
				isDeclared := jsonvalue.Key(onlyDeclared([]*jsonschema.Schema{v.reference}, value)) == key
				if isDeclared && v.reference.Validate(value) == nil {
					sent = append(sent, value)
				}
			}
		}
	}
	return sent
}

type pairGenerator struct {
	*schemagen.Random
	rand *rand.Rand
}

// family returns different schemas that are each a few edits from the same one.
// Compiling costs most, so each is paired with every other.
func (g pairGenerator) family() (family []*variant) {
	const size, valuesEach = 5, 15
	g.Draft = []int{2020, 2020, 2020, 7}[g.rand.IntN(4)]
	original := []byte(marshal(g.Schema()))
	for len(family) < size {
		schema := unmarshal(original).(map[string]any)
		for range min(len(family), 1+g.rand.IntN(3)) {
			g.edit(g.pick(schema))
		}
		text := marshal(schema)
		if slices.ContainsFunc(family, func(v *variant) bool { return v.text == text }) {
			continue
		}
		v := &variant{text: text, ours: must(Compile([]byte(text))), reference: reference(schema)}
		for range valuesEach {
			v.values = append(v.values, g.Value(schema))
		}
		family = append(family, v)
	}
	return family
}

// pick returns a subschema, often the root.
func (g pairGenerator) pick(schema map[string]any) map[string]any {
	var below []any
	for _, keyword := range jsonvalue.Names(schema) {
		switch value := schema[keyword].(type) {
		case []any:
			if keyword != "enum" && keyword != "const" {
				below = append(below, value...)
			}
		case map[string]any:
			if strings.Contains(" properties patternProperties dependentSchemas dependencies $defs definitions ", " "+keyword+" ") {
				for _, name := range jsonvalue.Names(value) {
					below = append(below, value[name])
				}
			} else if keyword != "const" && keyword != "dependentRequired" {
				below = append(below, value)
			}
		}
	}
	if len(below) > 0 && g.rand.IntN(4) > 0 {
		if subschema, ok := below[g.rand.IntN(len(below))].(map[string]any); ok {
			return g.pick(subschema)
		}
	}
	return schema
}

func assertions(schema map[string]any) []string {
	return slices.DeleteFunc(jsonvalue.Names(schema), func(keyword string) bool {
		return keyword == "$schema" || keyword == "$defs" || keyword == "definitions"
	})
}

func (g pairGenerator) edit(schema map[string]any) {
	own := assertions(schema)
	switch kind := g.rand.IntN(6); {
	case kind == 0 && len(own) > 0:
		delete(schema, own[g.rand.IntN(len(own))])
	case kind == 1: // the same in other words, or as an arm of a union
		inner := map[string]any{}
		for _, keyword := range own {
			inner[keyword] = schema[keyword]
			delete(schema, keyword)
		}
		arms := []any{inner, map[string]any{"type": "null"}}[:1+g.rand.IntN(2)]
		schema[[]string{"allOf", "anyOf", "oneOf"}[g.rand.IntN(3)]] = arms
	default: // a keyword that it has gets another value, or it gains one
		all := g.Keywords
		if kind < 4 && len(own) > 0 {
			if keyword := own[g.rand.IntN(len(own))]; slices.Contains(all, keyword) {
				g.Keywords = append(slices.Repeat([]string{keyword}, 20), all[g.rand.IntN(len(all))])
			}
		}
		donor := g.Schema()
		g.Keywords = all
		if names := assertions(donor); len(names) > 0 {
			keyword := names[g.rand.IntN(len(names))]
			schema[keyword] = donor[keyword]
		}
	}
	if g.Draft != 2020 && schema["$ref"] != nil {
		delete(schema, "const") // jsonschema/v6 alone would not ignore it
	}
}

// onlyDeclared drops the members that no schema which applies to them declares.
// Of a union it takes the first arm that fits.
func onlyDeclared(schemas []*jsonschema.Schema, value any) any {
	object, isObject := value.(map[string]any)
	for i := 0; i < len(schemas); i++ {
		s := schemas[i]
		if s.Enum != nil || s.Const != nil {
			return value
		}
		fits := func(arm *jsonschema.Schema) bool { return arm.Validate(value) == nil }
		more := append([]*jsonschema.Schema{s.Ref}, s.AllOf...)
		for _, arms := range [][]*jsonschema.Schema{s.AnyOf, s.OneOf} {
			if arm := slices.IndexFunc(arms, fits); arm >= 0 {
				more = append(more, arms[arm])
			}
		}
		if s.If != nil {
			more = append(more, map[bool]*jsonschema.Schema{true: s.Then, false: s.Else}[fits(s.If)])
		}
		for _, next := range more {
			if next != nil && !slices.Contains(schemas, next) {
				schemas = append(schemas, next)
			}
		}
	}
	if array, isArray := value.([]any); isArray {
		kept := make([]any, len(array))
		for i, item := range array {
			kept[i] = onlyDeclared(itemSchemas(schemas, i), item)
		}
		return kept
	} else if !isObject {
		return value
	}
	kept := map[string]any{}
	for name, member := range object {
		if below, isDeclared := memberSchemas(schemas, name); isDeclared {
			kept[name] = onlyDeclared(below, member)
		}
	}
	return kept
}

func itemSchemas(schemas []*jsonschema.Schema, index int) (below []*jsonschema.Schema) {
	for _, s := range schemas {
		prefix, rest := s.PrefixItems, []any{s.Items2020, s.Items}
		if tuple, ok := s.Items.([]*jsonschema.Schema); ok {
			prefix, rest = tuple, []any{s.AdditionalItems}
		}
		if index < len(prefix) {
			rest = []any{prefix[index]}
		}
		for _, item := range rest {
			if item, _ := item.(*jsonschema.Schema); item != nil {
				below = append(below, item)
			}
		}
	}
	return below
}

func memberSchemas(schemas []*jsonschema.Schema, name string) (below []*jsonschema.Schema, isDeclared bool) {
	for _, s := range schemas {
		var own []*jsonschema.Schema
		if s.Properties[name] != nil {
			own = append(own, s.Properties[name])
		}
		for _, pattern := range slices.Collect(maps.Keys(s.PatternProperties)) {
			if pattern.MatchString(name) {
				own = append(own, s.PatternProperties[pattern])
			}
		}
		isDeclared = isDeclared || own != nil || slices.Contains(s.Required, name)
		if rest, ok := s.AdditionalProperties.(*jsonschema.Schema); ok && own == nil {
			own, isDeclared = append(own, rest), isDeclared || rest.Types != nil || rest.Enum != nil // a map
		}
		below = append(below, own...)
	}
	return below, isDeclared
}

type ecmaPattern struct{ *regexp2.Regexp }

func (p ecmaPattern) MatchString(text string) bool { return must(p.Regexp.MatchString(text)) }

func reference(schema map[string]any) *jsonschema.Schema {
	c := jsonschema.NewCompiler()
	c.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
		return ecmaPattern{re}, err
	})
	if err := c.AddResource("test:///schema", schema); err != nil {
		panic(err)
	}
	return c.MustCompile("test:///schema")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func marshal(value any) string  { return string(must(json.Marshal(value))) }
func unmarshal(text []byte) any { return must(jsonschema.UnmarshalJSON(bytes.NewReader(text))) }
