package transcript

import (
	"bytes"
	"regexp"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// A layout is what a value that spans lines has shown of itself.
type layout struct {
	rawjson.Nesting
	last     byte // outside strings, and not blank
	isArray  bool
	indent   int  // of its first line
	indented bool // it indents its contents
}

// advance follows text up to the end of the value or of the line, and returns
// how much of it that was.
func (l *layout) advance(text []byte) int {
	for i, c := range text {
		if c == '\n' || c == '\r' {
			l.EndLine()
			return i
		}
		if l.Step(c) && c > ' ' {
			l.last = c
			if l.Depth <= 0 && (c == '}' || c == ']') {
				return i + 1
			}
		}
	}
	return len(text)
}

// value consumes the object or array at pos. One that is cut short ends before
// the first line that cannot be its own, so that it does not hide the next.
func (r *Reader) value() Piece {
	shape := layout{isArray: r.buf[r.pos] == '[', indent: r.indent}
	piece, end := Piece{Line: r.line}, 0
	for r.has(end + 1) {
		end += shape.advance(r.buf[r.pos+end:])
		atBreak := r.pos+end < len(r.buf)
		if end > r.limit {
			piece.Kind, r.pos, end = TooLong, r.pos+end, 0
		}
		if shape.Depth <= 0 {
			break
		}
		if atBreak {
			next, breaks, ok := r.continuation(&shape, end)
			if !ok {
				break
			}
			end, r.line = next, r.line+breaks
		}
	}
	r.pos += end
	if piece.Kind == Value {
		piece.Text = r.buf[r.pos-end : r.pos]
	}
	return piece
}

// continuation finds the first text after the line end at an offset, and reports
// whether it belongs to the value.
func (r *Reader) continuation(shape *layout, offset int) (next, breaks int, ok bool) {
	indent := 0
	for next = offset; next-offset < r.limit && r.has(next+1); {
		switch r.buf[r.pos+next] {
		case '\n', '\r':
			next, breaks, indent = next+r.breakAt(next), breaks+1, 0
		case ' ', '\t':
			next, indent = next+1, indent+1
		default:
			line, _ := r.lineAt(next)
			return next, breaks, shape.takes(line, indent)
		}
	}
	return 0, 0, false
}

func (l *layout) takes(line []byte, indent int) bool {
	switch c := line[0]; {
	case !l.isArray && startsFrame(line):
		return false
	case indent > l.indent:
		l.indented = true
		return true
	case c == '}' || c == ']' || c == '"' || c == ',':
		return true
	case l.indented || l.last != '[' && l.last != ',' && l.last != ':':
		return false
	case c == '{':
		return true
	}
	// Unindented JSON has brackets and scalars on lines of their own; a log has more.
	return !bytes.ContainsAny(bytes.TrimSpace(line), " {")
}

func startsFrame(line []byte) bool {
	return bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`))
}

// prefixedValue consumes the line at pos and those after it, if they hold a
// pretty-printed value from an offset on and each has a prefix, as a collector of
// logs adds one. It returns the value without the prefixes, or nil.
func (r *Reader) prefixedValue(first []byte, offset int) []byte {
	if string(bytes.TrimSpace(first[offset:])) != "{" {
		return nil
	}
	value, end, breaks, width := []byte("{"), len(first), 0, offset
	var shape layout
	for shape.advance(value); shape.Depth > 0; breaks++ {
		start := end + r.breakAt(end)
		line, _ := r.lineAt(start)
		shared := sharedPrefix(first[:width], line)
		if breaks == 0 {
			width = len(bytes.TrimRight(first[:shared], " \t"))
		}
		content := bytes.TrimSpace(line[min(width, len(line)):])
		// After a failure each open brace is tried in its turn, so the depth bounds how often a line is read.
		if width == 0 || shared < width || start > r.limit || shape.Depth > maxDepth || !prettyLine.Match(content) {
			return nil
		}
		value, end = append(append(value, '\n'), content[:shape.advance(content)]...), start+len(line)
	}
	r.pos, r.line = r.pos+end, r.line+breaks
	return value
}

// prettyLine matches a line within pretty-printed JSON. Only an item opens with a brace, and alone.
var prettyLine = regexp.MustCompile(`^(["}\]\[\d-]|\{(\},?)?$|true|false|null)`)

// sharedPrefix returns how far two lines are the same but for their digits, as those of times.
func sharedPrefix(a, b []byte) (n int) {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	for n < min(len(a), len(b)) && (a[n] == b[n] || isDigit(a[n]) && isDigit(b[n])) {
		n++
	}
	return n
}
