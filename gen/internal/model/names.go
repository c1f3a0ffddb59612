package model

import (
	"go/token"
	"slices"
	"strings"
	"unicode"
)

// A Namer makes Go names from the names in a schema.
type Namer struct {
	Initialisms map[string]string // the Go spelling of a lower-case word
}

// Words joins the words of text, each capitalised: "input_required" gives
// "InputRequired", and "mimeType" gives "MIMEType".
func (n Namer) Words(text string) string {
	var b strings.Builder
	for _, word := range split(text) {
		if spelled, ok := n.Initialisms[strings.ToLower(string(word))]; ok {
			b.WriteString(spelled)
			continue
		}
		word[0] = unicode.ToUpper(word[0])
		b.WriteString(string(word))
	}
	return b.String()
}

// Type returns the name of the type for a definition.
func (n Namer) Type(definition string) string { return n.Words(definition) }

// Field returns the name of the field for a member, less any reverse-DNS prefix.
func (n Namer) Field(member string) string {
	return n.Words(member[strings.LastIndexByte(member, '/')+1:])
}

// exportedName makes a name one that can be exported and that generated code has not taken.
func exportedName(name string, reserved []string, suffix string) string {
	switch {
	case slices.Contains(reserved, name):
		return name + suffix
	case name != "" && !token.IsExported(name):
		return "X" + name
	}
	return name
}

// split breaks text at punctuation, and where lower case or a digit meets upper case.
func split(text string) (words [][]rune) {
	previous := ' '
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for _, r := range text {
		switch {
		case !inWord(r):
		case !inWord(previous) || unicode.IsUpper(r) && !unicode.IsUpper(previous):
			words = append(words, []rune{r})
		default:
			words[len(words)-1] = append(words[len(words)-1], r)
		}
		previous = r
	}
	return words
}

// Unexport lowers the first word of a Go name: "URLElicitation" gives "urlElicitation".
func Unexport(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}
