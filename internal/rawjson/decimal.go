package rawjson

import (
	"cmp"
	"strconv"
	"strings"
)

// A Decimal is a JSON number, exactly: 0.digits × 10^point. It serves the rare
// numbers that float64 cannot judge, in time linear in their text. Equal
// numbers have equal Decimals, however they were spelled.
type Decimal struct {
	sign   int
	digits string // no zeros at either end
	point  int64
}

// ParseDecimal reads the text of a JSON number.
func ParseDecimal(text string) Decimal {
	n := Decimal{sign: 1}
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
	n.digits = strings.TrimRight(digits, "0")
	if n.digits == "" {
		return Decimal{}
	}
	return n
}

// Compare returns -1, 0 or 1 as n is less than, equal to or greater than other.
func (n Decimal) Compare(other Decimal) int {
	if n.sign != other.sign {
		return cmp.Compare(n.sign, other.sign)
	}
	return n.sign * cmp.Or(cmp.Compare(n.point, other.point), strings.Compare(n.digits, other.digits))
}

// IsInteger reports whether n is whole, as 1.0 and 1e2 are.
func (n Decimal) IsInteger() bool { return n.point >= int64(len(n.digits)) }

// Int64 returns n if it is whole and fits an int64.
func (n Decimal) Int64() (value int64, fits bool) {
	if !n.IsInteger() || n.point > 19 {
		return 0, false
	}
	text := "0" + n.digits + strings.Repeat("0", int(n.point)-len(n.digits))
	if n.sign < 0 {
		text = "-" + text
	}
	value, err := strconv.ParseInt(text, 10, 64)
	return value, err == nil
}

// Append writes the one spelling that all equal numbers share.
func (n Decimal) Append(text []byte) []byte {
	if n.sign == 0 {
		return append(text, '0')
	}
	if n.sign < 0 {
		text = append(text, '-')
	}
	text = append(append(text, n.digits...), 'e')
	return strconv.AppendInt(text, n.point-int64(len(n.digits)), 10)
}
