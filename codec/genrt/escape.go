package genrt

import (
	"encoding/binary"
	"slices"
	"strings"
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
	switch {
	case len(s) < 8:
		for n < len(s) && s[n] < 0x80 && !isStop(s[n]) {
			n++
		}
		return n
	case len(s) >= longText:
		n = plainBlocks(s, strings.IndexByte)
	}
	for ; n >= 0 && n < len(s)-16; n += 16 {
		if two := s[n:]; special(load64(two))|special(load64(two[8:])) != 0 {
			return n
		}
	}
	// The last two words may overlap each other, and those before.
	if special(load64(s[max(len(s)-16, 0):]))|special(load64(s[len(s)-8:])) != 0 {
		return n
	}
	return len(s)
}

func appendEscaped(dst []byte, s string) []byte {
	for len(s) > 0 {
		written, read := escapeWords(dst[len(dst):cap(dst)], s)
		dst, s = dst[:len(dst)+written], s[read:]
		if isStop(s[0]) {
			dst = appendEscape(dst, s[0])
		} else {
			dst = append(dst, s[0])
		}
		s = s[1:]
	}
	return dst
}

// escapeWords does the bulk of appendEscaped. It stops at an escape that has no
// letter, and before the end of out or of s.
func escapeWords(out []byte, s string) (written, read int) {
	for lastIn, lastOut := len(s)-9, len(out)-10; 0 <= read && read <= lastIn && 0 <= written && written <= lastOut; {
		// Copy a whole word, and write over what follows a stop.
		w, to := load64(s[read:]), (*[10]byte)(out[written:])
		binary.LittleEndian.PutUint64(to[:], w)
		stop := stops(w)
		if stop == 0 {
			written, read = written+8, read+8
			continue
		}
		n := firstByte(stop) & 7
		letter := escapeLetters[to[n]]
		if letter == 0 {
			return written + n, read + n
		}
		to[n], to[n+1] = '\\', letter
		written, read = written+n+2, read+n+1
	}
	return written, read
}

var escapeLetters = [256]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't'}

func appendEscape(dst []byte, c byte) []byte {
	if letter := escapeLetters[c]; letter != 0 {
		return append(dst, '\\', letter)
	}
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
}
