package genrt

import (
	"encoding/binary"
	"slices"
)

// AppendText appends s as a JSON string, escaping only what JSON demands. Each
// byte that is not UTF-8 becomes U+FFFD.
func AppendText(dst []byte, s string) []byte {
	plain := plainPrefix(s)
	if plain == len(s) {
		return append(append(append(dst, '"'), s...), '"')
	}
	rest := s[plain:]
	if !validUTF8(rest) {
		rest = string([]rune(rest))
	}
	dst = append(append(slices.Grow(dst, len(s)+len(rest)/8+8), '"'), s[:plain]...)
	return append(appendEscaped(dst, rest), '"')
}

// plainPrefix returns how much of s, or a little less, is ASCII without a stop.
func plainPrefix(s string) (n int) {
	if len(s) < 8 {
		for n < len(s) && s[n] < 0x80 && !isStop(s[n]) {
			n++
		}
		return n
	}
	if len(s) >= 64 {
		n = plainBlocks(s)
	}
	for ; n+8 < len(s); n += 8 {
		if special(load64(s[n:n+8])) != 0 {
			return n
		}
	}
	if special(load64(s[len(s)-8:])) != 0 {
		return n
	}
	return len(s)
}

func appendEscaped(dst []byte, s string) []byte {
	for len(s) >= 8 {
		// Copy a whole word, and take back what follows a stop.
		w := load64(s)
		dst = binary.LittleEndian.AppendUint64(dst, w)
		stop := stops(w)
		if stop == 0 {
			s = s[8:]
			continue
		}
		n := firstByte(stop)
		dst, s = appendEscape(dst[:len(dst)-8+n], s[n]), s[n+1:]
	}
	for _, c := range []byte(s) {
		if isStop(c) {
			dst = appendEscape(dst, c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

var escapeLetters = [256]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't'}

func appendEscape(dst []byte, c byte) []byte {
	if letter := escapeLetters[c]; letter != 0 {
		return append(dst, '\\', letter)
	}
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
}
