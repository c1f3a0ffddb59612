package model

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// Limits is what a schema demands of a value beyond its type. What is empty is open.
type Limits struct {
	Min, Max     string   // of a number, or of a list's length
	Above, Below string   // of a number, the ends excluded
	Values       []string // of a number or a boolean, as JSON

	MinLength, MaxLength string   // of a string, in characters
	Patterns             []string // of a string, in Go's syntax
}

// IsZero reports whether nothing is demanded.
func (l Limits) IsZero() bool { return reflect.ValueOf(l).IsZero() }

// limits gathers the keywords of a conjunction that limit a value of some kind.
type limits struct {
	min, max, above, below json.Number
	minItems, maxItems     json.Number
	minLength, maxLength   json.Number
	patterns               []string
}

func (l *limits) isZero() bool { return reflect.ValueOf(*l).IsZero() }

func (c *collector) narrowLimits(l *limits, s *load.Schema) {
	for _, n := range []json.Number{s.Minimum, s.Maximum, s.Above, s.Below, s.MinItems, s.MaxItems, s.MinLength, s.MaxLength} {
		if n == "" {
			continue
		}
		if f, _ := n.Float64(); math.IsInf(f, 0) {
			c.errorf(s.Pos, "the limit %s is beyond a float64; leave it out", n)
		}
	}
	l.min, l.max = tighterLimit(l.min, s.Minimum, 1), tighterLimit(l.max, s.Maximum, -1)
	l.above, l.below = tighterLimit(l.above, s.Above, 1), tighterLimit(l.below, s.Below, -1)
	l.minItems, l.maxItems = tighterLimit(l.minItems, s.MinItems, 1), tighterLimit(l.maxItems, s.MaxItems, -1)
	l.minLength, l.maxLength = tighterLimit(l.minLength, s.MinLength, 1), tighterLimit(l.maxLength, s.MaxLength, -1)
	if s.Pattern == "" {
		return
	}
	pattern := translatePattern(s.Pattern)
	if _, err := regexp.Compile(pattern); err != nil {
		c.errorf(s.Pos, "the pattern %q is not one that Go's regexp can run (%v); write it without look-around and back-references", s.Pattern, err)
	} else if !slices.Contains(l.patterns, pattern) {
		l.patterns = append(slices.Clip(l.patterns), pattern)
	}
}

func (l *limits) ofNumber() Limits {
	return Limits{Min: string(l.min), Max: string(l.max), Above: string(l.above), Below: string(l.below)}
}

func (l *limits) ofList() Limits { return Limits{Min: string(l.minItems), Max: string(l.maxItems)} }

func (l *limits) ofText() Limits {
	return Limits{MinLength: string(l.minLength), MaxLength: string(l.maxLength), Patterns: l.patterns}
}

// ECMA-262's white space, and the rest of Unicode, as the inside of a class.
const (
	spaces    = `\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`
	nonSpaces = `\x00-\x08\x0E-\x1F!-\x9F\xA1-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
)

// translatePattern respells the parts of an ECMA-262 pattern that Go's regexp
// lacks or reads differently: the dot, \s, \S and \u.
func translatePattern(pattern string) string {
	var out strings.Builder
	inClass := false
	tokens := regexp.MustCompile(`(?s)\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\}|\\.|.`)
	for _, token := range tokens.FindAllString(pattern, -1) {
		class := map[string]string{`\s`: spaces, `\S`: nonSpaces}[token]
		switch {
		case class != "" && inClass:
			token = class
		case class != "":
			token = "[" + class + "]"
		case len(token) > 2 && strings.HasPrefix(token, `\u`):
			token = fmt.Sprintf(`\x{%s}`, strings.Trim(token[2:], "{}"))
		case token == "." && !inClass:
			token = `[^\n\r\x{2028}\x{2029}]`
		case token == "[" && inClass:
			token = `\[`
		case token == "[" || token == "]":
			inClass = token == "["
		}
		out.WriteString(token)
	}
	return out.String()
}

// literalForm returns the form of a const or enum whose values are not strings.
func (c *collector) literalForm(s site, f *flatSchema) *form {
	var kinds Kinds
	values := slices.DeleteFunc(slices.Clone(f.values), func(v string) bool { return kindOf(v)&f.kinds&^KindNull == 0 })
	for _, v := range values {
		kinds |= kindOf(v)
	}
	result := &form{limits: f.ofNumber()}
	result.limits.Values = values
	switch {
	case kinds == KindBool:
		result.kind, result.limits = Bool, Limits{Values: values}
	case kinds == KindInteger:
		result.kind = Int
	case kinds != 0 && kinds&^KindNumber == 0:
		result.kind = Float
	default:
		c.errorf(f.pos, "the values of a const or enum must be all strings, all numbers or all booleans, and of the stated type; split %s into members that are", s.position)
		result.kind = Raw
	}
	return result
}

// kindOf returns the kind of a JSON value in compact form.
func kindOf(text string) Kinds {
	if kind, ok := map[byte]Kinds{'n': KindNull, 't': KindBool, 'f': KindBool, '"': KindString, '[': KindArray, '{': KindObject}[text[0]]; ok {
		return kind
	}
	if n, _ := json.Number(text).Float64(); n == math.Trunc(n) {
		return KindInteger
	}
	return KindFraction
}
