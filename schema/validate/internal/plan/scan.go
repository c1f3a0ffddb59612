package plan

import (
	"encoding/binary"
	"math/bits"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/rawjson"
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
	if end = i + len(word); end <= len(c.data) && string(c.data[i:end]) == word {
		return end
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
	if quote := c.plainEnd(i + 1); c.at(quote) == '"' {
		return c.data[i+1 : quote], quote + 1
	}
	end = c.decodeString(i, func(d *genrt.Decoder) { c.scratch = append(c.scratch[:0], d.TextBytes()...) })
	return c.scratch, end
}

func (c *Checker) skipString(i int) (end int) {
	if quote := c.plainEnd(i + 1); c.at(quote) == '"' {
		return quote + 1
	}
	return c.decodeString(i, func(d *genrt.Decoder) { d.Skip() })
}

// plainEnd returns the offset of the first quote, backslash, control character or
// byte beyond ASCII from start on.
func (c *Checker) plainEnd(start int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	data, i := c.data, start
	for ; i+8 <= len(data); i += 8 {
		// With bit 1 flipped, the quote is the byte just after the control characters.
		w := binary.LittleEndian.Uint64(data[i : i+8])
		if found := (w | ((w ^ ones*2) - ones*0x21) | ((w ^ ones*'\\') - ones)) & highBits; found != 0 {
			c.steps -= int(uint(i-start) / bytesPerStep)
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(data) && ' ' <= data[i] && data[i] < 0x80 && data[i] != '"' && data[i] != '\\' {
		i++
	}
	c.steps -= (i - start) / bytesPerStep
	return i
}

// decodeString has the codec's scanner read a string that is not plain ASCII.
func (c *Checker) decodeString(i int, read func(*genrt.Decoder)) (end int) {
	end = rawjson.StringEnd(c.data, i)
	c.spend((end - i) / bytesPerStep)
	if end > len(c.data) || genrt.Decode("", c.data[i:end], genrt.Options{MaxBytes: end - i}, read) != nil {
		return failed
	}
	return end
}
