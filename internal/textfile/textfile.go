// Package textfile reads text as editors and shells save it.
//
// UTF-8 with a byte-order mark, and UTF-16 in either byte order, come out as
// plain UTF-8. UTF-16 without a mark is recognised if it starts with an ASCII
// character, as JSON does. Line ends are kept, and so is invalid UTF-8, which
// the parser that follows can place better.
package textfile

import (
	"bytes"
	"io"
	"unicode/utf8"
)

// Decode returns data as UTF-8 without a byte-order mark. The result may share
// data's memory. The only error is an [*EncodingError].
func Decode(data []byte) ([]byte, error) {
	enc := detect(data)
	if enc.order == nil {
		return data[enc.mark:], nil
	}
	return io.ReadAll(NewReader(bytes.NewReader(data)))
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
