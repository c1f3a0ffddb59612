package genrt

import (
	"encoding/binary"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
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
	return end + 1, d.at(end) == '"' && scan.ValidUTF8(buf[start+1:end])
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
		var free int
		free, src = unescapeWords(dst[len(dst):cap(dst)], src)
		dst = dst[:cap(dst)-free]
		if len(src) > 0 && !scan.IsStop(src[0]) {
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

// unescapeWords does the bulk of appendUnescaped, and returns what is left of out and of src.
// It stops at any stop but the escape of one letter, and before the end of either.
func unescapeWords(out, src []byte) (free int, rest []byte) {
	for len(src) > 9 && len(out) > 8 {
		// Copy a whole word, and write over what follows a stop.
		w := binary.LittleEndian.Uint64(src)
		binary.LittleEndian.PutUint64(out, w)
		stop := scan.Stops(w)
		if stop == 0 {
			out, src = out[8:], src[8:]
			continue
		}
		n := scan.FirstByte(stop) & 7
		c := escapes[src[n+1]]
		if src[n] != '\\' || c == 0 {
			return len(out) - n, src[n:]
		}
		out[n] = c
		out, src = out[n+1:], src[n+2:]
	}
	return len(out), src
}

// codeUnit reads a leading \uXXXX. It is negative if there is none.
func codeUnit(b []byte) rune {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	return hexDigit(b[2])<<12 | hexDigit(b[3])<<8 | hexDigit(b[4])<<4 | hexDigit(b[5])
}
