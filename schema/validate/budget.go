package validate

import (
	"runtime"
	"time"
)

// A budget is what one validation may still spend. Neither a plan nor the
// reference has error paths, so running out is a panic with a [*LimitError],
// which [validation.finish] recovers.
type budget struct {
	limits *Limits
	start  time.Time // zero until the clock is first read, which a small valid value never does

	planSteps    int64 // granted so far
	maxPlanSteps float64

	steps int // left to the reference
	rate  int // the steps that one unit of its work costs
	calls int // of spend
	tree  int // the jsonvalue.Document.Size left for what it is given
}

// A plan holds nothing in memory, so a large value gets the Steps again for each of these.
const bytesPerAllowance = 256 << 10

// Grant implements [plan.Reference].
func (b *budget) Grant() int {
	if b.planSteps > 0 {
		b.checkClock()
	}
	steps := int(min(b.maxPlanSteps-float64(b.planSteps), 4096))
	if steps <= 0 {
		panic(pastLimit("Steps", "validation needs more than %d steps", b.planSteps))
	}
	b.planSteps += int64(steps)
	return steps
}

// spend accounts for work of the reference.
func (b *budget) spend(work int) {
	b.steps -= work * b.rate
	if b.steps < 0 {
		panic(pastLimit("Steps", "validation needs more than %d steps", b.limits.Steps))
	}
	b.checkClock()
	// A long chain of "$ref" at each level of a value would overflow the stack, which is fatal.
	const framesPerLevel = 100
	b.calls++
	if b.calls%4096 == 0 && runtime.Callers(framesPerLevel*max(b.limits.ValueDepth, defaultValueDepth), make([]uintptr, 1)) > 0 {
		panic(pastLimit("Steps", "too many subschemas apply within one another"))
	}
}

func (b *budget) timeLeft() time.Duration {
	if b.start.IsZero() {
		b.start = time.Now()
		return b.limits.Time
	}
	return b.limits.Time - time.Since(b.start)
}

func (b *budget) checkClock() {
	if b.timeLeft() <= 0 {
		panic(pastLimit("Time", "validation needs more than %v", b.limits.Time))
	}
}
