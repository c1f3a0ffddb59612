package rawjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
)

// With returns a copy of an object with the value at a path of member names,
// or without the member there if the value is nil. The other members keep their
// order and their text. Nil stands for an empty object, and any other text that
// is no object is returned as it is.
func With(object, value []byte, path ...string) []byte {
	if len(path) == 0 {
		return value
	}
	if object == nil && value != nil {
		object = []byte("{}")
	}
	open := spaceEnd(object, 0)
	if open == len(object) || object[open] != '{' {
		return object
	}
	previousEnd, comma := open+1, ""
	for key, old := range entries(object, '{') {
		start := offsetOf(old, object)
		end := start + len(old)
		if string(unquote(key)) != path[0] {
			previousEnd, comma = end, ","
			continue
		}
		if changed := With(old, value, path[1:]...); changed != nil {
			return slices.Concat(object[:start], changed, object[end:])
		}
		if next := spaceEnd(object, end); comma == "" && next < len(object) && object[next] == ',' {
			end = next + 1 // the first member takes the comma after it along
		}
		return slices.Concat(object[:previousEnd], object[end:])
	}
	if next := spaceEnd(object, previousEnd); value == nil || next == len(object) || object[next] != '}' {
		return object
	}
	name, _ := json.Marshal(path[0]) // a string always encodes
	return slices.Concat(object[:previousEnd], []byte(comma), name, []byte(":"), With(nil, value, path[1:]...), object[previousEnd:])
}

// WithDefault is [With] unless the member is there already.
func WithDefault(object, value []byte, path ...string) []byte {
	if Find(object, path...) != nil {
		return object
	}
	return With(object, value, path...)
}

// Replace returns an object or array with each of its values as f returns it,
// given the value's name or index. Any other text is returned as it is.
func Replace(text []byte, f func(step string, value []byte) []byte) []byte {
	var out []byte
	copied := 0
	replace := func(step string, old []byte) {
		if changed := f(step, old); !bytes.Equal(changed, old) {
			start := offsetOf(old, text)
			out, copied = append(append(out, text[copied:start]...), changed...), start+len(old)
		}
	}
	for name, value := range Members(text) {
		replace(string(name), value)
	}
	for i, item := range Items(text) {
		replace(strconv.Itoa(i), item)
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}
