package headers

import (
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

const (
	base64Prefix = "=?base64?"
	base64Suffix = "?="
)

// encode returns text as a header value, in the base64 form where it must be.
func encode(text string) string {
	if isPlain(text) && !(strings.HasPrefix(text, base64Prefix) && strings.HasSuffix(text, base64Suffix)) {
		return text
	}
	return base64Prefix + base64.StdEncoding.EncodeToString([]byte(validUTF8(text))) + base64Suffix
}

// validUTF8 puts U+FFFD for each bad byte, as a JSON decoder does in the body.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// decode undoes encode. A value with only half of the wrapper is literal.
func decode(value string) (string, error) {
	payload, ok := strings.CutPrefix(value, base64Prefix)
	if ok {
		payload, ok = strings.CutSuffix(payload, base64Suffix)
	}
	if !ok {
		return value, nil
	}
	text, err := base64.StdEncoding.Strict().DecodeString(payload)
	if err != nil {
		return "", fmt.Errorf("is not padded standard base64: %s", peertext.Quote(value))
	}
	if !utf8.Valid(text) {
		return "", fmt.Errorf("is not the base64 of UTF-8 text: %s", peertext.Quote(value))
	}
	return string(text), nil
}

// isPlain reports whether text crosses any HTTP stack unchanged.
func isPlain(text string) bool {
	return isFieldValue(text) && !strings.Contains(text, "\t") && len(trimSpace(text)) == len(text)
}

func isFieldValue(value string) bool {
	for i := range len(value) {
		if c := value[i]; c > '~' || c < ' ' && c != '\t' {
			return false
		}
	}
	return true
}

// isToken reports whether name is a field name by RFC 9110.
func isToken(name string) bool {
	for i := range len(name) {
		if c := name[i]; c <= ' ' || c > '~' || strings.IndexByte(`"(),/:;<=>?@[\]{}`, c) >= 0 {
			return false
		}
	}
	return name != ""
}

// trimSpace drops the whitespace that HTTP allows around a value.
func trimSpace(value string) string {
	for value != "" && (value[0] == ' ' || value[0] == '\t') {
		value = value[1:]
	}
	for n := len(value); n > 0 && (value[n-1] == ' ' || value[n-1] == '\t'); n-- {
		value = value[:n-1]
	}
	return value
}
