// Package peertext makes text that someone else chose fit for a message: short,
// and unable to drive a terminal or pass for another line.
package peertext

import (
	"strconv"
	"strings"
	"unicode"
)

// Shorten cuts text of more than most bytes, and ends it with mark. What it
// keeps of such text is valid UTF-8.
func Shorten(text string, most int, mark string) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + mark
}

// Quote quotes at most the first most bytes of text. The dots that show a cut
// follow the closing quote.
func Quote(text string, most int) string {
	quoted := strconv.Quote(Shorten(text, most, ""))
	if len(text) > most {
		quoted += "..."
	}
	return quoted
}

// Printable escapes the characters of text that are not graphic.
func Printable(text string) string { return Escape(text, unicode.IsGraphic) }

// Escape writes each character that keep refuses as a Go escape.
func Escape(text string, keep func(rune) bool) string {
	var b strings.Builder
	for _, r := range text {
		if keep(r) {
			b.WriteRune(r)
		} else {
			quoted := strconv.QuoteRune(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		}
	}
	return b.String()
}
