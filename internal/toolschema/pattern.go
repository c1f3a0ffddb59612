package toolschema

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// The engine's compiler cannot be interrupted, is worse than linear in a
// pattern's length, and recurses for each group.
const (
	maxPatternBytes = 64 << 10
	maxPatternDepth = 100
	maxWideSets     = 50 // where case is ignored, it visits every character of each
)

var ignoreCaseFlag = regexp.MustCompile(`\(\?[a-zA-Z+-]*[iI]`)

// patternWeight is the length of a plain pattern that costs as much to compile.
func patternWeight(source string) int {
	if len(source) > maxPatternBytes || !ignoreCaseFlag.MatchString(source) {
		return len(source)
	}
	return len(source) + respell(source).wideSets*(maxPatternBytes/maxWideSets)
}

// Regexp compiles an ECMA-262 regular expression. JSON Schema asks for the u flag,
// but many schemas were only ever run without it, or by Python, Rust or Go. Their
// patterns are respelled for that flag, and failing that compiled without it,
// unless that would turn \p{…} or \u{…} into plain letters. One that is too large is
// a [*LimitError].
func Regexp(source string) (*regexp2.Regexp, error) {
	if len(source) > maxPatternBytes {
		return nil, pastLimit("Pattern", "a pattern has %d bytes, more than %d", len(source), maxPatternBytes)
	}
	p := respell(source)
	if p.wideSets > maxWideSets && ignoreCaseFlag.MatchString(source) {
		return nil, pastLimit("Pattern", "a pattern that ignores case has more than %d dots and other sets beyond ASCII", maxWideSets)
	}
	if p.deepest > maxPatternDepth {
		return nil, pastLimit("Pattern", "a pattern's groups are nested more than %d deep", maxPatternDepth)
	}
	stack := regexp2.OptionMaxBacktrackingStackSize(4 << 20)
	re, err := regexp2.Compile(p.text.String(), regexp2.ECMAScript|regexp2.Unicode, stack)
	if err != nil && !p.needsUnicode {
		return regexp2.Compile(p.text.String(), regexp2.ECMAScript, stack)
	}
	return re, err
}

// A respelling is a pattern in the syntax of the u flag, with the same meaning.
type respelling struct {
	text           strings.Builder
	inClass        bool
	afterSet       bool // the last token was such as \w
	depth, deepest int
	wideSets       int // those that may reach beyond ASCII
	needsUnicode   bool
}

var (
	// token matches one of: an escape with braces, a one-letter property, another
	// escape, a counted repeat, Python's named group or its reference to one, and a character.
	token        = regexp.MustCompile(`(?s)^(?:\\[pPu]\{[\w=]*\}|\\x\{[[:xdigit:]]+\}|\\[pP][CLMNPSZ]|\\.|\{\d+,?\d*\}|\(\?P<|\(\?P=\w+\)|.)`)
	wideEscape   = regexp.MustCompile(`^\\[DSWpP]`)
	wideRangeEnd = regexp.MustCompile(`^(?:\\u|\\x\{|\\?[^\x00-\x7f])`)
	setEscape    = regexp.MustCompile(`^\\(?:[dDsSwW]|[pP][{CLMNPSZ])`)
)

func respell(source string) *respelling {
	p := new(respelling)
	for source != "" {
		next := token.FindString(source)
		if p.inClass && next[0] != '\\' {
			_, size := utf8.DecodeRuneInString(next)
			next = next[:size]
		}
		source = source[len(next):]
		if wideEscape.MatchString(next) || !p.inClass && next == "." || p.inClass && next == "-" && wideRangeEnd.MatchString(source) {
			p.wideSets++
		}
		p.text.WriteString(p.respellToken(next, source))
		p.afterSet = setEscape.MatchString(next)
	}
	return p
}

func (p *respelling) respellToken(token, rest string) string {
	switch {
	case token[0] == '\\' && len(token) > 1:
		return p.respellEscape(token, rest)
	case p.inClass:
		p.inClass = token != "]"
		if token == "-" && (p.afterSet || setEscape.MatchString(rest)) { // as in [\w-.], where it makes no range
			return `\-`
		}
	case token == "[":
		p.inClass = true
	case token == "]" || token == "{" || token == "}":
		return `\` + token
	case strings.HasPrefix(token, "(?P="):
		return `\k<` + token[len("(?P="):len(token)-1] + ">"
	case token[0] == '(':
		p.depth++
		p.deepest = max(p.deepest, p.depth)
		return strings.Replace(token, "P", "", 1)
	case token == ")":
		p.depth--
	}
	return token
}

func (p *respelling) respellEscape(escape, rest string) string {
	switch c, name := escape[1], strings.Trim(escape[2:], "{}"); {
	case c == 'x' && name != "":
		p.needsUnicode = true
		return `\u{` + name + "}"
	case c|0x20 == 'p' && name != "":
		p.needsUnicode = true
		if unicode.Scripts[name] != nil { // as in \p{Han}
			name = "Script=" + name
		}
		return escape[:2] + "{" + name + "}"
	case c == 'p' || c == 'P' || c == 'u':
		p.needsUnicode = p.needsUnicode || len(escape) > 2 || strings.HasPrefix(rest, "{")
	case 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte(`^$\.*+?()[]{}|/`, c) >= 0:
	case c >= utf8.RuneSelf:
		return escape[1:]
	default: // such as \_, which the flag forbids
		const hex = "0123456789abcdef"
		return `\x` + string([]byte{hex[c>>4], hex[c&15]})
	}
	return escape
}
