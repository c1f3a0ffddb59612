package tools

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"
	"unicode"

	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// Neither list may change, for that would rename what users have generated.
const (
	toolsInitialisms    = "API CPU CSS CSV DNS HTML HTTP HTTPS ID IDs IP JSON MIME OS PDF SHA SQL SSH TCP TLS TTL UI URI URIs URL URLs UTC UUID XML"
	contractInitialisms = toolsInitialisms + " ACL AMQP APIs ASCII DB EOF GID GUID GUIDs IPs JWT LHS QPS RAM RHS RPC RTP SIP SLA SMTP" +
		" TS UDP UID UIDs UTF8 UUIDs VM XMPP XSRF XSS YAML"
)

// A speller turns a schema's text into Go names. It sees one text at a time.
type speller struct {
	namer        model.Namer
	spellSymbols bool
}

func newSpeller(isContract bool, moreInitialisms []string) speller {
	known := toolsInitialisms
	if isContract {
		known = contractInitialisms
	}
	initialisms := map[string]string{}
	for _, word := range append(strings.Fields(known), moreInitialisms...) {
		initialisms[strings.ToLower(word)] = word
	}
	return speller{model.Namer{Initialisms: initialisms}, isContract}
}

// exported puts prefix before a name that has no capital to start with.
func exported(name, prefix string) string {
	if !token.IsExported(name) {
		return prefix + name
	}
	return name
}

// words joins the words of text. A constant such as NOT_PLANNED gives NotPlanned.
func (s speller) words(text string) string {
	if text == strings.ToUpper(text) {
		text = strings.ToLower(text)
	}
	return s.namer.Words(text)
}

// fieldName names a member.
func (s speller) fieldName(member string) string {
	if s.spellSymbols {
		return exported(s.wordsAndSymbols(member), "X")
	}
	return exported(s.words(member), "X")
}

// valueName names an enum's value, after the name of its type.
func (s speller) valueName(value string) string {
	switch {
	case value == "":
		return "Empty"
	case s.spellSymbols:
		return s.wordsAndSymbols(value)
	case value[0] == '+':
		return "Plus" + s.words(value)
	case value[0] == '-':
		return "Minus" + s.words(value)
	}
	return cmp.Or(s.words(value), "Value")
}

// symbolNames has the runs of symbols that mean something as a whole, and each ASCII symbol.
var symbolNames = map[string]string{
	"!=": "NotEqual", "<=": "LessOrEqual", ">=": "GreaterOrEqual", "==": "Equals", "&&": "AndAnd", "||": "OrOr", "[]": "List",
	" ": "Space", "\t": "Tab", "\n": "Newline", "\r": "Return", "!": "Not", `"`: "Quote", "#": "Hash", "$": "Dollar", "%": "Percent",
	"&": "And", "'": "Apostrophe", "(": "OpenParen", ")": "CloseParen", "*": "Star", "+": "Plus", ",": "Comma", "-": "Minus",
	".": "Dot", "/": "Slash", ":": "Colon", ";": "Semicolon", "<": "Less", "=": "Equal", ">": "Greater", "?": "Question", "@": "At",
	"[": "OpenBracket", `\`: "Backslash", "]": "CloseBracket", "^": "Caret", "_": "Underscore", "`": "Backquote", "{": "OpenBrace",
	"|": "Or", "}": "CloseBrace", "~": "Tilde",
}

const (
	separators = " \t\r\n_-./:,;" // between words they only separate
	enclosers  = `()[]{}"'`       // beside a word they say nothing
)

// wordsAndSymbols is words, but spells the symbols that tell such texts apart
// as "<" and ">", "_id" and "id", "c" and "c++", or "1.5" and "15".
func (s speller) wordsAndSymbols(text string) string {
	if text == strings.ToUpper(text) {
		text = strings.ToLower(text)
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
	var name strings.Builder
	for previous, rest := "", text; rest != ""; {
		fromWord := strings.TrimLeftFunc(rest, func(r rune) bool { return !inWord(r) })
		symbols := rest[:len(rest)-len(fromWord)]
		rest = strings.TrimLeftFunc(fromWord, inWord)
		word := fromWord[:len(fromWord)-len(rest)]
		name.WriteString(spellSymbols(previous, symbols, word) + s.namer.Words(word))
		previous = word
	}
	return cmp.Or(name.String(), "Value")
}

// spellSymbols spells the symbols between two words, either of which may be empty.
func spellSymbols(before, symbols, after string) string {
	if name := symbolNames[strings.TrimSpace(symbols)]; len(strings.TrimSpace(symbols)) > 1 && name != "" {
		return name
	}
	var silent string
	switch {
	case before != "" && after != "":
		silent = separators + enclosers
	case before != "":
		silent = "_ " + enclosers // Python writes from_ for from
	case after != "":
		silent = enclosers
	}
	var name strings.Builder
	for _, r := range symbols {
		if !strings.ContainsRune(silent, r) {
			name.WriteString(cmp.Or(symbolNames[string(r)], fmt.Sprintf("U%04X", r)))
		}
	}
	if name.Len() == 0 && before != "" && after != "" && isDigit(before[len(before)-1]) && isDigit(after[0]) {
		return "_"
	}
	return name.String()
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
