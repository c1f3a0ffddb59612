package genrt

import (
	"math"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

// Null writes null.
func (e *Encoder) Null() { e.buf = append(e.buf, "null,"...) }

// Bool writes a boolean.
func (e *Encoder) Bool(b bool) { e.buf = append(strconv.AppendBool(e.buf, b), ',') }

// Text writes a string.
func (e *Encoder) Text(s string) { e.buf = append(AppendText(e.buf, s), ',') }

// Const writes a string that must be want.
func (e *Encoder) Const(s, want string) {
	if s != want {
		e.Fail(Invalid, peertext.Quote(want), peertext.Quote(s))
	}
	e.Text(s)
}

// Enum writes a string that must be one of t's names.
func (e *Encoder) Enum(s string, t *Type) {
	if here, _ := e.has(t.Names, s); !here && !e.opts.Stored {
		e.Fail(Invalid, e.choices(t.Names), peertext.Quote(s))
	}
	e.Text(s)
}

// Int writes an integer.
func (e *Encoder) Int(n int64) {
	e.last = lastValue{len(e.buf), float64(n)}
	e.buf = append(strconv.AppendInt(e.buf, n, 10), ',')
}

// Number writes text that is known to be a JSON number.
func (e *Encoder) Number(text string) { e.buf = append(append(e.buf, text...), ',') }

// Float writes a number in the fewest digits that read back the same.
func (e *Encoder) Float(f float64) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		e.Fail(Invalid, "a finite number", strconv.FormatFloat(f, 'g', -1, 64))
	}
	e.last = lastValue{len(e.buf), f}
	e.buf = append(appendFloat(e.buf, f), ',')
}

func appendFloat(dst []byte, f float64) []byte {
	// Most numbers are whole or have a decimal place or two.
	// Within 15 digits, a decimal that reads back as f is its shortest.
	if 0 < f && f < 1e13 {
		if hundredths := uint64(f*100 + 0.5); float64(hundredths)/100 == f {
			return appendHundredths(dst, hundredths)
		}
	}
	format := byte('f')
	if abs := math.Abs(f); abs != 0 && (abs < 1e-6 || abs >= 1e21) {
		format = 'e'
	}
	return strconv.AppendFloat(dst, f, format, -1, 64)
}

func appendHundredths(dst []byte, n uint64) []byte {
	dst = strconv.AppendUint(dst, n/100, 10)
	switch tenths, hundredths := byte(n/10%10), byte(n%10); {
	case hundredths != 0:
		return append(dst, '.', '0'+tenths, '0'+hundredths)
	case tenths != 0:
		return append(dst, '.', '0'+tenths)
	}
	return dst
}

// FloatMember writes a number, in the digits that were read if x has kept them.
func (e *Encoder) FloatMember(f float64, x *Extra, name string) {
	text := x.digits(name)
	if text == nil || parseFloat(text) != f {
		e.Float(f)
		return
	}
	e.last = lastValue{len(e.buf), f}
	e.buf = append(append(e.buf, text...), ',')
}
