// Package rawjson looks into JSON text, and edits its members, without decoding or checking it.
//
// It is for text whose syntax is checked elsewhere. On any other text it finds
// less, or nonsense, but never panics. Every value that it finds is a part of the
// text that it was given.
package rawjson

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
)

// Find returns the value at a path of member names, or nil.
func Find(text []byte, path ...string) []byte {
	for _, name := range path {
		text = member(text, name)
	}
	return text
}

func member(object []byte, name string) []byte {
	for key, value := range Members(object) {
		if string(key) == name {
			return value
		}
	}
	return nil
}

// Text returns the string that a value spells, or "" if it is no string.
func Text(value []byte) string { return string(unquote(value)) }

func unquote(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		return nil
	}
	return []byte(text)
}

// Members yields the names and values of an object, and nothing for other text.
func Members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for key, value := range entries(object, '{') {
			if !yield(unquote(key), value) {
				return
			}
		}
	}
}

// Items yields the indexes and items of an array, and nothing for other text.
func Items(array []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		index := 0
		for _, value := range entries(array, '[') {
			if !yield(index, value) {
				return
			}
			index++
		}
	}
}

// Child returns the member or item with the given name or index, or nil.
func Child(text []byte, step string) []byte {
	if want, err := strconv.Atoi(step); err == nil {
		for index, item := range Items(text) {
			if index == want {
				return item
			}
		}
	}
	return member(text, step)
}

// Offset returns where the value at a JSON pointer starts, or else its nearest
// ancestor that exists.
func Offset(text []byte, pointer string) int {
	value := text
	for _, step := range jsonptr.Split(pointer) {
		child := Child(value, step)
		if child == nil {
			break
		}
		value = child
	}
	return offsetOf(value, text)
}

// offsetOf returns where part, which was sliced from text, starts in it.
func offsetOf(part, text []byte) int { return cap(text) - cap(part) }

// entries yields the contents of the container that opener starts. Names keep
// their quotes, and an array's are nil.
func entries(text []byte, opener byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		i := spaceEnd(text, 0)
		for separator := opener; i < len(text) && text[i] == separator; separator = ',' {
			var key []byte
			i = spaceEnd(text, i+1)
			if opener == '{' {
				if i == len(text) || text[i] != '"' {
					return
				}
				end := StringEnd(text, i)
				if end >= len(text) {
					return
				}
				key, i = text[i:end], spaceEnd(text, spaceEnd(text, end)+1)
			}
			end := min(ValueEnd(text, i), len(text))
			if end <= i || !yield(key, text[i:end]) {
				return
			}
			i = spaceEnd(text, end)
		}
	}
}
