package subset

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A pattern is a schema's regular expression, and an automaton for it.
type pattern struct {
	source string
	// program accepts all that the pattern does, and if exact is set no more. It may be nil.
	program  *syntax.Prog
	exact    *regexp.Regexp
	original *regexp2.Regexp // if exact is nil
}

// matches returns the node for a pattern, which is known to compile.
func (s *solver) matches(source string) *node {
	if lookaheads, rest := splitLookaheads(source); lookaheads != nil {
		all := allOf(s.matches("^" + rest))
		for _, group := range lookaheads {
			condition := s.matches("^(?:" + group[len("(?="):])
			if strings.HasPrefix(group, "(?!") {
				condition = anyOf(not(typeIs(kindString)), not(condition))
			}
			all.children = append(all.children, condition)
		}
		return all
	}
	if s.patterns[source] == nil {
		p := newPattern(source)
		if p.program != nil {
			s.spend(4 * len(p.program.Inst))
		}
		s.patterns[source] = p
	}
	return &node{op: opPattern, kinds: kindString, name: source, pattern: s.patterns[source]}
}

// splitLookaheads takes apart a pattern such as ^(?=.*\d)(?!_)\w+$, whose
// look-aheads are each a pattern for the whole text. It returns none for any other.
func splitLookaheads(source string) (lookaheads []string, rest string) {
	if !strings.HasPrefix(source, "^(?=") && !strings.HasPrefix(source, "^(?!") {
		return nil, ""
	}
	if _, _, ok := translate(source); !ok {
		return nil, ""
	}
	depth, inClass, start, end := 0, false, len("^"), 0
	for _, token := range patternToken.FindAllString(source, -1) {
		end += len(token)
		switch {
		case inClass:
			inClass = token != "]"
		case token[0] == '[':
			inClass = true
		case token == "|" && depth == 0, isBackReference(token):
			return nil, ""
		case token[0] == '(':
			depth++
		case token == ")":
			if depth--; depth == 0 && (strings.HasPrefix(source[start:], "(?=") || strings.HasPrefix(source[start:], "(?!")) {
				lookaheads, start = append(lookaheads, source[start:end]), end
			}
		}
	}
	if strings.IndexAny(source[start:], "*+?{") == 0 {
		return nil, "" // the last is repeated
	}
	return lookaheads, source[start:]
}

func isBackReference(token string) bool { return `\1` <= token && token <= `\9` }

func newPattern(source string) *pattern {
	p := &pattern{source: source}
	if translated, isExact, ok := translate(source); ok {
		p.program = compileProgram(translated)
		if p.program != nil && isExact {
			p.exact, _ = regexp.Compile(translated)
		}
	}
	if p.exact == nil {
		p.original, _ = toolschema.Regexp(source)
		p.original.MatchTimeout = maxMatchTime
	}
	return p
}

// compileProgram returns nil for what Go's syntax refuses, such as a repeat above 1000.
func compileProgram(source string) *syntax.Prog {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil
	}
	program, _ := syntax.Compile(tree.Simplify())
	return program
}

func (s *solver) match(p *pattern, text string) bool {
	if p.exact != nil {
		s.spend(1 + len(text)*len(p.program.Inst)/(4*bytesPerStep))
		return p.exact.MatchString(text)
	}
	var matched bool
	var err error
	s.timePatterns(func() { matched, err = p.original.MatchString(text) })
	if err != nil {
		giveUp("the pattern " + peertext.Quote(p.source) + " takes too long to match")
	}
	return matched
}

// The contents of character classes that Go defines otherwise than ECMA-262.
const (
	lineBreaks = `\n\r\x{2028}\x{2029}`
	spaces     = `\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	nonSpaces  = `\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
)

var (
	patternToken = regexp.MustCompile(`(?s)\\u[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}|\\[pP]\{[LMNPSZ][a-z]?\}|\\.|\(\?(?:<?[=!]|:|P?<\w+>)?|\[\^?|.`)
	sameEscape   = regexp.MustCompile(`^\\(?:[dDwWtnrfv]|x..|[pP]\{.+|[[:punct:] ])$`)
	surrogate    = regexp.MustCompile(`^\\u[dD][89a-fA-F]`)
	paddedCount  = regexp.MustCompile(`\{(?:\d*,)?0\d`) // Go takes it for plain text
)

// translate writes an ECMA-262 pattern in Go's syntax. It leaves out look-around
// and word boundaries, and lets a back-reference match anything, so the result
// may accept more. It fails on anything else that it is not sure of.
func translate(source string) (translated string, isExact, ok bool) {
	var out []string
	var groups []int // for each open group, where in out a look-around starts, or -1
	isExact, inClass := true, false
	tokens := patternToken.FindAllString(source, -1)
	for i, token := range tokens {
		switch {
		case token == `\s` || token == `\S`:
			class := map[string]string{`\s`: spaces, `\S`: nonSpaces}[token]
			if token = "[" + class + "]"; inClass {
				if tokens[i-1] == "-" || i+2 < len(tokens) && tokens[i+1] == "-" && tokens[i+2] != "]" {
					return "", false, false // it would read as the end of a range
				}
				token = class
			}
		case sameEscape.MatchString(token):
		case len(token) == len(`\u0000`) && token[0] == '\\' && !surrogate.MatchString(token):
			token = fmt.Sprintf(`\x{%s}`, token[2:])
		case !inClass && (token == `\b` || token == `\B`):
			token, isExact = "(?:)", false
		case !inClass && isBackReference(token) && (i+1 == len(tokens) || tokens[i+1] < "0" || tokens[i+1] > "9"):
			token, isExact = "(?s:.*)", false
		case token[0] == '\\', inClass && len(token) > 1 && token[0] == '(', inClass && token[0] == '[' && tokens[i-1] == "-":
			return "", false, false
		case inClass:
			inClass = token != "]"
			token = strings.Replace(token, "[", `\[`, 1)
		case token[0] == '[':
			inClass = true
			if i+1 < len(tokens) && tokens[i+1] == "]" {
				return "", false, false // an empty class
			}
		case token == ".":
			token = "[^" + lineBreaks + "]"
		case token == "(?":
			return "", false, false
		case token == "(" || token[0] == '(' && !strings.ContainsAny(token, "=!"):
			token, groups = "(?:", append(groups, -1)
		case token[0] == '(':
			groups, isExact = append(groups, len(out)), false
		case token == ")" && len(groups) > 0:
			if start := groups[len(groups)-1]; start >= 0 {
				out, token = out[:start], "(?:)"
			}
			groups = groups[:len(groups)-1]
		}
		out = append(out, token)
	}
	return strings.Join(out, ""), isExact, !paddedCount.MatchString(source)
}
