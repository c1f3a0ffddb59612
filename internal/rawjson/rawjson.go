// Package rawjson looks into JSON text without decoding or checking it.
//
// It is for text whose syntax is checked elsewhere. On any other text it finds
// less, or nonsense, but never panics. Every value it returns is a part of the
// text that it was given.
package rawjson

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
	"strings"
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

// Step returns one step of a JSON pointer, with its slash.
func Step(name string) string {
	return "/" + strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}

// Child returns the member or item that a step of a pointer names, or nil. The
// step has no slash.
func Child(text []byte, step string) []byte {
	if want, err := strconv.Atoi(step); err == nil {
		for index, item := range Items(text) {
			if index == want {
				return item
			}
		}
	}
	return member(text, strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
}

// Offset returns where the value at a JSON pointer starts, or else its nearest
// ancestor that exists.
func Offset(text []byte, pointer string) int {
	value := text
	for _, step := range strings.Split(pointer, "/")[1:] {
		child := Child(value, step)
		if child == nil {
			break
		}
		value = child
	}
	return cap(text) - cap(value)
}

// entries yields the contents of the container that opener starts. Names keep
// their quotes, and an array's are nil.
func entries(text []byte, opener byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		i := passSpace(text, 0)
		for separator := opener; i < len(text) && text[i] == separator; separator = ',' {
			var key []byte
			if i = passSpace(text, i+1); opener == '{' {
				end := passString(text, i)
				if end >= len(text) || text[i] != '"' {
					return
				}
				key, i = text[i:end], passSpace(text, passSpace(text, end)+1)
			}
			end := passValue(text, i)
			if end <= i || !yield(key, text[i:end]) {
				return
			}
			i = passSpace(text, end)
		}
	}
}

func passSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

// passString returns the offset after the string that starts at i.
func passString(text []byte, i int) int {
	for start := i; i+1 < len(text); {
		n := bytes.IndexByte(text[i+1:], '"')
		if n < 0 {
			break
		}
		i += 1 + n
		slash := i
		for slash > start && text[slash-1] == '\\' {
			slash--
		}
		if (i-slash)%2 == 0 {
			return i + 1
		}
	}
	return len(text)
}

// passValue returns the offset after the value that starts at i.
func passValue(text []byte, i int) int {
	for depth := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = passString(text, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return i
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		}
	}
	return i
}
