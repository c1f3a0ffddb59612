package genrt

import (
	"math"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// Unbounded, or its negative, is the open end of a range.
const Unbounded = math.MaxFloat64

// lastValue is the number or list that was just read or written.
type lastValue struct {
	offset int
	size   float64 // the number, or the list's length
}

// check judges the value, whose JSON is text, against a closed range.
func (v lastValue) check(text []byte, least, most float64) (f fault, ok bool) {
	isNumber := text[0] == '-' || isDigit(text[0])
	beyond := func(bound float64, side int) bool {
		switch {
		case math.Abs(bound) == Unbounded:
			return false
		case v.size != bound:
			return (v.size > bound) == (side > 0)
		}
		// Rounding may have moved the number onto the bound.
		return isNumber && len(text) > 1 && rawjson.ParseDecimal(string(text)).Compare(decimalOf(bound)) == side
	}
	switch {
	case beyond(least, -1):
		f.expected = "at least " + formatLimit(least)
	case beyond(most, 1):
		f.expected = "at most " + formatLimit(most)
	default:
		return f, true
	}
	f.offset, f.found = v.offset, peertext.Shorten(string(text), 60)
	if !isNumber {
		f.expected, f.found = f.expected+" items", strconv.Itoa(int(v.size))
	}
	return f, false
}

// Within bounds the number, or the length of the list, that was just read.
func (d *Decoder) Within(least, most float64) {
	if d.failed || d.opts.Stored {
		return
	}
	if f, ok := d.last.check(d.buf[d.last.offset:d.pos], least, most); !ok {
		d.fail(f)
	}
}

// Within bounds the number, or the length of the list, that was just written.
func (e *Encoder) Within(least, most float64) {
	if e.failed || e.opts.Stored {
		return
	}
	if f, ok := e.last.check(e.buf[e.last.offset:len(e.buf)-1], least, most); !ok {
		e.fail(f)
	}
}

func formatLimit(limit float64) string { return strconv.FormatFloat(limit, 'f', -1, 64) }

func between(text []byte, above, below float64) string {
	switch n := rawjson.ParseDecimal(string(text)); {
	case math.Abs(above) != Unbounded && n.Compare(decimalOf(above)) <= 0:
		return "more than " + formatLimit(above)
	case math.Abs(below) != Unbounded && n.Compare(decimalOf(below)) >= 0:
		return "less than " + formatLimit(below)
	}
	return ""
}

// Between bounds the number that was just read, with the ends excluded.
func (d *Decoder) Between(above, below float64) {
	d.checkLast(func(text []byte) string { return between(text, above, below) })
}

// Between bounds the number that was just written, with the ends excluded.
func (e *Encoder) Between(above, below float64) {
	e.checkLast(func(text []byte) string { return between(text, above, below) })
}
