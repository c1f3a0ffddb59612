// Package jsonfile reads a JSON file into values that keep their place, their
// spelling and their members' order, so that a message can point into the file.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
)

// A Kind is a JSON kind, as messages spell it.
type Kind string

// The kinds. Absent is that of the zero [Value].
const (
	Absent Kind = "nothing"
	Null   Kind = "null"
	Bool   Kind = "a boolean"
	Number Kind = "a number"
	String Kind = "a string"
	Array  Kind = "an array"
	Object Kind = "an object"
)

// A Value is a value in a file. The zero Value is one that is not there: it has
// no children and no text.
type Value struct{ n *node }

type node struct {
	file         string
	line, column int
	parent       *node
	name         string // a member's name, or an item's index
	kind         Kind
	text         string // a string's value
	source       []byte
	children     []Value
	byName       map[string]Value // an object's children
}

// Exists reports whether the value is there.
func (v Value) Exists() bool { return v.n != nil }

// Kind returns the value's kind.
func (v Value) Kind() Kind {
	if !v.Exists() {
		return Absent
	}
	return v.n.kind
}

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.Kind() == Array }

// IsTrue reports whether the value is the boolean true.
func (v Value) IsTrue() bool { return string(v.Source()) == "true" }

// IsFalse reports whether the value is the boolean false, which an absent one is not.
func (v Value) IsFalse() bool { return string(v.Source()) == "false" }

// Find returns the value that member names and indexes lead to.
func (v Value) Find(path ...string) Value {
	for _, step := range path {
		if v.Kind() == Object {
			v = v.n.byName[step]
		} else if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(v.Children()) {
			v = v.n.children[i]
		} else {
			return Value{}
		}
	}
	return v
}

// Children returns an array's items or an object's members, in order. The
// caller must not change the slice.
func (v Value) Children() []Value {
	if !v.Exists() {
		return nil
	}
	return slices.Clip(v.n.children)
}

// Text returns a string's value, or "" for anything else.
func (v Value) Text() string {
	if !v.Exists() {
		return ""
	}
	return v.n.text
}

// Source returns the value as the file spells it, in UTF-8.
func (v Value) Source() []byte {
	if !v.Exists() {
		return nil
	}
	return slices.Clip(v.n.source)
}

// Compact returns [Value.Source] without the spaces between its tokens.
func (v Value) Compact() string {
	var text bytes.Buffer
	_ = json.Compact(&text, v.Source()) // it was read as JSON, or is absent and stays empty
	return text.String()
}

// Name returns a member's name, or "" for any other value.
func (v Value) Name() string {
	if !v.Exists() || v.n.parent == nil || v.n.parent.kind != Object {
		return ""
	}
	return v.n.name
}

// At returns the place of what path leads to. If nothing is there, the line and
// column are those of the value in which it is missing. The value must exist.
func (v Value) At(path ...string) Pos {
	for len(path) > 0 && v.Find(path[0]).Exists() {
		v, path = v.Find(path[0]), path[1:]
	}
	var above []string
	for n := v.n; n.parent != nil; n = n.parent {
		above = append(above, n.name)
	}
	slices.Reverse(above)
	return Pos{v.n.file, v.n.line, v.n.column, jsonptr.Join(append(above, path...))}
}

// Plain returns a new tree as encoding/json would decode it, but with exact numbers.
func (v Value) Plain() any {
	switch v.Kind() {
	case Object:
		members := make(map[string]any, len(v.n.children))
		for _, member := range v.n.children {
			members[member.n.name] = member.Plain()
		}
		return members
	case Array:
		items := make([]any, len(v.n.children))
		for i, item := range v.n.children {
			items[i] = item.Plain()
		}
		return items
	case String:
		return v.n.text
	case Number:
		return json.Number(v.n.source)
	case Bool:
		return v.IsTrue()
	}
	return nil
}

// Map returns v with each child replaced by what edit makes of it, or left out
// if that is the zero Value. Every value keeps its place in the file.
func (v Value) Map(edit func(child Value) Value) Value {
	var children []Value
	for _, child := range v.Children() {
		if edited := edit(child); edited.Exists() {
			children = append(children, edited)
		}
	}
	if slices.Equal(children, v.Children()) {
		return v
	}
	n := *v.n
	n.children, n.byName = children, map[string]Value{}
	parts := make([]string, len(children))
	for i, child := range children {
		parts[i] = string(child.n.source)
		if n.kind == Object {
			name, _ := json.Marshal(child.n.name) // a string always marshals
			parts[i], n.byName[child.n.name] = string(name)+":"+parts[i], child
		}
	}
	n.source = slices.Concat(n.source[:1], []byte(strings.Join(parts, ",")), n.source[len(n.source)-1:])
	return Value{&n}
}
