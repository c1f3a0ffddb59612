package jsonvalue

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// At returns the part of value at path, or nil.
func At(value any, path ...string) any {
	for _, token := range path {
		object, _ := value.(map[string]any)
		array, _ := value.([]any)
		if value = object[token]; array != nil {
			if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(array) {
				value = array[i]
			}
		}
	}
	return value
}

// Names returns an object's member names, sorted.
func Names[V any](object map[string]V) []string {
	return slices.Sorted(maps.Keys(object))
}

// Key returns text that two values share exactly when they are equal, with
// members in any order and numbers compared by value.
func Key(value any) string {
	return string(appendKey(nil, value))
}

func appendKey(key []byte, value any) []byte {
	switch value := value.(type) {
	case bool:
		return strconv.AppendBool(key, value)
	case string:
		return strconv.AppendQuote(key, value)
	case json.Number:
		return rawjson.ParseDecimal(string(value)).Append(key)
	case []any:
		key = append(key, '[')
		for _, item := range value {
			key = append(appendKey(key, item), ',')
		}
		return append(key, ']')
	case map[string]any:
		key = append(key, '{')
		for _, name := range Names(value) {
			key = append(strconv.AppendQuote(key, name), ':')
			key = append(appendKey(key, value[name]), ',')
		}
		return append(key, '}')
	}
	return append(key, "null"...)
}
