package headers

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// A mirrored is a value of the body in its header form.
type mirrored struct {
	text    string
	integer bool
}

func (m mirrored) matches(header string) bool {
	if header == m.text {
		return true
	}
	if !m.integer || !json.Valid([]byte(header)) {
		return false
	}
	text, ok := safeInteger(header)
	return ok && text == m.text
}

// mirror converts a valid JSON value other than null.
func mirror(value []byte) (mirrored, error) {
	switch value[0] {
	case '"':
		return mirrored{text: validUTF8(rawjson.Text(value))}, nil
	case 't':
		return mirrored{text: "true"}, nil
	case 'f':
		return mirrored{text: "false"}, nil
	case '{', '[':
		return mirrored{}, errors.New("it is not a string, an integer or a boolean")
	}
	text, ok := safeInteger(string(value))
	if !ok {
		return mirrored{}, fmt.Errorf("%s is not an integer within ±(2^53-1)", peertext.Quote(string(value)))
	}
	return mirrored{text: text, integer: true}, nil
}

// safeInteger returns the plain decimal form of a valid JSON value that is an
// integer in JavaScript's safe range. It works on the digits, because a float64
// would round 1.00000000000000001 to an integer.
func safeInteger(number string) (string, bool) {
	const most = 1<<53 - 1
	if n, err := strconv.ParseInt(number, 10, 64); err == nil && n != 0 {
		return number, -most <= n && n <= most
	}
	n, fits := rawjson.ParseDecimal(number).Int64()
	return strconv.FormatInt(n, 10), fits && -most <= n && n <= most
}
