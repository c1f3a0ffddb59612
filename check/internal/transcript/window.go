package transcript

import (
	"bytes"
	"io"
	"slices"
)

const readSize = 256 << 10

// A window is the part of the input that is in memory.
type window struct {
	source io.Reader
	err    error // why source has no more
	limit  int
	buf    []byte
	pos    int // of the first byte not yet consumed
	line   int
	indent int // the blanks consumed on this line
}

// has reports whether there are n more bytes. It may move them within buf.
func (w *window) has(n int) bool { return len(w.buf)-w.pos >= n || w.fill(n) }

func (w *window) fill(n int) bool {
	for len(w.buf)-w.pos < n && w.err == nil {
		if w.pos > 0 {
			w.buf, w.pos = w.buf[:copy(w.buf, w.buf[w.pos:])], 0
		}
		if len(w.buf) == cap(w.buf) {
			w.buf = slices.Grow(w.buf, readSize)
		}
		var read int
		read, w.err = w.source.Read(w.buf[len(w.buf):cap(w.buf)])
		w.buf = w.buf[:len(w.buf)+read]
	}
	return len(w.buf)-w.pos >= n
}

func (w *window) startsWith(prefix string) bool {
	return w.has(len(prefix)) && string(w.buf[w.pos:w.pos+len(prefix)]) == prefix
}

// lineAt returns the rest of the line from an offset after pos, without its end.
// If that is past the limit, it returns a part and reports false.
func (w *window) lineAt(offset int) (line []byte, whole bool) {
	const stride = 4096 // so that a file without LF is not searched to its end for each line
	end := offset
	for end-offset <= w.limit && w.has(end+1) {
		part := w.buf[w.pos+end : min(w.pos+end+stride, len(w.buf))]
		n := len(part)
		if i := bytes.IndexByte(part, '\n'); i >= 0 {
			n = i
		}
		if i := bytes.IndexByte(part[:n], '\r'); i >= 0 {
			n = i
		}
		if end += n; n < len(part) {
			break
		}
	}
	return w.buf[w.pos+offset : w.pos+end], end-offset <= w.limit
}

// skipLine moves to the end of the line, however long it is.
func (w *window) skipLine() {
	for whole := false; !whole; {
		var line []byte
		line, whole = w.lineAt(0)
		w.pos += len(line)
	}
}

// breakAt returns the length of the line end at an offset after pos, or 0.
func (w *window) breakAt(offset int) int {
	switch {
	case !w.has(offset + 1):
		return 0
	case w.buf[w.pos+offset] == '\r' && w.has(offset+2) && w.buf[w.pos+offset+1] == '\n':
		return 2
	}
	return 1
}

// skipBreak consumes the line end at pos.
func (w *window) skipBreak() {
	n := w.breakAt(0)
	w.pos, w.line, w.indent = w.pos+n, w.line+1, 0
}

// Breaks counts the line ends in text: LF, CRLF and CR.
func Breaks(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// nextText returns the first byte from an offset on that is not blank, and its
// offset. The byte is zero if none comes soon.
func (w *window) nextText(offset int) (c byte, at int) {
	const reach = 4096
	for at = offset; at-offset < reach && w.has(at+1); at++ {
		if c := w.buf[w.pos+at]; c > ' ' {
			return c, at
		}
	}
	return 0, at
}
