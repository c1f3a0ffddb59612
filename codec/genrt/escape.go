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
	rest := s[n:]
	for len(rest) > 8 && special(load64(rest)) == 0 {
		rest = rest[8:]
	}
	if len(rest) > 8 || special(load64(s[len(s)-8:])) != 0 {
		return len(s) - len(rest)
	}
	return len(s)
}

func appendEscaped(dst []byte, s string) []byte {
	for len(s) > 0 {
		var free int
		free, s = escapeWords(dst[len(dst):cap(dst)], s)
		dst = dst[:cap(dst)-free]
		if isStop(s[0]) {
			dst = appendEscape(dst, s[0])
		} else {
			dst = append(dst, s[0])
		}
		s = s[1:]
	}
	return dst
}

// escapeWords does the bulk of appendEscaped, and returns what is left of out and of s.
// It stops at an escape that has no letter, and before the end of either.
func escapeWords(out []byte, s string) (free int, rest string) {
	for len(s) > 8 && len(out) > 9 {
		// Copy a whole word, and write over what follows a stop.
		w := load64(s)
		binary.LittleEndian.PutUint64(out, w)
		stop := stops(w)
		if stop == 0 {
			out, s = out[8:], s[8:]
			continue
		}
		n := firstByte(stop) & 7
		letter := escapeLetters[s[n]]
		if letter == 0 {
			return len(out) - n, s[n:]
		}
		out[n], out[n+1] = '\\', letter
		out, s = out[n+2:], s[n+1:]
	}
	return len(out), s
}

var escapeLetters = [256]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't'}

func appendEscape(dst []byte, c byte) []byte {
	if letter := escapeLetters[c]; letter != 0 {
		return append(dst, '\\', letter)
	}
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
}
