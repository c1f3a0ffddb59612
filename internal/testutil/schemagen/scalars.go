package schemagen

import (
	"encoding/json"
	"math/big"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

var (
	texts = []string{"", "a", "plain text", "null", "17", "aGk=", "file:///a%20b", "é世😀", "\"\\/\b\f\n\r\t\x00\x1f\x7f", "<&>\u2028\ufffd", strings.Repeat("long ", 20)}

	// Each of these fits an int64 or a float64 without loss.
	integers  = []json.Number{"0", "-0", "1", "-1", "7", "1.0", "2e2", "150E-1", "-32000", "4294967296", "9007199254740991"}
	fractions = []json.Number{"0.5", "0.1", "-2.75", "1e-7", "0.30000000000000004", "1.5e300", "5e-324"}
)

func (g *Generator) text(parts conjunction) string {
	least, most := 0, 1<<30
	for _, s := range parts {
		if s.Pattern != nil {
			return g.matching(s)
		}
		least, most = max(least, valueOr(s.MinLength, 0)), min(most, valueOr(s.MaxLength, most))
	}
	runes := []rune(pick(g, texts))
	return string(runes[:min(len(runes), most)]) + strings.Repeat("x", max(least-len(runes), 0))
}

// matching guesses at text for a pattern. Where Go cannot parse the pattern, the
// schema's own examples are the best guess.
func (g *Generator) matching(s *jsonschema.Schema) string {
	if re, err := syntax.Parse(s.Pattern.String(), syntax.Perl); err == nil {
		return string(g.appendMatch(nil, re.Simplify()))
	}
	guesses := slices.Clone(texts)
	for _, example := range s.Examples {
		if text, ok := example.(string); ok {
			guesses = append(guesses, text)
		}
	}
	return pick(g, guesses)
}

func (g *Generator) appendMatch(text []rune, re *syntax.Regexp) []rune {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		return append(text, re.Rune...)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return append(text, 'x')
	case syntax.OpCharClass:
		if len(re.Rune) == 0 {
			return text
		}
		i := 2 * g.rand.IntN(len(re.Rune)/2)
		return append(text, re.Rune[i]+g.rand.Int32N(min(re.Rune[i+1]-re.Rune[i], 64)+1))
	case syntax.OpAlternate:
		return g.appendMatch(text, pick(g, re.Sub))
	case syntax.OpQuest:
		times = g.rand.IntN(2)
	case syntax.OpStar:
		times = g.rand.IntN(4)
	case syntax.OpPlus:
		times = 1 + g.rand.IntN(4)
	}
	for range times {
		for _, sub := range re.Sub {
			text = g.appendMatch(text, sub)
		}
	}
	return text
}

// number picks among stock numbers and those at or beside the schema's bounds.
func (g *Generator) number(parts conjunction, whole bool) (any, bool) {
	candidates := fractions
	if whole {
		candidates = integers
	}
	var edges []json.Number
	for _, s := range parts {
		for _, bound := range []*big.Rat{s.Minimum, s.Maximum, s.ExclusiveMinimum, s.ExclusiveMaximum, s.MultipleOf} {
			if bound != nil {
				edges = append(edges, offset(bound, -1), offset(bound, 0), offset(bound, 1))
			}
		}
	}
	if edges == nil {
		return pick(g, candidates), true
	}
	candidates = slices.Concat(candidates, edges)
	for _, i := range g.rand.Perm(len(candidates)) {
		if parts.accepts(candidates[i]) {
			return candidates[i], true
		}
	}
	return nil, false
}

func offset(bound *big.Rat, by int64) json.Number {
	n := new(big.Rat).Add(bound, big.NewRat(by, 1))
	digits, _ := n.FloatPrec()
	return json.Number(n.FloatString(digits))
}
