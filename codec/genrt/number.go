package genrt

import (
	"bytes"
	"math"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
)

// scanNumber checks the number at i and returns its end.
func (d *Decoder) scanNumber(i int) int {
	buf := d.buf
	end := digitsEnd(buf, i)
	if end == i {
		if !scan.Is(buf, i, '-') {
			d.syntax(i, "a JSON value")
			return len(buf)
		}
		i++
		end = digitsEnd(buf, i)
	}
	if scan.Is(buf, i, '0') {
		end = i + 1
	}
	if end > i && scan.Is(buf, end, '.') {
		i = end + 1
		end = digitsEnd(buf, i)
	}
	if end > i && byteAt(buf, end)|0x20 == 'e' {
		if i = end + 1; scan.Is(buf, i, '+') || scan.Is(buf, i, '-') {
			i++
		}
		end = digitsEnd(buf, i)
	}
	if end == i {
		d.syntax(i, "a digit")
		return len(buf)
	}
	return end
}

func digitsEnd(buf []byte, i int) int {
	for uint(i) < uint(len(buf)) && isDigit(buf[i]) {
		i++
	}
	return i
}

// Number reads a number and returns its text, which is part of the input. It
// returns nil after a fault.
func (d *Decoder) Number(expected string) []byte {
	start := d.pos
	if c := d.Peek(); c != '-' && !isDigit(c) {
		d.Mismatch(expected)
		return nil
	}
	d.pos = d.scanNumber(start)
	if d.failed {
		return nil
	}
	d.last.offset = start
	return d.buf[start:d.pos]
}

// Int reads an integer, however it is spelled.
func (d *Decoder) Int() int64 {
	value, whole, fits := Integer(d.Number("an integer"))
	switch {
	case !whole:
		d.mismatch(Invalid, d.last.offset, "an integer")
	case !fits:
		d.mismatch(Invalid, d.last.offset, "an integer that fits in 64 bits")
	}
	d.last.size = float64(value)
	return value
}

// Float reads a number as the nearest float64.
func (d *Decoder) Float() float64 {
	d.last.size = parseFloat(d.Number("a number"))
	return d.last.size
}

// parseFloat returns an infinity for a number that is too large.
func parseFloat(text []byte) float64 {
	f, _ := strconv.ParseFloat(string(text), 64)
	return f
}

// FloatMember reads a number. If float64 cannot hold it, the digits are kept
// in x, for the encoder to write for as long as the field keeps its value.
func (d *Decoder) FloatMember(x *Extra, name string) float64 {
	f := d.Float()
	if !d.failed {
		if text := d.buf[d.last.offset:d.pos]; !isExact(f, text) {
			x.keepDigits(name, d.copyBytes(text))
		}
	}
	return f
}

func isExact(f float64, text []byte) bool {
	if len(text) <= 15 && !bytes.ContainsAny(text, "eE") {
		return true
	}
	return !math.IsInf(f, 0) && decimalOf(f) == rawjson.ParseDecimal(string(text))
}
