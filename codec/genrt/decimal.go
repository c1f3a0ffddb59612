package genrt

import (
	"strconv"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

func decimalOf(f float64) rawjson.Decimal {
	return rawjson.ParseDecimal(strconv.FormatFloat(f, 'e', -1, 64))
}

// Integer judges the text of a JSON number: whether it is whole, as 1.0 and
// 1e2 are, and whether it fits an int64.
func Integer(text []byte) (value int64, whole, fits bool) {
	if value, ok := smallInt(text); ok {
		return value, true, true
	}
	n := rawjson.ParseDecimal(string(text))
	value, fits = n.Int64()
	return value, n.IsInteger(), fits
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
