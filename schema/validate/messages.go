package validate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// maxListed is how many alternatives a message spells out.
const maxListed = 20

// text says what is wrong, and what would be right.
func (f finding) text() string {
	switch {
	case f.message != "":
		return f.message
	case len(f.missing) == 1:
		return "is required but missing"
	case f.missing != nil:
		return "must have the member " + list(phrases(f.missing, peertext.Quote), "or")
	case f.isMismatch():
		wanted := append(phrases(f.values, literal), phrases(f.types, withArticle)...)
		return "must be " + list(wanted, "or") + ", not " + describe(f.got)
	}
	return keywordText(f.other)
}

func keywordText(k jsonschema.ErrorKind) string {
	switch k := k.(type) {
	case *kind.FalseSchema:
		return "is not allowed here"
	case *kind.Not:
		return `has a form that the schema's "not" rules out`
	case *kind.OneOf:
		return fmt.Sprintf(`must fit only one alternative of "oneOf", but fits those at %v`, k.Subschemas)
	case *kind.RefCycle:
		return `cannot be checked: the schema's "$ref" leads back to itself`
	case *kind.Minimum:
		return bound("at least", k.Want, k.Got)
	case *kind.Maximum:
		return bound("at most", k.Want, k.Got)
	case *kind.ExclusiveMinimum:
		return bound("more than", k.Want, k.Got)
	case *kind.ExclusiveMaximum:
		return bound("less than", k.Want, k.Got)
	case *kind.MultipleOf:
		return bound("a multiple of", k.Want, k.Got)
	case *kind.MinLength:
		return count("at least", k.Want, "character", k.Got)
	case *kind.MaxLength:
		return count("at most", k.Want, "character", k.Got)
	case *kind.MinItems:
		return count("at least", k.Want, "item", k.Got)
	case *kind.MaxItems:
		return count("at most", k.Want, "item", k.Got)
	case *kind.MinProperties:
		return count("at least", k.Want, "member", k.Got)
	case *kind.MaxProperties:
		return count("at most", k.Want, "member", k.Got)
	case *kind.Contains:
		return count("at least", 1, "matching item", 0)
	case *kind.MinContains:
		return count("at least", k.Want, "matching item", len(k.Got))
	case *kind.MaxContains:
		return count("at most", k.Want, "matching item", len(k.Got))
	case *kind.AdditionalItems:
		return fmt.Sprintf("has too many items: remove the last %d", k.Count)
	case *kind.UniqueItems:
		return fmt.Sprintf("must not repeat an item, but items %d and %d are equal", k.Duplicates[0], k.Duplicates[1])
	case *kind.Pattern:
		return fmt.Sprintf("must match the pattern %s, which %s does not", peertext.Quote(k.Want), peertext.Quote(k.Got))
	case *kind.Format:
		return fmt.Sprintf("must be a valid %s: %s", k.Want, peertext.Quote(k.Err.Error()))
	case *kind.PropertyNames:
		return "must not have a member named " + peertext.Quote(k.Property)
	case *kind.Dependency:
		return dependency(k.Prop, k.Missing)
	case *kind.DependentRequired:
		return dependency(k.Prop, k.Missing)
	}
	return "breaks the schema's " + peertext.Quote(strings.Join(k.KeywordPath(), "/"))
}

func bound(relation string, want, got *big.Rat) string {
	return fmt.Sprintf("must be %s %s, not %s", relation, decimal(want), decimal(got))
}

func decimal(n *big.Rat) string {
	digits, _ := n.FloatPrec()
	return peertext.Shorten(n.FloatString(digits), 40)
}

func count(relation string, want int, noun string, got int) string {
	return fmt.Sprintf("must have %s %s, not %d", relation, english.Count(want, noun), got)
}

func dependency(present string, missing []string) string {
	return fmt.Sprintf("has %s, so it must also have %s", peertext.Quote(present), list(phrases(missing, peertext.Quote), "and"))
}

func phrases[T any](items []T, phrase func(T) string) []string {
	var words []string
	for i, item := range items {
		if i == maxListed {
			return append(words, fmt.Sprintf("%d more", len(items)-i))
		}
		words = append(words, phrase(item))
	}
	return words
}

func list(words []string, conjunction string) string {
	if len(words) == 0 {
		return "absent" // an empty enum
	}
	return english.List(words, conjunction)
}

func withArticle(jsonType string) string {
	switch jsonType {
	case "null":
		return jsonType
	case "array", "integer", "object":
		return "an " + jsonType
	}
	return "a " + jsonType
}

// literal writes a value that a schema asks for.
func literal(value any) string {
	if text, ok := value.(string); ok {
		return peertext.Quote(text)
	}
	return peertext.Shorten(string(appendStart(nil, value)), maxLiteral)
}

const maxLiteral = 80

// appendStart appends a value as JSON, and may stop anywhere past maxLiteral bytes.
func appendStart(text []byte, value any) []byte {
	switch value := value.(type) {
	case []any:
		text = append(text, '[')
		for i := 0; i < len(value) && len(text) <= maxLiteral; i++ {
			text = append(appendStart(text, value[i]), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), ']')
	case map[string]any:
		text = append(text, '{')
		names := jsonvalue.Names(value)
		for i := 0; i < len(names) && len(text) <= maxLiteral; i++ {
			text = append(appendStart(append(appendStart(text, names[i]), ':'), value[names[i]]), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), '}')
	case string:
		data, _ := json.Marshal(peertext.Shorten(value, maxLiteral))
		return append(text, data...)
	}
	data, _ := json.Marshal(value) // it was parsed from JSON
	return append(text, data...)
}

// describe names a value that was found.
func describe(value any) string {
	switch value.(type) {
	case map[string]any:
		return "an object"
	case []any:
		return "an array"
	case json.Number:
		return "the number " + literal(value)
	}
	return literal(value)
}
