package plan

import (
	"encoding/binary"
	"strings"
)

// literals are the usual spellings of the names or strings that a schema expects.
// Comparing the text with them spares scanning it and then looking it up.
type literals []literal

type literal struct {
	head, mask uint64 // its first eight bytes, and which of those it has
	text       string
}

// maxLiterals is as many as are quicker to try in turn than a map is to search.
const maxLiterals = 32

// add appends a string as it goes on after its opening quote, and then a suffix.
// One that JSON must escape keeps its place, but matches nothing.
func (l *literals) add(text, suffix string) {
	next := literal{head: 1}
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		var head [8]byte
		next.text = text + `"` + suffix
		next.mask = ^uint64(0) >> (64 - 8*copy(head[:], next.text))
		next.head = binary.LittleEndian.Uint64(head[:])
	}
	if len(*l) < maxLiterals {
		*l = append(*l, next)
	}
}

// match returns the index of the literal after the quote at i, or -1, and its end.
// It tries them from first on, as members tend to come in order.
func (c *Checker) match(l literals, first, i int) (index, end int) {
	if i+9 > len(c.data) || c.data[i] != '"' {
		return -1, failed
	}
	rest := c.data[i+1:]
	head := binary.LittleEndian.Uint64(rest)
	index = first
	for range l {
		if uint(index) >= uint(len(l)) {
			index = 0
		}
		if next := &l[index]; head&next.mask == next.head {
			if size := len(next.text); size <= 8 || size <= min(len(rest), bytesPerStep) && string(rest[:size]) == next.text {
				return index, i + 1 + size
			}
		}
		index++
	}
	return -1, failed
}
