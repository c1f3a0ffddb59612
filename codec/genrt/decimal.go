package genrt

import (
	"cmp"
	"strconv"
	"strings"
)

// A decimal is a JSON number, exactly: 0.digits × 10^point. It serves the rare
// numbers that float64 cannot judge, in time linear in their text.
type decimal struct {
	sign   int
	digits string // no zeros at either end
	point  int64
}

func parseDecimal(text string) decimal {
	n := decimal{sign: 1}
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		n.sign, text = -1, rest
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		// On overflow ParseInt returns the nearest value, which is as good.
		n.point, _ = strconv.ParseInt(text[i+1:], 10, 48)
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	n.point += int64(len(digits) - len(fraction))
	if n.digits = strings.TrimRight(digits, "0"); n.digits == "" {
		return decimal{}
	}
	return n
}

func decimalOf(f float64) decimal { return parseDecimal(strconv.FormatFloat(f, 'e', -1, 64)) }

func (n decimal) compare(other decimal) int {
	if n.sign != other.sign {
		return cmp.Compare(n.sign, other.sign)
	}
	return n.sign * cmp.Or(cmp.Compare(n.point, other.point), strings.Compare(n.digits, other.digits))
}

func (n decimal) isInteger() bool { return n.point >= int64(len(n.digits)) }

func (n decimal) int64() (value int64, fits bool) {
	if !n.isInteger() || n.point > 19 {
		return 0, false
	}
	text := "0" + n.digits + strings.Repeat("0", int(n.point)-len(n.digits))
	if n.sign < 0 {
		text = "-" + text
	}
	value, err := strconv.ParseInt(text, 10, 64)
	return value, err == nil
}

// Integer judges the text of a JSON number: whether it is whole, as 1.0 and
// 1e2 are, and whether it fits an int64.
func Integer(text []byte) (value int64, whole, fits bool) {
	if value, ok := smallInt(text); ok {
		return value, true, true
	}
	n := parseDecimal(string(text))
	value, fits = n.int64()
	return value, n.isInteger(), fits
}

func smallInt(text []byte) (value int64, ok bool) {
	sign := int64(1)
	if len(text) > 0 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if len(text) > 18 {
		return 0, false
	}
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		value = value*10 + int64(c-'0')
	}
	return sign * value, true
}
