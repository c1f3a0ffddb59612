package plan

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
)

// The text is read by offsets, so that each arm of a union can start again.

// at returns the byte at i, or 0 outside the text.
func (c *Checker) at(i int) byte {
	if uint(i) < uint(len(c.data)) {
		return c.data[i]
	}
	return 0
}

// space returns the offset of the first byte from i on that is not white space.
func (c *Checker) space(i int) int {
	if uint(i) < uint(len(c.data)) && c.data[i] > ' ' {
		return i
	}
	return c.spaceEnd(i)
}

//go:noinline
func (c *Checker) spaceEnd(start int) int { // out of line, so that space is inlined
	i := start
	for b := c.at(i); b == ' ' || b == '\n' || b == '\t' || b == '\r'; b = c.at(i) {
		i++
	}
	c.spend((i - start) / bytesPerStep)
	return i
}

func (c *Checker) word(i int, word string) (end int) {
	if scan.Has(c.data, i, word) {
		return i + len(word)
	}
	return failed
}

// valueEnd passes over a value without checking it.
func (c *Checker) valueEnd(i int) (end int) {
	end = rawjson.ValueEnd(c.data, i)
	c.spend(1 + (end-i)/bytesPerStep)
	return end
}

// open passes the bracket at i, and reports whether the container has an entry there.
func (c *Checker) open(i int, closer byte) (next int, more bool) {
	i = c.space(i + 1)
	return i, c.at(i) != closer
}

// next moves from the end of an entry to the next, or to where the closing bracket must be.
func (c *Checker) next(end int) (next int, more bool) {
	if end = c.space(end); c.at(end) == ',' {
		return c.space(end + 1), true
	}
	return end, false
}

// name reads a member's name and its colon, and returns where its value starts.
func (c *Checker) name(i int) (name []byte, value int) {
	if c.at(i) != '"' {
		return nil, failed
	}
	name, end := c.text(i)
	if end == failed {
		return nil, failed
	}
	if end = c.space(end); c.at(end) != ':' {
		return nil, failed
	}
	return name, c.space(end + 1)
}

// text reads the string at i. It is good until the next is read.
func (c *Checker) text(i int) (text []byte, end int) {
	end, escaped := c.scanString(i)
	switch {
	case end == failed:
		return nil, failed
	case escaped:
		return c.unescape(c.data[i:end]), end
	}
	return c.data[i+1 : end-1], end
}

func (c *Checker) unescape(quoted []byte) []byte {
	read := func(d *genrt.Decoder) { c.scratch = append(c.scratch[:0], d.TextBytes()...) }
	_ = genrt.Decode("", quoted, genrt.Options{MaxBytes: len(quoted)}, read) // it has been checked
	return c.scratch
}

// scanString checks the string whose opening quote is at start. Plain ASCII ends here.
func (c *Checker) scanString(start int) (end int, escaped bool) {
	i := scan.PlainEnd(c.data, start+1)
	if !scan.Is(c.data, i, '"') {
		return c.scanRest(start, i)
	}
	c.steps -= int(uint(i-start) / bytesPerStep)
	return i + 1, false
}

// scanRest goes on from i, before which the string is plain.
func (c *Checker) scanRest(start, i int) (end int, escaped bool) {
	data, plainEnd := c.data, i
	var all uint64 // the bytes so far, or-ed together
	for {
		var w uint64
		if i+8 <= len(data) {
			w = binary.LittleEndian.Uint64(data[i : i+8])
		} else {
			for j := len(data) - 1; j >= i; j-- {
				w = w<<8 | uint64(data[j])
			}
		}
		found := scan.Stops(w)
		if found == 0 {
			all |= w
			i += 8
			continue
		}
		all |= w & (found ^ (found - 1))
		i += scan.FirstByte(found)
		if c.at(i) == '\\' {
			if size := escapeSize(data[i:]); size > 0 {
				i, escaped = i+size, true
				continue
			}
		}
		c.steps -= int(uint(i-start) / bytesPerStep)
		if c.at(i) != '"' || all&scan.HighBits != 0 && !utf8.Valid(data[plainEnd:i]) {
			return failed, false
		}
		return i + 1, escaped
	}
}

// escapeSize returns the length of the escape that starts text, or 0 if it is none.
func escapeSize(text []byte) int {
	if len(text) < 2 {
		return 0
	}
	switch text[1] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return len(`\n`)
	case 'u':
		if len(text) >= 6 && isHex(text[2]) && isHex(text[3]) && isHex(text[4]) && isHex(text[5]) {
			return len(`\u0000`)
		}
	}
	return 0
}

func isHex(b byte) bool { return b-'0' <= 9 || (b|0x20)-'a' < 6 }
