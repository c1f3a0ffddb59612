package schemagen

import (
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// Marshal writes a value as some other program might: members in any order, so
// that a tag can come last, and now and then whitespace and needless escapes.
func (g *Generator) Marshal(value any) []byte {
	return g.appendValue(nil, value)
}

func (g *Generator) appendValue(data []byte, value any) []byte {
	data = g.appendSpace(data)
	switch value := value.(type) {
	case bool:
		data = strconv.AppendBool(data, value)
	case json.Number:
		data = append(data, value...)
	case string:
		data = g.appendString(data, value)
	case []any:
		data = append(data, '[')
		for i, item := range value {
			data = g.appendValue(appendComma(data, i), item)
		}
		data = append(g.appendSpace(data), ']')
	case map[string]any:
		names := jsonvalue.Names(value)
		data = append(data, '{')
		for i, n := range g.rand.Perm(len(names)) {
			data = append(g.appendValue(appendComma(data, i), names[n]), ':')
			data = g.appendValue(data, value[names[n]])
		}
		data = append(g.appendSpace(data), '}')
	default:
		data = append(data, "null"...)
	}
	return g.appendSpace(data)
}

func appendComma(data []byte, index int) []byte {
	if index > 0 {
		return append(data, ',')
	}
	return data
}

func (g *Generator) appendSpace(data []byte) []byte {
	if g.chance(24) {
		return append(data, pick(g, []string{" ", "\t", "\r\n  "})...)
	}
	return data
}

func (g *Generator) appendString(data []byte, text string) []byte {
	escapeMore := g.chance(16)
	data = append(data, '"')
	for _, r := range text {
		switch {
		case r == '\n':
			data = append(data, `\n`...)
		case r < ' ' || escapeMore && g.chance(3):
			for _, unit := range utf16.AppendRune(nil, r) {
				data = fmt.Appendf(data, `\u%04x`, unit)
			}
		case r == '"' || r == '\\' || r == '/' && escapeMore:
			data = append(data, '\\', byte(r))
		default:
			data = utf8.AppendRune(data, r)
		}
	}
	return append(data, '"')
}
