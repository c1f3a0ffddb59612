package jsonrpc

import (
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec/genrt"
)

// An ID is a request id or a progress token: a string or an integer. IDs
// compare with == and can be map keys. 1 and "1" differ, while 1, 1.0 and 1e0
// are the same. The zero ID is no id at all.
type ID struct {
	form idForm
	n    int64
	text string
}

type idForm uint8

const (
	noID idForm = iota
	intID
	stringID
	hugeID // an integer past int64, whose digits are in text
)

// IntID returns the ID that is the integer n.
func IntID(n int64) ID { return ID{form: intID, n: n} }

// StringID returns the ID that is the string s, which may be empty.
func StringID(s string) ID { return ID{form: stringID, text: s} }

// IsZero reports whether id is no id at all.
func (id ID) IsZero() bool { return id.form == noID }

// Equal reports whether id == other.
func (id ID) Equal(other ID) bool { return id == other }

// Int returns the ID's value, if it is an integer that int64 can hold.
func (id ID) Int() (int64, bool) { return id.n, id.form == intID }

// Text returns the ID's value, if it is a string.
func (id ID) Text() (string, bool) {
	if id.form != stringID {
		return "", false
	}
	return id.text, true
}

// String returns an integer's digits, a string in quotes and safe to print, or "none".
func (id ID) String() string {
	switch id.form {
	case intID:
		return strconv.FormatInt(id.n, 10)
	case stringID:
		return strconv.Quote(id.text)
	case hugeID:
		return id.text
	}
	return "none"
}

// MarshalJSON writes the ID, or null for the zero ID.
func (id ID) MarshalJSON() ([]byte, error) { return genrt.MarshalJSON(&id) }

// UnmarshalJSON reads a string or an integer. It leaves the ID alone for null.
func (id *ID) UnmarshalJSON(data []byte) error { return genrt.UnmarshalJSON(data, id) }

const anID = "a string or an integer"

var idType = genrt.Type{Name: "RequestId"}

// WireType is for generated code.
func (*ID) WireType() *genrt.Type { return &idType }

// DecodeWire is for generated code.
func (id *ID) DecodeWire(d *genrt.Decoder) {
	switch {
	case !d.Into(id == nil):
	case d.Peek() == '"':
		// Not from the decoder's shared blocks: an id often outlives its message.
		*id = StringID(string(d.TextBytes()))
	case d.Stored() && d.Null():
		*id = ID{}
	default:
		*id = decodeInteger(d)
	}
}

func decodeInteger(d *genrt.Decoder) ID {
	start := d.Pos()
	text := d.Number(anID)
	n, whole, fits := genrt.Integer(text)
	switch {
	case d.Failed():
		return ID{}
	case !whole:
		d.Fail(genrt.Invalid, start, anID, "a number with a fraction")
		return ID{}
	case !fits:
		return ID{form: hugeID, text: plainDigits(string(text))}
	}
	return IntID(n)
}

// maxExponent keeps a few bytes of input from becoming megabytes of zeros. No
// float64 has a larger one.
const maxExponent = 308

// plainDigits writes out a whole number that is not zero, unless its exponent
// is past maxExponent.
func plainDigits(number string) string {
	mantissa, exponent := number, 0
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		var err error
		if exponent, err = strconv.Atoi(number[i+1:]); err != nil || exponent > maxExponent {
			return number
		}
		mantissa = number[:i]
	}
	unsigned := strings.TrimPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := whole + fraction + strings.Repeat("0", max(exponent-len(fraction), 0))
	return mantissa[:len(mantissa)-len(unsigned)] + strings.TrimLeft(digits[:len(whole)+exponent], "0")
}

// EncodeWire is for generated code. It fails for the zero ID.
func (id *ID) EncodeWire(e *genrt.Encoder) {
	switch {
	case id == nil || id.form == noID:
		e.Nil(anID)
	case id.form == intID:
		e.Int(id.n)
	case id.form == stringID:
		e.Text(id.text)
	default:
		e.Number(id.text)
	}
}
