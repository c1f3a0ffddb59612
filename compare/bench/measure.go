package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/compare/bench/measured"
)

// A trial is one operation, and the CPU time that it took in each round.
type trial struct {
	name   string
	repeat func(n int) error
	usage  func() (measured.Report, error) // of the process that does the work

	repeats       int
	nanos         []float64
	allocs, bytes float64
}

// A bench runs its trials in interleaved rounds, so that whatever else the
// machine is doing weighs on all alike.
type bench struct {
	sample time.Duration
	trials []*trial
}

// Many short samples follow a machine's changes of pace better than a few long ones.
const samplesPerRound = 2

// add adds an operation of this process.
func (b *bench) add(name string, run func() error) *trial {
	t := &trial{name: name, usage: measured.Usage, repeats: 1}
	t.repeat = func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			err = run()
		}
		return err
	}
	b.trials = append(b.trials, t)
	return t
}

func (b *bench) run(rounds int) error {
	for _, t := range b.trials {
		if err := t.calibrate(b.sample); err != nil {
			return err
		}
	}
	for range rounds * samplesPerRound {
		for _, t := range b.trials {
			if err := t.measure(); err != nil {
				return err
			}
		}
	}
	return nil
}

// spend returns what some repeats cost.
func (t *trial) spend(repeats int) (spent measured.Report, err error) {
	before, errBefore := t.usage()
	err = t.repeat(repeats)
	after, errAfter := t.usage()
	if err := errors.Join(errBefore, err, errAfter); err != nil {
		return spent, fmt.Errorf("%s: %w", t.name, err)
	}
	return measured.Report{CPU: after.CPU - before.CPU, Allocations: after.Allocations - before.Allocations, Bytes: after.Bytes - before.Bytes}, nil
}

// calibrate also warms up: the first run may compile a schema or a decoder.
func (t *trial) calibrate(sample time.Duration) error {
	for warm := false; ; warm = true {
		spent, err := t.spend(t.repeats)
		switch {
		case err != nil:
			return err
		case warm && spent.CPU >= sample/8:
			t.repeats = max(1, int(float64(t.repeats)*float64(sample)/float64(spent.CPU)))
			return nil
		case warm:
			t.repeats *= 4
		}
	}
}

func (t *trial) measure() error {
	// No trial pays for the garbage of the one before. Nor does it pay to fill its
	// pools, or to get back the pages that were released while that one ran.
	runtime.GC()
	if _, err := t.spend(max(1, t.repeats/2)); err != nil {
		return err
	}
	spent, err := t.spend(t.repeats)
	n := float64(t.repeats)
	t.nanos = append(t.nanos, float64(spent.CPU)/n)
	t.allocs, t.bytes = float64(spent.Allocations)/n, float64(spent.Bytes)/n
	return err
}

func (t *trial) median() float64 {
	sorted := slices.Sorted(slices.Values(t.nanos))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// micros is the median, to three or more digits.
func (t *trial) micros() string {
	switch us := t.median() / 1e3; {
	case us >= 100:
		return fmt.Sprintf("%.0f", us)
	case us >= 10:
		return fmt.Sprintf("%.1f", us)
	default:
		return fmt.Sprintf("%.2f", us)
	}
}
