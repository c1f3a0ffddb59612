package plan

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
)

type numberRules struct {
	integer bool
	bounds  []bound
	divisor *big.Rat
	values  map[float64][]constant // by their nearest float64; nil for any
}

// A bound holds if comparing a number with its constant gives a result in its span.
type bound struct {
	constant
	results span
}

// A constant is a number of the schema.
type constant struct {
	nearest float64
	exact   rawjson.Decimal
	// shortest says that no number of fewer digits has the same nearest float64.
	shortest bool
}

func newConstant(text string) constant {
	k := constant{exact: rawjson.ParseDecimal(text)}
	k.nearest, _ = strconv.ParseFloat(text, 64) // out of range gives an infinity
	k.shortest = !math.IsInf(k.nearest, 0) && k.exact == rawjson.ParseDecimal(strconv.FormatFloat(k.nearest, 'e', -1, 64))
	return k
}

func newNumberRules(s *jsonschema.Schema) *numberRules {
	r := numberRules{divisor: s.MultipleOf}
	if s.Types != nil {
		types := s.Types.ToStrings()
		r.integer = slices.Contains(types, "integer") && !slices.Contains(types, "number")
	}
	r.addBound(s.Minimum, span{0, 1})
	r.addBound(s.Maximum, span{-1, 0})
	r.addBound(s.ExclusiveMinimum, span{1, 1})
	r.addBound(s.ExclusiveMaximum, span{-1, -1})
	if !r.integer && r.bounds == nil && r.divisor == nil {
		return nil
	}
	return new(r)
}

func (r *numberRules) addBound(limit *big.Rat, results span) {
	if limit != nil {
		digits, _ := limit.FloatPrec()
		r.bounds = append(r.bounds, bound{newConstant(limit.FloatString(digits)), results})
	}
}

// A number is one of the text.
type number struct {
	text     []byte
	digits   uint64 // of a short number, without its sign and point
	decimals int    // how many follow the point
	exponent bool
}

// maxShort is the most digits of which float64 tells all numbers apart.
const maxShort = 15

func (n *number) isShort() bool { return len(n.text) <= maxShort && !n.exponent }

// readDigits returns the end of the digits at i, and the number that they make after those of n.
func readDigits(data []byte, i int, n uint64) (end int, _ uint64) {
	for ; uint(i) < uint(len(data)) && data[i]-'0' <= 9; i++ {
		n = n*10 + uint64(data[i]-'0')
	}
	return i, n
}

// scanNumber reads the number at start into n.
func (c *Checker) scanNumber(n *number, start int) (end int) {
	data, i := c.data, start
	if scan.Is(data, i, '-') {
		i++
	}
	end, n.digits = readDigits(data, i, 0)
	if end == i || end > i+1 && scan.Is(data, i, '0') {
		return failed
	}
	if scan.Is(data, end, '.') {
		i = end + 1
		end, n.digits = readDigits(data, i, n.digits)
		n.decimals = end - i
	}
	if end > i && c.at(end)|0x20 == 'e' {
		end, n.exponent = c.scanExponent(end+1), true
	}
	if end <= i {
		return failed
	}
	n.text = data[start:end]
	c.steps -= len(n.text) / bytesPerStep
	if len(n.text) > jsonvalue.MaxNumber {
		return failed
	}
	return end
}

func (c *Checker) scanExponent(i int) (end int) {
	if c.at(i) == '+' || c.at(i) == '-' {
		i++
	}
	end, _ = readDigits(c.data, i, 0)
	c.steps -= (end - i) / bytesPerStep
	if power, err := strconv.Atoi(string(c.data[i:end])); err != nil || power > jsonvalue.MaxNumber {
		return failed
	}
	return end
}

func (c *Checker) checkNumber(r *numberRules, i int) (end int) {
	var n number
	if end = c.scanNumber(&n, i); end == failed || r == nil {
		return end
	}
	if r.integer && !n.isInteger() || r.divisor != nil && !c.isMultiple(&n, r.divisor) {
		return failed
	}
	if r.bounds == nil && r.values == nil {
		return end
	}
	nearest := n.nearest()
	for i := range r.bounds {
		if b := &r.bounds[i]; !b.results.has(n.compare(nearest, &b.constant)) {
			return failed
		}
	}
	if r.values == nil {
		return end
	}
	for _, k := range r.values[nearest] {
		if n.compare(nearest, &k) == 0 {
			return end
		}
		c.spend(1)
	}
	return failed
}

func (n *number) isInteger() bool {
	if n.exponent {
		return rawjson.ParseDecimal(string(n.text)).IsInteger()
	}
	return n.decimals == 0 || len(bytes.TrimRight(n.text, "0")) == len(n.text)-n.decimals
}

func (n *number) nearest() float64 {
	if !n.isShort() {
		f, _ := strconv.ParseFloat(string(n.text), 64) // out of range gives an infinity
		return f
	}
	f := float64(int64(n.digits))
	if n.decimals > 0 {
		f /= math.Pow10(n.decimals) // both are exact, so this rounds once
	}
	if n.text[0] == '-' {
		return -f
	}
	return f
}

// compare is exact. Rounding keeps order, so only a tie needs the digits.
func (n *number) compare(nearest float64, k *constant) int {
	switch {
	case nearest < k.nearest:
		return -1
	case nearest > k.nearest:
		return 1
	case k.shortest && n.isShort():
		return 0
	}
	return rawjson.ParseDecimal(string(n.text)).Compare(k.exact)
}

func (c *Checker) isMultiple(n *number, divisor *big.Rat) bool {
	// digits/10^decimals divided by p/q is digits·q divided by p·10^decimals.
	if p, whole := divisor.Num(), divisor.IsInt(); n.isShort() && p.IsUint64() && (whole || divisor.Denom().IsUint64()) {
		q := uint64(1)
		if !whole {
			q = divisor.Denom().Uint64()
		}
		if overflow, denominator := bits.Mul64(p.Uint64(), uint64(math.Pow10(n.decimals))); overflow == 0 {
			high, low := bits.Mul64(n.digits, q)
			return bits.Rem64(high, low, denominator) == 0
		}
	}
	c.spend(len(n.text) / 4) // long division is slow
	quotient, _ := new(big.Rat).SetString(string(n.text))
	return quotient.Quo(quotient, divisor).IsInt()
}
