package genrt

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
)

// scanString checks the string whose opening quote is at start, and returns
// the offset after its closing quote. If the text is wanted and has escapes, it
// is left in the scratch buffer.
//
// Most strings are short, plain ASCII, and a call would double their cost. So the
// caller has used [scan.PlainEnd] to get to i, and has not found the closing quote there.
func (d *Decoder) scanString(start, i int, wanted bool) (end int, escaped bool) {
	buf := d.buf
	if i-start >= scan.LongText {
		i += scan.PlainBlocks(buf[i:])
	}
	plain := i
	var seen uint64 // the union of the bytes since then
	for {
		for ; i+8 <= len(buf); i += 8 {
			w := binary.LittleEndian.Uint64(buf[i : i+8])
			if s := scan.Stops(w); s != 0 {
				seen |= w & (s ^ (s - 1))
				i += scan.FirstByte(s)
				goto stopped
			}
			seen |= w
		}
		for ; i < len(buf) && !scan.IsStop(buf[i]); i++ {
			seen |= uint64(buf[i])
		}
	stopped:
		switch d.at(i) {
		case '"':
			if seen&scan.HighBits != 0 && !scan.ValidUTF8(buf[plain:i]) {
				d.syntax(plain+validPrefix(buf[plain:i]), "UTF-8 text")
				return len(buf), false
			}
			return i + 1, escaped
		case '\\':
			if wanted && !escaped {
				if end, ok := d.unescapeString(start, i); ok {
					return end, true
				}
				// There is a fault, which this loop will name.
			}
			if escaped = true; escapes[d.at(i+1)] != 0 {
				i += 2
			} else if i = d.scanCodeUnit(i + 1); d.failed {
				return len(buf), false
			}
		default:
			d.syntax(i, `text or a closing '"'`)
			return len(buf), false
		}
	}
}

// escapes gives the byte that a backslash and one letter stand for.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func (d *Decoder) scanCodeUnit(i int) int {
	if d.at(i) != 'u' {
		d.syntax(i, "an escape sequence")
	}
	for n := 1; n <= 4; n++ {
		if hexDigit(d.at(i+n)) < 0 {
			d.syntax(i+n, "a hexadecimal digit")
		}
	}
	if d.opts.Verbatim && !d.failed {
		return d.scanWholeRune(i - 1)
	}
	return i + 5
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

// TextBytes reads a string without keeping it: it is good until the next is read.
func (d *Decoder) TextBytes() []byte {
	buf, start := d.buf, d.pos
	i := scan.PlainEnd(scan.UpToLong(buf, start), start+1)
	if scan.Is(buf, start, '"') && scan.Is(buf, i, '"') {
		d.pos = i + 1
		return buf[start+1 : i : i+1]
	}
	return d.otherText(i)
}

// otherText is TextBytes for anything but a short, plain string. It is plain before i.
func (d *Decoder) otherText(i int) []byte {
	start := d.pos
	if d.Peek() != '"' {
		d.Mismatch("a string")
		return nil
	}
	end, escaped := d.scanString(start, i, true)
	d.pos = end
	switch {
	case d.failed:
		return nil
	case escaped:
		return d.scratch
	}
	return d.buf[start+1 : end-1]
}

// Text reads a string.
func (d *Decoder) Text() string {
	if d.opts.Verbatim {
		d.skipText()
		return ""
	}
	return d.copyString(d.TextBytes())
}

// Const reads a string that must be want.
func (d *Decoder) Const(want string) string {
	if start := d.pos; d.Peek() != '"' || string(d.TextBytes()) != want {
		d.mismatch(Invalid, start, peertext.Quote(want))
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
		if name.Text == string(text) && d.overlaps(name.Window) {
			return name.Text
		}
	}
	value := string(text)
	if _, elsewhere := d.has(t.Names, value); !d.opts.Stored && !(elsewhere && d.allowOtherRevision(start)) {
		d.mismatch(Invalid, start, d.choices(t.Names))
	}
	return value
}
