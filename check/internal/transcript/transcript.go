// Package transcript finds the frames in a recorded conversation, in whatever
// form it was saved: JSON Lines, pretty-printed values, one array of them, a
// body of server-sent events, or a log.
//
// In a log, one rule finds them. A line and a JSON object are both records of
// fields. A field that is an object with a frame's members is a frame, any other
// object is a record, and a quoted string is read as a log of its own.
//
// It reads as a stream and holds one value at a time. It only finds where values
// start and end, in a way that survives a broken one; the caller parses them.
package transcript

import (
	"bytes"
	"io"

	"github.com/mcpwire/mcpwire/internal/textfile"
)

// A form is the kind of file, which its first frame shows.
type form int

const (
	undecided form = iota
	plain          // frames alone, so that anything else is junk
	events         // server-sent events
	log            // frames among other text and JSON
)

// maxLeadingLines bounds the lines that wait for a first frame to show what the file is.
const maxLeadingLines = 100

// A Reader splits its input into pieces.
type Reader struct {
	window
	bare  bool // values are not frames: they may be scalars, and an array is one value
	depth int  // how far within a log's records its input was found

	form         form
	leading      []Piece // the lines before the first frame
	introduced   bool    // the last of them ends with a colon
	listsServers bool    // they look like a host's configuration

	inArray   bool // within an array that holds the whole conversation
	arrayLine int  // where that array opened; kept after it if it took one line
	unscanned int  // the length of the last piece, if it is a whole line whose brackets were not followed
	triedLine int  // the last line tried as one value, which is tried only once

	ready []Piece
	taken int // how many of them have been returned
	event eventState
	http  httpState
	split *splitFrame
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
	for r.taken == len(r.ready) {
		r.ready, r.taken = r.ready[:0], 0
		if r.skipSpace() {
			r.consume()
		} else if r.finish(); len(r.ready) == 0 {
			return Piece{}, r.err
		}
	}
	r.taken++
	return r.ready[r.taken-1], nil
}

// Rescan is for a Value that proved not to be JSON. For speed, a line that
// starts and ends with braces is taken as one value without a look inside. If
// the last piece was, Rescan returns the value that really starts there.
func (r *Reader) Rescan() (Piece, bool) {
	if r.unscanned == 0 || r.taken < len(r.ready) {
		return Piece{}, false
	}
	r.pos, r.unscanned = r.pos-r.unscanned, 0
	return r.value(), true
}

// ListsServers reports whether the text before any frame is like a host's configuration.
func (r *Reader) ListsServers() bool { return r.listsServers }

func (r *Reader) queue(piece Piece) { r.ready = append(r.ready, piece) }

// finish queues what the end of the input settles.
func (r *Reader) finish() {
	r.endHead()
	r.endSplitFrame()
	if r.inArray && r.err == io.EOF && r.form == plain {
		r.queue(Piece{Kind: Unclosed, Line: r.arrayLine})
	}
	r.inArray = false
}

