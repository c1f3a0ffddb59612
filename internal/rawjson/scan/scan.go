// Package scan has the innermost loops of the two scanners of JSON, the codec's and
// the validator's. Most of its functions are small enough to be inlined.
package scan

import (
	"encoding/binary"
	"math/bits"
)

// Is reports whether buf has c at i.
func Is(buf []byte, i int, c byte) bool { return uint(i) < uint(len(buf)) && buf[i] == c }

// Has reports whether buf has text at i.
func Has(buf []byte, i int, text string) bool {
	return i >= 0 && i <= len(buf)-len(text) && string(buf[i:i+len(text)]) == text
}

// Text is scanned a word, eight bytes, at a time.
const (
	lowBits  = 0x0101010101010101
	HighBits = 0x8080808080808080
)

type text interface{ string | []byte }

// Load64 returns the first word of s. It compiles to one load.
func Load64[T text](s T) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Special sets the high bit of the first byte of w that is a stop or not ASCII.
// After that one it sets those of all such bytes, and may set others. Flipping bit 1
// makes the quote 0x20, so one subtraction finds it and the control characters.
func Special(w uint64) uint64 {
	return (((w ^ each.two) + each.minus21) | ((w ^ each.backslash) + each.minusOne)) & each.high
}

// each has Special's constants, repeated in each byte of a word. They are variables
// because an instruction can read eight bytes of memory, but cannot hold that many.
var each = struct{ two, minus21, backslash, minusOne, high uint64 }{
	lowBits * 0x02, 1<<64 - lowBits*0x21, lowBits * '\\', 1<<64 - lowBits, HighBits,
}

// Stops is Special for stops alone.
func Stops(w uint64) uint64 { return Special(w) &^ w }

// IsStop reports whether c is a stop: a byte that JSON does not allow as itself in a string.
func IsStop(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// FirstByte returns the index of the first byte that a mask marks, or 8.
func FirstByte(mask uint64) int { return bits.TrailingZeros64(mask) >> 3 }

// PlainEnd passes over ASCII without a stop, from i on, for as long as a whole word
// is left. It is small enough to be inlined, and in this form needs no bounds checks.
func PlainEnd(buf []byte, i int) int {
	if i >= 0 {
		for last := len(buf) - 8; i <= last; i += 8 {
			if s := Special(binary.LittleEndian.Uint64(buf[i:])); s != 0 {
				return i + FirstByte(s)
			}
		}
	}
	return i
}

// UpToLong cuts buf where the text of a string at start would become long.
func UpToLong(buf []byte, start int) []byte { return buf[:min(uint(len(buf)), uint(start+1+LongText))] }

// LongText is the length from which text is worth scanning with [PlainBlocks].
const LongText = 256

// PlainBlocks returns how much of s, in whole blocks, is ASCII without a stop.
func PlainBlocks[T text](s T) (n int) {
	for ; n < len(s)-31; n += 32 {
		b := s[n : n+32]
		if Special(Load64(b))|Special(Load64(b[8:]))|Special(Load64(b[16:]))|Special(Load64(b[24:])) != 0 {
			break
		}
	}
	return n
}
