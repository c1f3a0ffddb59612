package genrt

import (
	"encoding/binary"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// unescapeString checks the string whose opening quote is at start while it
// puts its text in the scratch buffer. Its first escape is at i.
func (d *Decoder) unescapeString(start, i int) (end int, ok bool) {
	buf, text := d.buf, d.scratch[:0]
	if cap(text) < len(buf)-start {
		text = slices.Grow(text, rawjson.StringEnd(buf, start)-start+16)
	}
	text, rest := appendUnescaped(append(text, buf[start+1:i]...), buf[i:])
	d.scratch, end = text, len(buf)-len(rest)
	return end + 1, d.at(end) == '"' && validUTF8(buf[start+1:end])
}

// unescape returns the text of a string's inside, up to any fault in it.
func unescape(buffer, inside []byte) []byte {
	text, _ := appendUnescaped(slices.Grow(buffer[:0], len(inside)), inside)
	return text
}

// appendUnescaped appends the text that starts src. The rest starts with a
// quote, a control character or a bad escape. A lone surrogate becomes U+FFFD.
func appendUnescaped(dst, src []byte) (text, rest []byte) {
	for {
		written, read := unescapeWords(dst[len(dst):cap(dst)], src)
		dst, src = dst[:len(dst)+written], src[read:]
		if len(src) > 0 && !isStop(src[0]) {
			dst, src = append(dst, src[0]), src[1:]
			continue
		}
		if len(src) < 2 || src[0] != '\\' {
			return dst, src
		}
		if c := escapes[src[1]]; c != 0 {
			dst, src = append(dst, c), src[2:]
			continue
		}
		r := codeUnit(src)
		if r < 0 {
			return dst, src
		}
		if src = src[6:]; utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, codeUnit(src)); r != utf8.RuneError {
				src = src[6:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
}

// unescapeWords does the bulk of appendUnescaped. It stops at any stop but the escape
// of one letter, and before the end of out or of src.
func unescapeWords(out, src []byte) (written, read int) {
	for lastIn, lastOut := len(src)-9, len(out)-8; 0 <= read && read <= lastIn && 0 <= written && written <= lastOut; {
		// Copy a whole word, and write over what follows a stop.
		from, to := (*[9]byte)(src[read:]), (*[8]byte)(out[written:])
		w := binary.LittleEndian.Uint64(from[:])
		binary.LittleEndian.PutUint64(to[:], w)
		stop := stops(w)
		if stop == 0 {
			written, read = written+8, read+8
			continue
		}
		n := firstByte(stop) & 7
		c := escapes[from[n+1]]
		if from[n] != '\\' || c == 0 {
			return written + n, read + n
		}
		to[n] = c
		written, read = written+n+1, read+n+2
	}
	return written, read
}

// codeUnit reads a leading \uXXXX. It is negative if there is none.
func codeUnit(b []byte) rune {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	return hexDigit(b[2])<<12 | hexDigit(b[3])<<8 | hexDigit(b[4])<<4 | hexDigit(b[5])
}