// skipSpace moves to the next text, and reports whether there is any.
func (r *Reader) skipSpace() bool {
	const byteOrderMark = "\ufeff" // left in the middle by joining files
	for breaks := 0; r.has(1); {
		switch c := r.buf[r.pos]; {
		case c == '\n' || c == '\r':
			r.skipBreak()
			if breaks++; breaks > 1 {
				r.event.isEndpoint = false
				r.endUnmarkedHead()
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

// consume consumes some text, and queues the pieces in it.
func (r *Reader) consume() {
	switch c := r.buf[r.pos]; {
	case r.inArray && c == ']':
		r.pos++
		r.inArray = false
		if r.line != r.arrayLine || r.form != plain {
			r.arrayLine = 0
		}
	case c == '[' && !r.bare && r.form == undecided && !r.inArray && r.opensArray():
		r.pos++
		r.inArray, r.arrayLine = true, r.line
	case (r.bare || r.form == plain || r.form == events) && (c == '{' || c == '[' && (r.bare || r.opensArray())):
		r.decide(plain)
		r.queue(r.lineOrValue())
	case r.opensJSON(0) || c == '{' && (r.inArray || r.form == undecided && r.soonMentions("jsonrpc")):
		r.endHead()
		r.classify(r.value())
	case r.inArray:
		r.strayItem()
	default:
		r.textLine()
	}
}

// classify takes a value without a prefix, in a file that may be a log.
func (r *Reader) classify(piece Piece) {
	switch text := piece.Text; {
	case piece.Kind != Value:
		r.queue(piece)
	case r.form == undecided && !r.introduced && !r.hasHeading(text) && isFrame(text, true):
		r.decide(plain)
		r.queue(piece)
	case r.searchValue(bytes.Clone(text), piece.Line, r.http.origin(false), r.depth):
	case r.form == undecided && isMisquotedFrame(text):
		r.decide(plain)
		r.queue(piece)
	default:
		r.noFrame(text, piece.Line)
	}
}

// hasHeading reports whether a first frame is pretty-printed below other text,
// as in a trace. No capture of stdio has such frames.
func (r *Reader) hasHeading(frame []byte) bool {
	return len(r.leading) > 0 && Breaks(frame) > 0 && isFrame(frame, false)
}

// decide notes that a frame comes next. The first shows what kind of file this is.
func (r *Reader) decide(f form) {
	if r.form == undecided {
		if f == plain {
			r.ready = append(r.ready, r.leading...)
		}
		r.form, r.leading = f, nil
	}
	if !r.inArray && r.arrayLine != 0 {
		r.queue(Piece{Kind: WasBatch, Line: r.arrayLine})
		r.arrayLine = 0
	}
}

// opensArray tells an array of frames from a prefix such as "[info]".
func (r *Reader) opensArray() bool {
	c, _ := r.nextText(1)
	return c == '{' || c == '[' || c == ']' || c == 0
}

// opensJSON reports whether an object, or an array of them, starts at an offset.
func (r *Reader) opensJSON(offset int) bool {
	c := r.buf[r.pos+offset]
	if c == '[' {
		c, offset = r.nextText(offset + 1)
	}
	if c != '{' {
		return false
	}
	c, _ = r.nextText(offset + 1)
	return c == '"' || c == '}'
}

func (r *Reader) soonMentions(word string) bool {
	const reach = 256
	r.has(reach)
	return mentions(r.buf[r.pos:min(r.pos+reach, len(r.buf))], word)
}

// lineOrValue consumes the value at pos, taking its line on trust if that looks whole.
func (r *Reader) lineOrValue() Piece {
	if r.inArray || r.bare || r.triedLine == r.line {
		return r.value()
	}
	r.triedLine = r.line
	line, whole := r.lineAt(0)
	if !whole || line[0] != '{' || line[len(line)-1] != '}' {
		return r.value()
	}
	r.pos, r.unscanned = r.pos+len(line), len(line)
	return Piece{Text: line, Line: r.line}
}

// strayItem consumes an item of the array that is no object or array.
func (r *Reader) strayItem() {
	if r.form != plain && r.buf[r.pos] == '"' {
		r.quotedItem()
		return
	}
	n := 1
	for n < r.limit && r.has(n+1) && bytes.IndexByte([]byte(",{]\r\n"), r.buf[r.pos+n]) < 0 {
		n++
	}
	r.pos += n
	r.junk(r.buf[r.pos-n:r.pos], r.line)
}

// quotedItem consumes a string of the array, which may be a line of a log.
func (r *Reader) quotedItem() {
	n := 1
	for ; n < r.limit && r.has(n+1) && r.buf[r.pos+n] != '"'; n++ {
		if r.buf[r.pos+n] == '\\' && r.has(n+2) {
			n++
		}
	}
	item := r.buf[r.pos:min(r.pos+n+1, len(r.buf))]
	r.pos += len(item)
	if !r.searchValue(item, r.line, Origin{}, r.depth) {
		r.noFrame(item, r.line)
	}
	r.line += Breaks(item)
}
