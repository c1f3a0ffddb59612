package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// A trial is one operation, and what each round measured of it.
type trial struct {
	name string
	run  func() error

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

func (b *bench) add(name string, run func() error) *trial {
	t := &trial{name: name, run: run, repeats: 1}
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

func (t *trial) time(repeats int) (time.Duration, error) {
	start := time.Now()
	for range repeats {
		if err := t.run(); err != nil {
			return 0, fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return time.Since(start), nil
}

// calibrate also warms up: the first run may compile a schema or a decoder.
func (t *trial) calibrate(sample time.Duration) error {
	for warm := false; ; warm = true {
		took, err := t.time(t.repeats)
		switch {
		case err != nil:
			return err
		case warm && took >= sample/8:
			t.repeats = max(1, int(float64(t.repeats)*float64(sample)/float64(took)))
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
	if _, err := t.time(max(1, t.repeats/2)); err != nil {
		return err
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	took, err := t.time(t.repeats)
	runtime.ReadMemStats(&after)
	n := float64(t.repeats)
	t.nanos = append(t.nanos, float64(took)/n)
	t.allocs, t.bytes = float64(after.Mallocs-before.Mallocs)/n, float64(after.TotalAlloc-before.TotalAlloc)/n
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
