package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/textfile"
)

const (
	maxDepth  = 256 // bounds the recursion of every later stage
	maxFaults = 100
)

// Read parses a file's content, whatever its encoding and line endings. The error
// names the first fault of syntax, or else each member that is repeated.
func Read(file string, data []byte) (Value, error) {
	r := &reader{text: textfile.Decode(data), pos: Pos{File: file, Line: 1, Column: 1}}
	if err := r.checkSyntax(); err != nil {
		return Value{}, err
	}
	root := r.newNode(nil)
	r.value(root, 0)
	if r.faults != nil {
		return Value{}, errors.Join(r.faults...)
	}
	return Value{root}, nil
}

// A reader checks the syntax first, and so can then take it for granted.
type reader struct {
	text   []byte
	next   int // the offset of the first byte that is not read
	offset int // of pos
	pos    Pos
	faults []error
}

func (r *reader) checkSyntax() error {
	if len(bytes.TrimSpace(r.text)) == 0 {
		return r.pos.Errorf("the file is empty, and should hold JSON")
	}
	for i := 0; i < len(r.text); {
		c, size := utf8.DecodeRune(r.text[i:])
		if c == utf8.RuneError && size == 1 {
			return r.advance(i).Errorf("invalid UTF-8")
		}
		i += size
	}
	err := json.Unmarshal(r.text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := max(int(syntax.Offset)-1, 0)
		for !utf8.RuneStart(r.text[at]) { // since Go 1.27, the offset is past the whole character
			at--
		}
		return r.advance(at).Errorf("%w", err)
	}
	return err
}

// advance moves pos forward to offset.
func (r *reader) advance(offset int) Pos {
	lines, column := textfile.Position(r.text[r.offset:], offset-r.offset)
	if lines > 1 {
		r.pos.Line, r.pos.Column = r.pos.Line+lines-1, 1
	}
	r.pos.Column += column - 1
	r.offset = offset
	return r.pos
}

// peek skips whitespace and separators, and returns the byte after them.
func (r *reader) peek() byte {
	r.next = len(r.text) - len(bytes.TrimLeft(r.text[r.next:], ",: \t\r\n"))
	return r.text[r.next]
}

// newNode returns a node whose place is that of the next token.
func (r *reader) newNode(parent *node) *node {
	r.peek()
	pos := r.advance(r.next)
	return &node{file: pos.File, line: pos.Line, column: pos.Column, parent: parent}
}

// skip passes over the next value, and returns it.
func (r *reader) skip() []byte {
	start := r.next
	r.next = min(rawjson.ValueEnd(r.text, start), len(r.text))
	return r.text[start:r.next]
}

func (r *reader) value(n *node, depth int) {
	switch r.peek() {
	case '{':
		n.kind, n.byName = Object, map[string]Value{}
		r.children(n, depth)
	case '[':
		n.kind = Array
		r.children(n, depth)
	case '"':
		n.kind, n.source = String, r.skip()
		n.text = rawjson.Text(n.source)
	case 't', 'f':
		n.kind, n.source = Bool, r.skip()
	case 'n':
		n.kind, n.source = Null, r.skip()
	default:
		n.kind, n.source = Number, r.skip()
	}
}

func (r *reader) children(parent *node, depth int) {
	if depth == maxDepth {
		if len(r.faults) < maxFaults {
			r.faults = append(r.faults, r.pos.Errorf("nested more than %d deep", maxDepth))
		}
		r.skip()
		return
	}
	start := r.next
	for r.next++; r.peek() != ']' && r.peek() != '}'; {
		child := r.newNode(parent)
		if parent.kind == Array {
			child.name = strconv.Itoa(len(parent.children))
		} else {
			end := rawjson.StringEnd(r.text, r.next)
			child.name, r.next = rawjson.Text(r.text[r.next:end]), end
			r.addMember(parent, child)
		}
		r.value(child, depth+1)
		parent.children = append(parent.children, Value{child})
	}
	r.next++
	parent.source = r.text[start:r.next]
}

func (r *reader) addMember(object, member *node) {
	first, repeated := object.byName[member.name]
	if !repeated {
		object.byName[member.name] = Value{member}
	} else if len(r.faults) < maxFaults {
		r.faults = append(r.faults, Value{member}.At().Errorf("duplicate member; the first is on line %d", first.n.line))
	}
}
