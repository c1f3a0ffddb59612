package subset

import (
	"fmt"
	"time"
)

// The limits on work. Steps are counted, so a verdict does not depend on the
// machine; only the patterns, which may backtrack, are on a clock.
const (
	maxSteps = 1_000_000 // for one pair of schemas
	// A pair always has these, so that costly ones cannot starve an ordinary one.
	ownSteps, ownStepsPerByte = 10_000, 10
	sharedSteps               = 5 * maxSteps
	maxPatternTime            = 3 * time.Second // for all pairs
	maxMatchTime              = time.Second
)

// A Budget bounds the work on many pairs of schemas, so that it grows only with
// their size. The zero Budget is full.
type Budget struct {
	sharedUsed  int
	patternTime time.Duration
}

func stepsOwned(a, b *Schema) int { return ownSteps + ownStepsPerByte*(a.size+b.size) }

// Steps returns how many steps a pass over two schemas may take.
func (budget *Budget) Steps(a, b *Schema) int {
	return min(stepsOwned(a, b)+max(sharedSteps-budget.sharedUsed, 0), maxSteps)
}

// Spend accounts for the steps that a pass took.
func (budget *Budget) Spend(a, b *Schema, steps int) {
	budget.sharedUsed += max(steps-stepsOwned(a, b), 0)
}

// OutOfSteps words the end of a pass that was allowed so many steps.
func OutOfSteps(allowed int) string {
	if allowed < maxSteps {
		return fmt.Sprintf("the comparison needs more than the %d steps that other costly schemas have left it", allowed)
	}
	return fmt.Sprintf("the comparison needs more than %d steps", allowed)
}

func (s *solver) spend(steps int) {
	s.steps += steps
	if s.steps > s.allowedSteps {
		giveUp(OutOfSteps(s.allowedSteps))
	}
}

// timePatterns runs work that may backtrack, if there is time left for that.
func (s *solver) timePatterns(work func()) {
	if s.budget.patternTime > maxPatternTime {
		giveUp(fmt.Sprintf("the contracts' patterns have taken their %v", maxPatternTime))
	}
	start := time.Now()
	work()
	// Quick matches are free, so a long list of ordinary ones never runs out.
	if took := time.Since(start); took > time.Millisecond {
		s.budget.patternTime += took
	}
	s.spend(50)
}
