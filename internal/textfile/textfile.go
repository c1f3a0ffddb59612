// Package textfile reads text as editors and shells save it.
//
// UTF-8 with a byte-order mark, and UTF-16 in either byte order, come out as
// plain UTF-8. A broken UTF-16 character becomes U+FFFD. Line ends are kept,
// and so is invalid UTF-8, which the parser that follows can place better.
package textfile

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8 without a byte-order mark.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(new(unmarked)), data) // no input is refused
	return text
}

// NewReader returns a reader that decodes r as [Decode] does. It can follow a live stream.
func NewReader(r io.Reader) io.Reader {
	// The transform alone would read r in small pieces.
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(new(unmarked)))
}

// unmarked decodes text that has no byte-order mark. It is UTF-16 if it starts
// with an ASCII character in two bytes, as JSON would.
type unmarked struct{ decoder transform.Transformer }

func (u *unmarked) Reset() { u.decoder = nil }

func (u *unmarked) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	switch {
	case u.decoder != nil:
	case len(src) >= 2 && src[0] != 0 && src[1] == 0:
		u.decoder = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case len(src) >= 2 && src[0] == 0 && src[1] != 0:
		u.decoder = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	default:
		u.decoder = transform.Nop
	}
	return u.decoder.Transform(dst, src, atEOF)
}

// Position returns the line and column, both counted from 1, of a byte offset
// in text. Columns count characters. LF, CRLF and CR each end a line.
func Position(text []byte, offset int) (line, column int) {
	offset = min(max(offset, 0), len(text))
	line, start := 1, 0
	for i, c := range text[:offset] {
		if c == '\n' || c == '\r' && !bytes.HasPrefix(text[i+1:], []byte("\n")) {
			line, start = line+1, i+1
		}
	}
	return line, utf8.RuneCount(text[start:offset]) + 1
}
