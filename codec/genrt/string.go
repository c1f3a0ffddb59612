package genrt

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// Strings are scanned eight bytes at a time.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// stops has a high bit set in the first byte of w that is a quote, a backslash
// or a control character. Bits after that one mean nothing.
func stops(w uint64) uint64 {
	return ((w - lowBits*' ') | ((w ^ lowBits*'"') - lowBits) | ((w ^ lowBits*'\\') - lowBits)) &^ w & highBits
}

func isStop(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// scanString checks the string whose opening quote is at start, and returns
// the offset after its closing quote.
func (d *Decoder) scanString(start int) (end int, escaped bool) {
	buf, i := d.buf, start+1
	var seen uint64 // the union of the string's bytes
	for {
		for ; i+8 <= len(buf); i += 8 {
			w := binary.LittleEndian.Uint64(buf[i:])
			if s := stops(w); s != 0 {
				seen |= w & (s ^ (s - 1))
				i += bits.TrailingZeros64(s) / 8
				goto stopped
			}
			seen |= w
		}
		for ; i < len(buf) && !isStop(buf[i]); i++ {
			seen |= uint64(buf[i])
		}
	stopped:
		switch d.at(i) {
		case '"':
			if seen&highBits != 0 && !utf8.Valid(buf[start:i]) {
				d.syntax(start+validPrefix(buf[start:i]), "UTF-8 text")
				return len(buf), false
			}
			return i + 1, escaped
		case '\\':
			escaped = true
			if i = d.scanEscape(i + 1); d.failed {
				return len(buf), false
			}
		default:
			d.syntax(i, `text or a closing '"'`)
			return len(buf), false
		}
	}
}

func (d *Decoder) scanEscape(i int) int {
	switch d.at(i) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 1
	case 'u':
		for n := 1; n <= 4; n++ {
			if hexDigit(d.at(i+n)) < 0 {
				d.syntax(i+n, "a hexadecimal digit")
			}
		}
		return i + 5
	}
	d.syntax(i, "an escape sequence")
	return len(d.buf)
}

func validPrefix(b []byte) (n int) {
	for {
		r, size := utf8.DecodeRune(b[n:])
		if r == utf8.RuneError && size <= 1 {
			return n
		}
		n += size
	}
}

func hexDigit(c byte) rune {
	switch {
	case isDigit(c):
		return rune(c - '0')
	case (c|0x20)-'a' < 6:
		return rune((c|0x20)-'a') + 10
	}
	return -1
}

// codeUnit reads a leading \uXXXX. It is negative if there is none.
func codeUnit(b []byte) rune {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	return hexDigit(b[2])<<12 | hexDigit(b[3])<<8 | hexDigit(b[4])<<4 | hexDigit(b[5])
}

// unescape appends the text of a string's inside. A lone surrogate becomes U+FFFD.
func unescape(dst, src []byte) []byte {
	for {
		i := bytes.IndexByte(src, '\\')
		if i < 0 || i+1 == len(src) {
			return append(dst, src...)
		}
		dst, src = append(dst, src[:i]...), src[i:]
		if r := codeUnit(src); r >= 0 {
			src = src[6:]
			if utf16.IsSurrogate(r) {
				if r = utf16.DecodeRune(r, codeUnit(src)); r != utf8.RuneError {
					src = src[6:]
				}
			}
			dst = utf8.AppendRune(dst, r)
			continue
		}
		c := src[1]
		switch c {
		case 'b':
			c = '\b'
		case 'f':
			c = '\f'
		case 'n':
			c = '\n'
		case 'r':
			c = '\r'
		case 't':
			c = '\t'
		}
		dst, src = append(dst, c), src[2:]
	}
}

// textAt reads the string at start. The text is good until the next is read.
func (d *Decoder) textAt(start int) (text []byte, end int) {
	end, escaped := d.scanString(start)
	if d.failed {
		return nil, end
	}
	text = d.buf[start+1 : end-1]
	if escaped {
		d.scratch = unescape(d.scratch[:0], text)
		text = d.scratch
	}
	return text, end
}

// TextBytes reads a string without keeping it: it is good until the next is read.
func (d *Decoder) TextBytes() (text []byte) {
	if d.Peek() != '"' {
		d.Mismatch("a string")
		return nil
	}
	text, d.pos = d.textAt(d.pos)
	return text
}

// Text reads a string.
func (d *Decoder) Text() string { return d.Keep(d.TextBytes()) }

// Const reads a string that must be want.
func (d *Decoder) Const(want string) string {
	if start := d.pos; d.Peek() != '"' || string(d.TextBytes()) != want {
		d.mismatch(Invalid, start, quote(want))
	}
	return want
}

// Enum reads a string that must be one of t's names.
func (d *Decoder) Enum(t *Type) string {
	start := d.pos
	if d.Peek() != '"' {
		d.Mismatch(d.choices(t.Names))
		return ""
	}
	text := d.TextBytes()
	for _, name := range t.Names {
		if name.Text == string(text) && d.meets(name.Window) {
			return name.Text
		}
	}
	value := string(text)
	if _, elsewhere := d.has(t.Names, value); !d.opts.Stored && !(elsewhere && d.borrow(start)) {
		d.mismatch(Invalid, start, d.choices(t.Names))
	}
	return value
}
