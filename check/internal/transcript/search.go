package transcript

import (
	"bytes"
	"io"
	"iter"
	"regexp"
	"slices"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// maxDepth bounds how far records and strings may nest, as each level is read once more.
const maxDepth = 100

// A field is a part of a log's line, or a member or item of a JSON value.
type field struct {
	kind fieldKind
	name string // may be empty
	text []byte
	line int
}

type fieldKind int

const (
	word           fieldKind = iota // or a JSON number or literal
	quoted                          // its text is without quotes and escapes
	jsonValue                       // an object or array
	unfinishedJSON                  // one that its line does not close
	pythonValue                     // a frame that was printed as a dict, whose text is JSON
	separator
)

// mayHoldFrame is a quick test, which also sees through escaped quotes.
func mayHoldFrame(text []byte) bool {
	return mentions(text, "jsonrpc", "method", "result", "error", versionInDecimal)
}

// searchValue queues the frames in a JSON value, and reports whether there are any.
func (r *Reader) searchValue(text []byte, line int, origin Origin, depth int) (found bool) {
	switch {
	case depth > maxDepth:
		return false
	case text[0] == '"':
		return r.searchString(field{quoted, "", stringContent(text), line}, origin, depth)
	case isFrame(text, false) && (text[0] == '{' || depth == r.depth): // deeper in, an array is a list and no batch
		r.found(Piece{Text: text, Line: line, Origin: &origin})
		return true
	case text[0] == '{' && rawjson.Text(rawjson.Find(text, "format")) == RecordFormat:
		r.found(Piece{Kind: Record, Text: text, Line: line})
		return true
	case r.split == nil && !mayHoldFrame(text):
		return false
	case isExchange(text):
		return r.searchExchange(text, line, depth+1)
	case text[0] == '{':
		return r.searchRecord(slices.Collect(fieldsOf(text, line)), origin, depth+1)
	}
	for item := range fieldsOf(text, line) {
		found = r.searchField(item, origin, depth+1) || found
	}
	return found
}

// fieldsOf yields the members or items of a value that starts on a line.
func fieldsOf(text []byte, line int) iter.Seq[field] {
	return func(yield func(field) bool) {
		counted := 0
		next := func(name, value []byte) bool {
			offset := cap(text) - cap(value) // rawjson returns parts of the text
			line, counted = line+Breaks(text[counted:offset]), offset
			f := field{word, string(name), value, line}
			switch value[0] {
			case '"':
				f.kind, f.text = quoted, stringContent(value)
			case '{', '[':
				f.kind = jsonValue
			}
			return yield(f)
		}
		rawjson.Members(text)(next)
		rawjson.Items(text)(func(_ int, item []byte) bool { return next(nil, item) })
	}
}

// searchRecord queues the frames in the fields of a line or object.
func (r *Reader) searchRecord(fields []field, origin Origin, depth int) (found bool) {
	if r.split == nil && !slices.ContainsFunc(fields, func(f field) bool { return f.name == "method" || mayHoldFrame(f.text) }) {
		return false
	}
	origin.describe(fields)
	for _, f := range fields {
		found = r.searchField(f, origin, depth) || found
	}
	return found || r.rebuildFrame(fields, origin)
}

func (r *Reader) searchField(f field, origin Origin, depth int) bool {
	switch f.kind {
	case pythonValue:
		origin.Rebuilt = true
		r.found(Piece{Text: f.text, Line: f.line, Origin: &origin})
		return true
	case jsonValue:
		if text := byteList(f.text); text != nil {
			return r.searchString(field{quoted, f.name, text, f.line}, origin, depth)
		}
		return r.searchValue(f.text, f.line, origin, depth)
	case quoted:
		return r.searchString(f, origin, depth)
	}
	return false
}

// searchString reads a string's content as a log. All its frames are on the string's line.
func (r *Reader) searchString(f field, origin Origin, depth int) (found bool) {
	f.text, found = r.continueSplitFrame(f)
	if depth >= maxDepth || !mayHoldFrame(f.text) {
		return found
	}
	inner := &Reader{window: window{buf: f.text, err: io.EOF, limit: r.limit, line: 1}, form: log, depth: depth + 1}
	for piece, err := inner.Next(); err == nil; piece, err = inner.Next() {
		if piece.Kind != Value && piece.Kind != Record {
			continue
		}
		piece.Line, found = f.line, true
		if piece.Origin != nil {
			piece.Origin = origin.around(piece.Origin)
		}
		if piece.Kind == Value && origin.Exchange == 0 && bytes.HasSuffix(f.text, piece.Text) && r.beginSplitFrame(f.name, piece) {
			break
		}
		piece.Text = bytes.ReplaceAll(bytes.ReplaceAll(piece.Text, []byte("\n"), []byte(" ")), []byte("\r"), []byte(" "))
		r.found(piece)
	}
	return found
}

// found queues what a search has found.
func (r *Reader) found(piece Piece) {
	r.endSplitFrame()
	r.decide(log)
	r.queue(piece)
}

var methodName = regexp.MustCompile(`^(initialize|ping|[a-z]+(/\w+)+)$`)

// isFrame tells a frame or batch, even a faulty or broken one, from other JSON.
// Standing alone, it needs only to have no members but a frame's.
func isFrame(text []byte, alone bool) bool {
	if text[0] == '[' {
		text = rawjson.Child(text, "0")
	}
	var version, id, body, other bool
	for name, value := range rawjson.Members(text) {
		switch string(name) {
		case "jsonrpc":
			version = value[0] != '{'
		case "id":
			id = true
		case "method":
			body = body || alone || methodName.MatchString(rawjson.Text(value))
		case "params", "result", "error":
			body = body || value[0] == '{'
		default:
			other = true
		}
		if version && (id || body || alone) {
			return true
		}
	}
	if version && other {
		return false
	}
	return version || !other && (body && id || alone && (body || id) || body && IsUnfinished(text))
}

var misquotedVersion = regexp.MustCompile(`[{,]\s*['"]?jsonrpc['"]?\s*:`)

// isMisquotedFrame reports whether text that is no JSON was meant as a frame.
func isMisquotedFrame(text []byte) bool { return misquotedVersion.Match(text) }

// IsUnfinished reports whether the object or array that starts a text never closes.
func IsUnfinished(text []byte) bool {
	var nesting rawjson.Nesting
	for _, c := range text {
		if nesting.Step(c); nesting.Depth <= 0 {
			return false
		}
	}
	return true
}
