// Package jsonvalue holds JSON as a tree of nil, bool, json.Number, string,
// []any and map[string]any: the form that JSON Schema validation works on. It
// shares nothing with the codec, so each can be the other's test.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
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

// Check refuses what [Parse] does, and keeps no tree. Of several faults it may name another.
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
	path              []step
	maxDepth, deepest int
	maxSize, size     int
	discard           bool // no value is kept
	err               error
}

// A step leads to a member, or if it has no name to an item.
type step struct {
	quotedName []byte
	index      int
}

var errRepeated = errors.New("appears twice in its object")

func (p *parser) fail(cause error) {
	if p.err != nil {
		return
	}
	tokens := make([]string, len(p.path))
	for i, s := range p.path {
		if s.quotedName != nil {
			tokens[i] = string(unquote(s.quotedName))
		} else {
			tokens[i] = strconv.Itoa(s.index)
		}
	}
	p.err = &Error{Pointer: jsonptr.Join(tokens), Cause: cause}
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
		if p.discard {
			p.checkObject()
			return nil
		}
		return p.object()
	case '[':
		return p.array()
	case '"':
		if quoted := p.quoted(); !p.discard {
			return string(unquote(quoted))
		}
		return nil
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
	if number := p.number(); !p.discard {
		return json.Number(number)
	}
	return nil
}

func (p *parser) object() map[string]any {
	p.grow(4)
	object := map[string]any{}
	for p.open(); p.more(); {
		name := string(unquote(p.enterMember()))
		if _, repeated := object[name]; repeated {
			p.fail(errRepeated)
		}
		object[name] = p.value()
		p.path = p.path[:len(p.path)-1]
	}
	return object
}

func (p *parser) enterMember() (quotedName []byte) {
	quotedName = p.quoted()
	p.path = append(p.path, step{quotedName: quotedName})
	return quotedName
}

var nameSeed = maphash.MakeSeed()

// checkObject finds a repeated name by sorting hashes, which for a million
// members is several times as quick as a map.
func (p *parser) checkObject() {
	text := p.data
	var hashes []uint64
	var offsets []int
	for p.open(); p.more(); {
		offsets = append(offsets, len(text)-len(p.data))
		hashes = append(hashes, maphash.Bytes(nameSeed, unquote(p.enterMember())))
		p.value()
		p.path = p.path[:len(p.path)-1]
	}
	sorted, repeated := slices.Clone(hashes), map[uint64]bool{}
	slices.Sort(sorted)
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			repeated[sorted[i]] = true
		}
	}
	names := map[string]bool{}
	for i := 0; i < len(hashes) && len(repeated) > 0 && p.err == nil; i++ {
		if !repeated[hashes[i]] {
			continue
		}
		quoted := (&parser{data: text[offsets[i]:]}).quoted()
		name := string(unquote(quoted))
		if names[name] {
			p.path = append(p.path, step{quotedName: quoted})
			p.fail(errRepeated)
			p.path = p.path[:len(p.path)-1]
		}
		names[name] = true
	}
}

func (p *parser) array() []any {
	array := []any{}
	p.open()
	for index := 0; p.more(); index++ {
		p.path = append(p.path, step{index: index})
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

// quoted reads a string as it is spelled.
func (p *parser) quoted() []byte {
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
	return quoted
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // it is well formed
	return []byte(text)
}

func (p *parser) number() []byte {
	end, exponentAt := 0, 0
	for ; end < len(p.data) && strings.IndexByte("0123456789.-+Ee", p.data[end]) >= 0; end++ {
		if p.data[end]|0x20 == 'e' {
			exponentAt = end + 1
		}
	}
	number := p.take(end)
	exponent := 0
	if exponentAt > 0 {
		exponent, _ = strconv.Atoi(string(number[exponentAt:])) // out of range gives the nearest int
	}
	if len(number) > MaxNumber || exponent > MaxNumber || exponent < -MaxNumber {
		p.fail(ErrNumber)
	}
	return number
}
