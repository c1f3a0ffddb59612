package transcript

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// logLine consumes a line of a log, of which it is given a copy, and searches its fields.
func (r *Reader) logLine(line []byte) {
	const maxFields = 1 << 12                           // a longer line is several records
	origin := Origin{Exchange: r.http.current.Exchange} // curl may print a body after its progress meter
	var fields []field
	first, name, i, found := r.line, "", 0, false
	dictEnd := 0 // of the last dict that held no frame, whose own dicts need no look
	for i < len(line) {
		if len(fields) == maxFields {
			found, fields = r.searchRecord(fields, origin, r.depth) || found, fields[:0]
		}
		f, n := r.fieldAt(line, i, i >= dictEnd)
		if f.kind == separator {
			dictEnd = max(dictEnd, i+len(f.text))
		}
		if f.kind == unfinishedJSON || string(line[i:]) == "{" {
			if value := r.prefixedValue(line, i); value != nil {
				fields, i = append(fields, field{jsonValue, name, value, first}), 0
				break
			}
		}
		if f.kind == unfinishedJSON {
			r.pos += i
			piece := r.value() // which follows it to its last line
			if piece.Kind != Value {
				r.queue(piece)
				return
			}
			fields, i = append(fields, field{jsonValue, name, bytes.Clone(piece.Text), first}), 0
			break
		}
		if i += n; f.kind == separator {
			name = ""
		} else if f.kind == word && bytes.HasSuffix(f.text, []byte("=")) {
			name = string(f.text[:len(f.text)-1])
		} else {
			f.name, f.line, name = name, first, ""
			fields = append(fields, f)
		}
	}
	r.pos += i
	if !r.searchRecord(fields, origin, r.depth) && !found {
		r.noFrame(line, first)
	}
}

// fieldAt returns the part of a line that starts at i, and its length. The
// brace of a dict that is no frame is a separator, whose text is the dict.
func (r *Reader) fieldAt(line []byte, i int, readDict bool) (f field, n int) {
	const separators = " \t,;|()[]{}<>\"'`"
	rest := line[i:]
	switch c := rest[0]; {
	case (c == '{' || c == '[') && r.opensJSON(i):
		var value layout
		if n = value.advance(rest); value.Depth > 0 {
			return field{kind: unfinishedJSON}, 0
		}
		return field{kind: jsonValue, text: rest[:n]}, n
	case readDict && bytes.HasPrefix(rest, []byte("{'")):
		frame, n := pythonDict(rest)
		if frame == nil {
			return field{kind: separator, text: rest[:n]}, 1
		}
		return field{kind: pythonValue, text: frame}, n
	case bytes.HasPrefix(rest, []byte(`{\"`)): // escaped, but not quoted
		return field{kind: quoted, text: unescape(rest, '"')}, len(rest)
	case c == '"' || c == '\'' || c == 'b' && bytes.HasPrefix(rest, []byte("b'")):
		if text, n := quotedAt(rest); n > 0 {
			return field{kind: quoted, text: text}, n
		}
		return field{kind: separator}, 1
	case strings.IndexByte(separators, c) >= 0:
		return field{kind: separator}, 1
	}
	for n = 1; n < len(rest) && rest[n-1] != '=' && strings.IndexByte(separators, rest[n]) < 0; {
		n++
	}
	return field{kind: word, text: rest[:n]}, n
}

// quotedAt returns the content of the string that starts a text, as JSON, Go or
// Python writes one, and its length. That is zero if the quote is an apostrophe,
// or stands around JSON that was not escaped.
func quotedAt(text []byte) (content []byte, n int) {
	if text[0] == '"' {
		if content, n = csvCell(text); n > 0 {
			return content, n
		}
	}
	isBytes := text[0] == 'b'
	start := 1
	if isBytes {
		start = 2
	}
	quote, end := text[start-1], start
	if quote == '\'' && !isBytes && (!startsJSON(text[start:]) || startsValidJSON(text[start:])) {
		return nil, 0
	}
	for ; end < len(text) && text[end] != quote; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	body := text[start:min(end, len(text))]
	escaped := bytes.IndexByte(body, '\\') >= 0
	switch {
	case isBytes:
	case quote == '"' && (bytes.HasSuffix(bytes.TrimSpace(body), []byte("{")) || end >= len(text)) && !escaped:
		return nil, 0
	case quote == '\'' && !escaped:
		return nil, 0
	}
	return unescape(body, quote), min(end+1, len(text))
}

func startsJSON(text []byte) bool {
	return bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("[")) || bytes.HasPrefix(text, []byte("event:")) || bytes.HasPrefix(text, []byte("data:"))
}

// startsValidJSON reports whether a value needs no unescaping, whatever apostrophes it has.
func startsValidJSON(text []byte) bool {
	// A decoder stops at the first fault, so a line of many apostrophes is not read again for each.
	return json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)) == nil
}

// stringContent is [rawjson.Text] for a string that may be cut short.
func stringContent(value []byte) []byte {
	return unescape(value[1:min(rawjson.StringEnd(value, 0)-1, len(value))], '"')
}

// unescape resolves the escapes of JSON, Go and Python, and keeps any other as it is.
func unescape(body []byte, quote byte) []byte {
	out := make([]byte, 0, len(body))
	for rest := string(body); ; {
		i := strings.IndexByte(rest, '\\')
		if i < 0 {
			return append(out, rest...)
		}
		out, rest = append(out, rest[:i]...), rest[i:]
		c, multibyte, tail, err := strconv.UnquoteChar(rest, quote)
		switch pair := surrogatePair(rest); {
		case pair != utf8.RuneError:
			out, rest = utf8.AppendRune(out, pair), rest[len(`\ud83d\ude00`):]
		case strings.HasPrefix(rest, `\/`):
			out, rest = append(out, '/'), rest[2:]
		case err != nil:
			out, rest = append(out, '\\'), rest[1:]
		case multibyte:
			out, rest = utf8.AppendRune(out, c), tail
		default:
			out, rest = append(out, byte(c)), tail
		}
	}
}

// surrogatePair returns the character that two escapes start a text with, or [utf8.RuneError].
func surrogatePair(text string) rune {
	if len(text) < 12 || text[1] != 'u' || text[6:8] != `\u` {
		return utf8.RuneError
	}
	high, _ := strconv.ParseUint(text[2:6], 16, 16)
	low, _ := strconv.ParseUint(text[8:12], 16, 16)
	return utf16.DecodeRune(rune(high), rune(low))
}
