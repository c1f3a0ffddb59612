// Package peertext makes text that someone else chose fit for a message: short,
// and unable to drive a terminal or pass for another line.
package peertext

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Shorten cuts text of more than most bytes between two characters, and ends
// it with an ellipsis. It keeps bytes that are not UTF-8, for they may be the very
// fault that a message is about.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	end := most
	for end > max(0, most-utf8.UTFMax) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Quote shortens text to 80 bytes and quotes it.
func Quote(text string) string { return strconv.Quote(Shorten(text, 80)) }

// Printable escapes the characters of text that are not graphic.
func Printable(text string) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return text[:i] + Escape(text[i:], unicode.IsGraphic)
		}
	}
	return text
}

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
