package genrt

import (
	"encoding/binary"
	"slices"

	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
)

// AppendText appends s as a JSON string, escaping only what JSON demands. Each
// byte that is not UTF-8 becomes U+FFFD.
func AppendText(dst []byte, s string) []byte {
	plain := plainPrefix(s)
	if plain == len(s) {
		return append(append(append(dst, '"'), s...), '"')
	}
	rest := s[plain:]
	if !scan.ValidUTF8(rest) {
		rest = string([]rune(rest))
	}
	dst = append(append(slices.Grow(dst, len(s)+len(rest)/8+32), '"'), s[:plain]...)
	return append(appendEscaped(dst, rest), '"')
}

// plainPrefix returns how much of s, or a little less, is ASCII without a stop.
func plainPrefix(s string) (n int) {
	switch {
	case len(s) < 8:
		for n < len(s) && s[n] < 0x80 && !scan.IsStop(s[n]) {
			n++
		}
		return n
	case len(s) >= scan.LongText:
		n = scan.PlainBlocks(s)
	}
	for ; n >= 0 && n < len(s)-16; n += 16 {
		if two := s[n:]; scan.Special(scan.Load64(two))|scan.Special(scan.Load64(two[8:])) != 0 {
			return n
		}
	}
	// The last two words may overlap each other, and those before.
	if scan.Special(scan.Load64(s[max(len(s)-16, 0):]))|scan.Special(scan.Load64(s[len(s)-8:])) != 0 {
		return n
	}
	return len(s)
}

func appendEscaped(dst []byte, s string) []byte {
	for len(s) > 0 {
		written, read := escapeWords(dst[len(dst):cap(dst)], s)
		dst, s = dst[:len(dst)+written], s[read:]
		if scan.IsStop(s[0]) {
			dst = appendEscape(dst, s[0])
		} else {
			dst = append(dst, s[0])
		}
		s = s[1:]
	}
	return dst
}

// escapeWords does the bulk of appendEscaped. It stops before the end of out or of s,
// and at a byte that may be a stop but has no letter.
func escapeWords(out []byte, s string) (written, read int) {
	for lastIn, lastOut := len(s)-9, len(out)-32; read <= lastIn && 0 <= written && written <= lastOut; read += 8 {
		w, to := scan.Load64(s[read:]), (*[32]byte)(out[written:])
		binary.LittleEndian.PutUint64(to[:], w)
		added := 0
		for stops := scan.Stops(w); stops != 0; stops &= stops - 1 {
			n := scan.FirstByte(stops) & 7
			rest, at := w>>(8*n), (n+added)&15
			letter := escapeLetters[byte(rest)]
			if letter == 0 {
				return written + at, read + n
			}
			// The rest of the word moves on by a byte.
			binary.LittleEndian.PutUint64(to[at+1:at+9], rest)
			to[at], to[at+1] = '\\', letter
			added++
		}
		written += 8 + added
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
