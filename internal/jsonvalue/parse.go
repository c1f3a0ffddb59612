// Package jsonvalue holds JSON as a tree of nil, bool, json.Number, string,
// []any and map[string]any: the form that JSON Schema validation works on. It
// shares nothing with the codec, so each can be the other's test.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
)

// MaxNumber bounds both the length and the exponent of a number, because exact
// arithmetic on 1e999999999 would not end.
const MaxNumber = 1000

// The causes of an [Error] that callers tell apart.
var (
	ErrDepth  = errors.New("is nested too deeply")
	ErrSize   = errors.New("is too large to hold as a tree")
	ErrNumber = errors.New("is a number with too many digits or too large an exponent")
)

// An Error is a place at which text cannot be read as one unambiguous value.
type Error struct {
	Pointer string
	Cause   error
}

func (e *Error) Error() string { return fmt.Sprintf("%q %v", e.Pointer, e.Cause) }
func (e *Error) Unwrap() error { return e.Cause }

// A Document is a parsed value with its measurements.
type Document struct {
	Root  any
	Depth int // the most arrays and objects that are open at once
	// Size is its memory, in units of some 64 bytes: 1 for a value and 5 for an
	// object, and as much again for each 16 levels above it, since a fault in it
	// would carry its path.
	Size int
}

// Parse reads data, refusing repeated members, invalid UTF-8 and nesting beyond
// maxDepth. Any error is an [*Error].
func Parse(data []byte, maxDepth int) (Document, error) {
	return ParseUpTo(data, maxDepth, math.MaxInt)
}

// ParseUpTo is [Parse] that gives up once the document's Size is past maxSize.
func ParseUpTo(data []byte, maxDepth, maxSize int) (Document, error) {
	return (&parser{data: data, maxDepth: maxDepth, maxSize: maxSize}).document()
}

// Check returns the error of [Parse], and keeps no tree.
func Check(data []byte, maxDepth int) error {
	_, err := (&parser{data: data, maxDepth: maxDepth, maxSize: math.MaxInt, discard: true}).document()
	return err
}

func (p *parser) document() (Document, error) {
	if !json.Valid(p.data) {
		return Document{}, syntaxError(p.data)
	}
	root := p.value()
	if p.err != nil {
		return Document{}, p.err
	}
	return Document{Root: root, Depth: p.deepest, Size: p.size}, nil
}

func syntaxError(data []byte) error {
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.HasSuffix(syntax.Error(), "exceeded max depth") {
			return &Error{Cause: ErrDepth}
		}
		err = fmt.Errorf("%w at byte %d", err, syntax.Offset)
	}
	return &Error{Cause: fmt.Errorf("is not JSON: %w", err)}
}

// A parser reads text that is known to be well formed.
type parser struct {
	data              []byte
	path              []string
	maxDepth, deepest int
	maxSize, size     int
	discard           bool // containers stay empty
	err               error
}

func (p *parser) fail(cause error) {
	if p.err == nil {
		p.err = &Error{Pointer: jsonptr.Join(p.path), Cause: cause}
	}
}

// peek skips whitespace and separators, and returns the byte after them.
func (p *parser) peek() byte {
	for c := p.data[0]; c <= ' ' || c == ',' || c == ':'; c = p.data[0] {
		p.data = p.data[1:]
	}
	return p.data[0]
}

func (p *parser) take(n int) []byte {
	token := p.data[:n]
	p.data = p.data[n:]
	return token
}

func (p *parser) grow(units int) {
	p.size += units * (1 + len(p.path)/16)
	if p.size > p.maxSize {
		p.fail(ErrSize)
	}
}

func (p *parser) value() any {
	p.grow(1)
	switch p.peek() {
	case '{':
		return p.object()
	case '[':
		return p.array()
	case '"':
		return p.text()
	case 't':
		p.take(len("true"))
		return true
	case 'f':
		p.take(len("false"))
		return false
	case 'n':
		p.take(len("null"))
		return nil
	}
	return p.number()
}

func (p *parser) object() map[string]any {
	p.grow(4)
	object, names := map[string]any{}, map[string]struct{}{}
	for p.open(); p.more(); {
		name := p.text()
		p.path = append(p.path, name)
		_, kept := object[name]
		if _, noted := names[name]; kept || noted {
			p.fail(errors.New("appears twice in its object"))
		}
		if member := p.value(); p.discard {
			names[name] = struct{}{}
		} else {
			object[name] = member
		}
		p.path = p.path[:len(p.path)-1]
	}
	return object
}

func (p *parser) array() []any {
	array := []any{}
	p.open()
	for index := 0; p.more(); index++ {
		p.path = append(p.path, strconv.Itoa(index))
		if item := p.value(); !p.discard {
			array = append(array, item)
		}
		p.path = p.path[:len(p.path)-1]
	}
	return array
}

func (p *parser) open() {
	p.take(1)
	p.deepest = max(p.deepest, len(p.path)+1)
	if p.deepest > p.maxDepth {
		p.fail(ErrDepth)
	}
}

// more reports whether the open array or object goes on, and closes it if not.
func (p *parser) more() bool {
	if p.err != nil {
		return false
	}
	if c := p.peek(); c == ']' || c == '}' {
		p.take(1)
		return false
	}
	return true
}

func (p *parser) text() (text string) {
	end := 1
	for ; p.data[end] != '"'; end++ {
		if p.data[end] == '\\' {
			end++
		}
	}
	quoted := p.take(end + 1)
	if !utf8.Valid(quoted) {
		p.fail(errors.New("holds invalid UTF-8"))
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1:end])
	}
	if err := json.Unmarshal(quoted, &text); err != nil {
		p.fail(err)
	}
	return text
}

func (p *parser) number() json.Number {
	number := p.take(len(p.data) - len(bytes.TrimLeft(p.data, "+-.0123456789Ee")))
	exponent := 0
	if i := bytes.IndexAny(number, "Ee"); i >= 0 {
		exponent, _ = strconv.Atoi(string(number[i+1:])) // out of range gives the nearest int
	}
	if len(number) > MaxNumber || exponent > MaxNumber || exponent < -MaxNumber {
		p.fail(ErrNumber)
	}
	return json.Number(number)
}
