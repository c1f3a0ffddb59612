// Package transcript finds the JSON values in a recorded conversation, in
// whatever form it was saved: JSON Lines, pretty-printed values, one array of
// them, a body of server-sent events, or a log with a prefix before each.
//
// It reads as a stream and holds one value at a time. It only finds where values
// start and end, in a way that survives a broken one; the caller parses them.
package transcript

import (
	"bytes"
	"io"

	"github.com/mcpwire/mcpwire/internal/textfile"
)

// A Kind says what a Piece is.
type Kind int

const (
	// Value is text that should be one JSON value.
	Value Kind = iota
	// Junk is other text, in a file that is neither a log nor an event stream.
	Junk
	// TooLong is a value or line past the size limit. It has no text.
	TooLong
	// WasBatch says that the array that opened the file, whose items have been
	// returned, is one frame among others after all. It has no text.
	WasBatch
	// Unclosed says that the array that opened the file never ends. It has no text.
	Unclosed
)

// A Piece is a part of the input.
type Piece struct {
	Kind Kind
	Text []byte // good until the next call of the Reader
	Line int    // on which it starts
}

// maxLeadingLines bounds the lines that wait for a first value to show what the file is.
const maxLeadingLines = 100

// A Reader splits its input into pieces.
type Reader struct {
	window
	bare bool // values are not frames: they may be scalars, and an array is one value

	started   bool    // a value has been found
	isLog     bool    // the first value had a prefix, so lines without one are passed over
	inArray   bool    // within an array that holds the whole conversation
	arrayLine int     // where that array opened; kept after it if it took one line
	inHeaders bool    // within the head of an HTTP response
	inLogLine bool    // after a value that had a prefix
	unscanned int     // the length of the last piece, if it is a whole line whose brackets were not followed
	triedLine int     // the last line tried as one value, which is tried only once
	leading   []Piece // the lines before the first value
	ready     []Piece
	event     eventState
}

// NewReader returns a Reader of frames of at most limit bytes.
func NewReader(r io.Reader, limit int) *Reader {
	return &Reader{window: window{source: textfile.NewReader(r), limit: limit, line: 1}}
}

// NewValueReader is like NewReader, for values that are not frames.
func NewValueReader(r io.Reader, limit int) *Reader {
	reader := NewReader(r, limit)
	reader.bare = true
	return reader
}

// Next returns the next piece, or io.EOF, or the error that reading met.
func (r *Reader) Next() (Piece, error) {
	r.unscanned = 0
	for len(r.ready) == 0 {
		if r.skipSpace() {
			if piece, ok := r.piece(); ok && len(r.ready) == 0 {
				return piece, nil
			} else if ok {
				r.ready = append(r.ready, piece)
			}
		} else if !r.finish() {
			return Piece{}, r.err
		}
	}
	piece := r.ready[0]
	r.ready = r.ready[1:]
	return piece, nil
}

// Rescan is for a Value that proved not to be JSON. For speed, a line that
// starts and ends with braces is taken as one value without a look inside. If
// the last piece was, Rescan returns the value that really starts there.
func (r *Reader) Rescan() (Piece, bool) {
	if r.unscanned == 0 || len(r.ready) > 0 {
		return Piece{}, false
	}
	r.pos, r.unscanned = r.pos-r.unscanned, 0
	return r.value(), true
}

// finish queues what the end of the input settles, and reports whether there is any.
func (r *Reader) finish() bool {
	r.ready, r.leading = r.leading, nil
	if r.inArray && r.err == io.EOF {
		r.ready, r.inArray = append(r.ready, Piece{Kind: Unclosed, Line: r.arrayLine}), false
	}
	return len(r.ready) > 0
}

// skipSpace moves to the next text, and reports whether there is any.
func (r *Reader) skipSpace() bool {
	const byteOrderMark = "\ufeff" // left in the middle by joining files
	for breaks := 0; r.has(1); {
		switch c := r.buf[r.pos]; {
		case c == '\n' || c == '\r':
			r.skipBreak()
			r.inLogLine = false
			if breaks++; breaks > 1 {
				r.inHeaders, r.event = false, eventState{data: r.event.data}
			}
		case c == ' ' || c == '\t':
			r.pos++
			r.indent++
		case c == ',' && r.inArray:
			r.pos++
		case c == byteOrderMark[0] && r.startsWith(byteOrderMark):
			r.pos += len(byteOrderMark)
		default:
			return true
		}
	}
	return false
}

// piece consumes some text, and reports whether it was a piece.
func (r *Reader) piece() (Piece, bool) {
	switch c := r.buf[r.pos]; {
	case r.inLogLine:
		return r.suffix()
	case r.inArray && c == ']':
		r.pos++
		r.inArray = false
		if r.line != r.arrayLine {
			r.arrayLine = 0
		}
	case c == '[' && !r.bare && !r.started && r.opensArray():
		r.begin(false)
		r.pos++
		r.inArray, r.arrayLine = true, r.line
	case c == '{' || c == '[' && (r.bare || r.opensArray()):
		r.begin(false)
		if piece, ok := r.wholeLine(); ok {
			return piece, true
		}
		return r.value(), true
	case r.inArray:
		return r.strayItem(), true
	default:
		return r.textLine()
	}
	return Piece{}, false
}

// begin notes that a value comes next. The first shows what kind of file this is.
func (r *Reader) begin(prefixed bool) {
	if !r.started {
		r.started, r.isLog = true, prefixed
		if !prefixed {
			r.ready = r.leading
		}
		r.leading = nil
	}
	if !r.inArray && r.arrayLine != 0 {
		r.ready, r.arrayLine = append(r.ready, Piece{Kind: WasBatch, Line: r.arrayLine}), 0
	}
}

// opensArray tells an array of frames from a prefix such as "[info]".
func (r *Reader) opensArray() bool {
	for i := 1; i < r.limit && r.has(i+1); i++ {
		if c := r.buf[r.pos+i]; c > ' ' {
			return c == '{' || c == '[' || c == ']'
		}
	}
	return true
}

func (r *Reader) wholeLine() (Piece, bool) {
	if r.inArray || r.bare || r.triedLine == r.line {
		return Piece{}, false
	}
	r.triedLine = r.line
	line, whole := r.lineAt(0)
	if !whole || line[0] != '{' || line[len(line)-1] != '}' {
		return Piece{}, false
	}
	r.pos, r.unscanned = r.pos+len(line), len(line)
	return Piece{Text: line, Line: r.line}, true
}

// strayItem consumes an item of the array that is no object or array.
func (r *Reader) strayItem() Piece {
	n := 1
	for n < r.limit && r.has(n+1) && bytes.IndexByte([]byte(",{]\r\n"), r.buf[r.pos+n]) < 0 {
		n++
	}
	r.pos += n
	return Piece{Kind: Junk, Text: r.buf[r.pos-n : r.pos], Line: r.line}
}
