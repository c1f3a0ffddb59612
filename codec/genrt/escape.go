package genrt

import (
	"math/bits"
	"slices"
	"unicode/utf8"
)

// AppendText appends s as a JSON string, escaping only what JSON demands. Each
// byte that is not UTF-8 becomes U+FFFD.
func AppendText(dst []byte, s string) []byte {
	mark := len(dst)
	dst = append(slices.Grow(dst, len(s)+3), '"')
	var seen uint64 // the union of the string's bytes
	for start, i := 0, 0; ; {
		for ; i+8 <= len(s); i += 8 {
			w := load64(s[i : i+8])
			seen |= w
			if stop := stops(w); stop != 0 {
				i += bits.TrailingZeros64(stop) / 8
				break
			}
		}
		for ; i < len(s) && !isStop(s[i]); i++ {
			seen |= uint64(s[i])
		}
		dst = append(dst, s[start:i]...)
		if i == len(s) {
			break
		}
		dst = appendEscape(dst, s[i])
		i++
		start = i
	}
	if seen&highBits != 0 && !utf8.ValidString(s) {
		return AppendText(dst[:mark], string([]rune(s)))
	}
	return append(dst, '"')
}

// load64 compiles to one load.
func load64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func appendEscape(dst []byte, c byte) []byte {
	const hex = "0123456789abcdef"
	switch c {
	case '"', '\\':
		return append(dst, '\\', c)
	case '\n':
		return append(dst, '\\', 'n')
	case '\r':
		return append(dst, '\\', 'r')
	case '\t':
		return append(dst, '\\', 't')
	}
	return append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
}
