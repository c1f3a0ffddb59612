package genrt

import (
	"encoding/json"
	"strconv"
)

// A Scalar is a string, number, boolean or list of strings, held as JSON text
// in one spelling so that == compares values. A number keeps the digits that
// were read if a float64 cannot hold them.
type Scalar string

// TextScalar returns the Scalar for a string.
func TextScalar(s string) Scalar { return Scalar(AppendText(nil, s)) }

// BoolScalar returns the Scalar for a boolean.
func BoolScalar(b bool) Scalar { return Scalar(strconv.FormatBool(b)) }

// IntScalar returns the Scalar for an integer.
func IntScalar(n int64) Scalar { return Scalar(strconv.FormatInt(n, 10)) }

// FloatScalar returns the Scalar for a number. One that is not finite fails to encode.
func FloatScalar(f float64) Scalar { return Scalar(appendFloat(nil, f)) }

// ListScalar returns the Scalar for a list of strings.
func ListScalar(list []string) Scalar {
	text := []byte{'['}
	for i, s := range list {
		if i > 0 {
			text = append(text, ',')
		}
		text = AppendText(text, s)
	}
	return Scalar(append(text, ']'))
}

func scalarAs[T any](s Scalar, decode func(*Decoder) T) (v T, ok bool) {
	err := Decode("", []byte(s), Options{MaxBytes: len(s)}, func(d *Decoder) { v = decode(d) })
	if err != nil {
		var zero T
		return zero, false
	}
	return v, true
}

func textList(d *Decoder) []string { return Slice(d, (*Decoder).Text) }

func (s Scalar) Text() (string, bool)   { return scalarAs(s, (*Decoder).Text) }
func (s Scalar) Bool() (v, ok bool)     { return scalarAs(s, (*Decoder).Bool) }
func (s Scalar) Int() (int64, bool)     { return scalarAs(s, (*Decoder).Int) }
func (s Scalar) Float() (float64, bool) { return scalarAs(s, (*Decoder).Float) }
func (s Scalar) List() ([]string, bool) { return scalarAs(s, textList) }

// Scalar reads a value that the rule in force allows.
func (d *Decoder) Scalar(rules []Rule) Scalar {
	start := d.pos
	text := d.rawText(rules)
	if d.failed {
		return ""
	}
	switch text[0] {
	case 'n':
		return ""
	case 't', 'f':
		return BoolScalar(text[0] == 't')
	case '"':
		d.pos = start
		return TextScalar(string(d.TextBytes()))
	case '[':
		d.pos = start
		return ListScalar(textList(d))
	case '{':
		d.mismatch(Invalid, start, "a scalar")
		return ""
	}
	if f := parseFloat(text); isExact(f, text) {
		return FloatScalar(f)
	}
	return Scalar(text)
}

// Scalar writes a value that the rule in force allows.
func (e *Encoder) Scalar(s Scalar, rules []Rule) { e.Raw(json.RawMessage(s), rules) }
