// Package english words the counts, lists and suggestions in messages.
package english

import (
	"strconv"
	"strings"
)

// Count returns "1 tool" or "2 tools", for a noun whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List returns "a, b or c", with the given conjunction.
func List(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}
