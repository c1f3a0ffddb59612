package genrt

import (
	"encoding/binary"
	"math/bits"
)

// Text is scanned a word, eight bytes, at a time.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

type text interface{ string | []byte }

// load64 compiles to one load.
func load64[T text](s T) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// special sets the high bit of the first byte of w that is a stop or not ASCII.
// Bits after that one mean nothing. Flipping bit 1 makes the quote 0x20, so one
// subtraction finds it and the control characters.
func special(w uint64) uint64 {
	return (((w ^ each.two) + each.minus21) | ((w ^ each.backslash) + each.minusOne)) & each.high
}

// each has special's constants, repeated in each byte of a word. They are variables
// because an instruction can read eight bytes of memory, but cannot hold that many.
var each = struct{ two, minus21, backslash, minusOne, high uint64 }{
	lowBits * 0x02, 1<<64 - lowBits*0x21, lowBits * '\\', 1<<64 - lowBits, highBits,
}

// stops is special for stops alone.
func stops(w uint64) uint64 { return special(w) &^ w }

// A stop is a byte that JSON does not allow as itself in a string.
func isStop(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

func firstByte(mask uint64) int { return bits.TrailingZeros64(mask) >> 3 }

// plainEnd passes over ASCII without a stop, from i on, for as long as a whole word
// is left. It is small enough to be inlined, and in this form needs no bounds checks.
func plainEnd(buf []byte, i int) int {
	if i >= 0 {
		for last := len(buf) - 8; i <= last; i += 8 {
			if s := special(binary.LittleEndian.Uint64(buf[i:])); s != 0 {
				return i + firstByte(s)
			}
		}
	}
	return i
}

// upToLong cuts buf where the text of a string at start would become long.
func upToLong(buf []byte, start int) []byte { return buf[:min(uint(len(buf)), uint(start+1+longText))] }

// longText is the length from which text is worth scanning with [plainBlocks].
const longText = 256

// plainBlocks returns how much of s, or a little less, is ASCII without a stop. It
// leaves quotes and backslashes to the standard library, which has vector instructions.
func plainBlocks[T text](s T, indexByte func(T, byte) int) (n int) {
	const size = 4096 // so that the second and third pass read from the cache
	for {
		block := s[n:min(n+size, len(s))]
		for _, c := range [...]byte{'"', '\\'} {
			if i := indexByte(block, c); i >= 0 {
				block = block[:i]
			}
		}
		printable := printablePrefix(block)
		if n += printable; printable < size {
			return n
		}
	}
}

// printablePrefix returns how much of s, in runs of four words, is ASCII without a control character.
func printablePrefix[T text](s T) (n int) {
	const spaces = lowBits * ' '
	for ; n < len(s)-31; n += 32 {
		run := s[n : n+32]
		a, b, c, d := load64(run), load64(run[8:]), load64(run[16:]), load64(run[24:])
		if (a|b|c|d|(a-spaces)|(b-spaces)|(c-spaces)|(d-spaces))&highBits != 0 {
			break
		}
	}
	return n
}
