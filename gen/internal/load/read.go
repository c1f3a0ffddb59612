package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile"
)

// maxDepth bounds the recursion of every later stage.
const maxDepth = 256

// readJSON parses a file's content, in any encoding that textfile knows.
func readJSON(file string, data []byte) (*node, error) {
	text := textfile.Decode(data)
	r := &reader{text: text, pos: Pos{File: file, Line: 1, Column: 1}}
	if err := r.checkSyntax(); err != nil {
		return nil, err
	}
	r.tokens = json.NewDecoder(bytes.NewReader(text))
	r.tokens.UseNumber()
	root := &node{pos: r.next()}
	return root, r.value(root, 0)
}

type reader struct {
	text   []byte
	tokens *json.Decoder
	offset int
	pos    Pos // of offset
}

// checkSyntax runs before any token is read, as json.Decoder misplaces syntax
// errors and lets invalid UTF-8 pass.
func (r *reader) checkSyntax() error {
	for i := 0; i < len(r.text); {
		c, size := utf8.DecodeRune(r.text[i:])
		if c == utf8.RuneError && size == 1 {
			return r.advance(i).Errorf("invalid UTF-8")
		}
		i += size
	}
	err := json.Unmarshal(r.text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return r.advance(max(int(syntax.Offset)-1, 0)).Errorf("%w", err)
	}
	return err
}

// advance moves forward to offset and returns its place.
func (r *reader) advance(offset int) Pos {
	lines, column := textfile.Position(r.text[r.offset:], offset-r.offset)
	if lines > 1 {
		r.pos.Line, r.pos.Column = r.pos.Line+lines-1, 1
	}
	r.pos.Column += column - 1
	r.offset = offset
	return r.pos
}

// next returns the place of the next token.
func (r *reader) next() Pos {
	rest := bytes.TrimLeft(r.text[r.tokens.InputOffset():], ", \t\r\n")
	return r.advance(len(r.text) - len(rest))
}

func (r *reader) value(n *node, depth int) error {
	start := r.tokens.InputOffset()
	defer func() { n.source = bytes.TrimLeft(r.text[start:r.tokens.InputOffset()], ",: \t\r\n") }()
	token, err := r.tokens.Token()
	if err != nil {
		return n.pos.Errorf("%w", err)
	}
	switch t := token.(type) {
	case nil:
		n.kind, n.text = kindNull, "null"
	case bool:
		n.kind, n.text = kindBool, strconv.FormatBool(t)
	case json.Number:
		n.kind, n.text = kindNumber, string(t)
	case string:
		n.kind, n.text = kindString, t
	case json.Delim:
		n.kind = kindArray
		if t == '{' {
			n.kind = kindObject
		}
		if depth == maxDepth {
			return r.pos.Errorf("nested more than %d deep", maxDepth)
		}
		return r.children(n, depth+1)
	}
	return nil
}

func (r *reader) children(parent *node, depth int) error {
	for r.tokens.More() {
		child := &node{pos: r.next()}
		segment := strconv.Itoa(len(parent.children))
		if parent.kind == kindObject {
			if err := r.value(child, depth); err != nil {
				return err
			}
			segment, child.name, child.text = child.text, child.text, ""
		}
		child.pos.Pointer = parent.pos.Pointer + jsonptr.Step(segment)
		if first := parent.find(segment); first != nil {
			return child.pos.Errorf("duplicate member; the first is on line %d", first.pos.Line)
		}
		if err := r.value(child, depth); err != nil {
			return err
		}
		parent.children = append(parent.children, child)
	}
	_, err := r.tokens.Token()
	return err
}
