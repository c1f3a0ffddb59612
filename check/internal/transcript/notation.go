package transcript

import (
	"bytes"
	"encoding/json"
	"regexp"
)

var colorCode = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

// dropColors removes a terminal's color codes from the line at pos, and returns the rest of it.
func (r *Reader) dropColors(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) < 0 {
		return line
	}
	bare := colorCode.ReplaceAll(line, nil)
	dropped := len(line) - len(bare)
	copy(line[dropped:], bare)
	r.pos += dropped
	return line[dropped:]
}

// versionInDecimal is "jsonrpc" within a list of bytes.
const versionInDecimal = "106,115,111,110,114,112,99"

// byteList returns the text of a frame that is written as a list of numbers, as
// journald writes a message with control characters and Node a Buffer, or nil.
func byteList(value []byte) (text []byte) {
	if value[0] != '[' || !mentions(value, versionInDecimal) || json.Unmarshal(value, &text) != nil {
		return nil
	}
	return text
}

// csvCell returns the content of a quoted text in which quotes are doubled, and
// its length. That is zero for any other text.
func csvCell(text []byte) (content []byte, n int) {
	if first := bytes.IndexByte(text[1:], '"'); first < 1 || !bytes.HasPrefix(text[first:], []byte(`{""`)) {
		return nil, 0
	}
	for n = 1; n < len(text); n++ {
		if text[n] == '"' {
			if n++; n == len(text) || text[n] != '"' {
				break
			}
		}
		content = append(content, text[n])
	}
	return content, n
}

var (
	// pythonFrame matches the start of a dict that has a frame's first member.
	pythonFrame = regexp.MustCompile(`^\{'(jsonrpc|id|method|params|result|error)': `)
	pythonToken = regexp.MustCompile(`^(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|True|False|None|[-+.\de]+|[][{}:, ])`)
	// unsetMember matches a member that is None, which most encoders leave out.
	unsetMember = regexp.MustCompile(`^'\w+': None(, )?`)
)

// pythonDict returns as JSON the frame that starts a text as Python prints a
// dict, and its length. The JSON ends at the first value that has none. For
// any other text it is nil.
func pythonDict(text []byte) (frame []byte, n int) {
	if !pythonFrame.Match(text) {
		return nil, 0
	}
	for depth := 0; n == 0 || depth > 0; {
		if unset := unsetMember.Find(text[n:]); unset != nil {
			n += len(unset)
			continue
		}
		token := pythonToken.Find(text[n:])
		if token == nil {
			break
		}
		n += len(token)
		switch token[0] {
		case '\'', '"':
			token, _ = json.Marshal(string(unescape(token[1:len(token)-1], token[0]))) // a string always encodes
		case 'T', 'F':
			token = bytes.ToLower(token)
		case 'N':
			token = []byte("null")
		case '{', '[':
			depth++
		case '}', ']':
			depth, frame = depth-1, bytes.TrimSuffix(frame, []byte(", "))
		}
		frame = append(frame, token...)
	}
	if !mentions(frame, `"jsonrpc"`) {
		return nil, n
	}
	return frame, n
}
