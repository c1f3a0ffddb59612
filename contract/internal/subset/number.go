package subset

import (
	"encoding/json"
	"math/big"
)

// An interval is the numbers between two bounds, either of which may be nil.
type interval struct{ low, high *node }

// narrow adds a bound.
func (in *interval) narrow(l literal) {
	bound := l.node
	if l.negated {
		bound = &node{op: opMinimum + opMaximum - l.op, number: l.number, exclusive: !l.exclusive}
	}
	end := &in.low
	if bound.op == opMaximum {
		end = &in.high
	}
	if *end == nil || !numberFits(bound, (*end).number) {
		*end = bound
	}
}

func (in interval) contains(x *big.Rat) bool {
	return (in.low == nil || numberFits(in.low, x)) && (in.high == nil || numberFits(in.high, x))
}

func (b *branch) solveNumber() result {
	var in interval
	var step *big.Rat // every solution is a multiple of it
	var notMultipleOf []*big.Rat
	if b.kind == kindInteger {
		step = big.NewRat(1, 1)
	} else {
		notMultipleOf = append(notMultipleOf, big.NewRat(1, 1))
	}
	tries := 64
	for _, l := range b.atoms {
		switch {
		case l.op == opEnum:
			tries += 8 * len(l.values)
		case l.op != opMultipleOf:
			in.narrow(l)
		case l.negated:
			notMultipleOf = append(notMultipleOf, l.number)
		case step == nil:
			step = l.number
		default: // the least common multiple
			step = new(big.Rat).Mul(step, new(big.Rat).SetInt(new(big.Rat).Quo(step, l.number).Denom()))
			b.spend(step.Num().BitLen())
		}
	}
	if in.low != nil && in.high != nil && in.low.number.Cmp(in.high.number) >= 0 {
		return b.firstOf(decimal(in.low.number))
	}
	if step != nil {
		for _, divisor := range notMultipleOf {
			if new(big.Rat).Quo(step, divisor).IsInt() {
				return impossible
			}
		}
		return b.firstMultiple(in, step, tries)
	}
	// An interval of some width always has a solution, with enough decimal places.
	for step = big.NewRat(1, 2); ; step.Quo(step, big.NewRat(10, 1)) {
		if r := b.firstMultiple(in, step, tries); r.found == yes {
			return r
		}
	}
}

// firstMultiple tries the multiples of step in the interval, from the one nearest zero outwards.
func (b *branch) firstMultiple(in interval, step *big.Rat, tries int) result {
	nearest := new(big.Rat)
	if in.low != nil && in.low.number.Sign() > 0 {
		nearest = in.low.number
	} else if in.high != nil && in.high.number.Sign() < 0 {
		nearest = in.high.number
	}
	ratio := new(big.Rat).Quo(nearest, step)
	start := new(big.Rat).SetInt(new(big.Int).Quo(ratio.Num(), ratio.Denom()))
	for distance := range int64(tries) {
		anyInside := false
		for _, offset := range []int64{distance, -distance} {
			x := new(big.Rat).Add(start, big.NewRat(offset, 1))
			x.Mul(x, step)
			b.spend(8 + (x.Num().BitLen()+x.Denom().BitLen())/4)
			if !in.contains(x) {
				continue
			}
			if r := b.firstOf(decimal(x)); r.found == yes {
				return r
			}
			anyInside = true
		}
		if !anyInside && distance > 0 { // the start is at most one step outside
			return impossible
		}
	}
	return undecided("no number was found that meets the bounds and multiples")
}

// decimal is exact, since each number here is a sum or product of decimals.
func decimal(x *big.Rat) json.Number {
	places, _ := x.FloatPrec()
	return json.Number(x.FloatString(places))
}
