package plan

import (
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

type textRules struct {
	length  span
	pattern jsonschema.Regexp
	values  map[string]bool // nil for any
	spelled literals        // some of the values, if there is no other rule
}

func newTextRules(s *jsonschema.Schema) *textRules {
	if s.MinLength == nil && s.MaxLength == nil && s.Pattern == nil {
		return nil
	}
	return &textRules{length: newSpan(s.MinLength, s.MaxLength), pattern: s.Pattern}
}

func (c *Checker) checkText(r *textRules, i int) (end int) {
	if r.spelled != nil {
		if index, end := c.match(r.spelled, 0, i); index >= 0 {
			return end
		}
	}
	text, end := c.text(i)
	if end == failed || r.values != nil && !r.values[string(text)] {
		return failed
	}
	// The number of bytes mostly settles the length.
	fewest := (len(text) + utf8.UTFMax - 1) / utf8.UTFMax
	if (fewest < r.length.least || len(text) > r.length.most) && !r.length.has(countCharacters(text)) {
		return failed
	}
	if r.pattern != nil && !c.reference.Matches(r.pattern, text) {
		return failed
	}
	return end
}

// countCharacters is utf8.RuneCount for valid text, without the copy that it makes.
func countCharacters(text []byte) (n int) {
	for _, b := range text {
		if utf8.RuneStart(b) {
			n++
		}
	}
	return n
}
