package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// A comparison is one direction, for every workload and library. The first
// three libraries are ours and the two SDKs.
type comparison struct {
	verb      string
	libraries []library
	workloads []workload
	trials    [][]*trial // by workload, then library
}

func compare(b *bench, verb string, libraries []library, prepare func(library, *workload) (func() error, error)) (*comparison, error) {
	c := &comparison{verb: verb, libraries: libraries, workloads: workloads()}
	for i := range c.workloads {
		w := &c.workloads[i]
		var row []*trial
		for _, l := range libraries {
			name := fmt.Sprintf("%s %s with %s", verb, w.name, l.name)
			run, err := prepare(l, w)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			row = append(row, b.add(name, run))
		}
		c.trials = append(c.trials, row)
	}
	return c, nil
}

func decoding(l library, w *workload) (func() error, error) {
	return func() error {
		_, err := l.decode(w)
		return err
	}, nil
}

func encoding(l library, w *workload) (func() error, error) {
	v, err := l.decode(w)
	return func() error {
		_, err := l.encode(w, v)
		return err
	}, err
}

// speedups compares one of our variants with the faster SDK on each workload.
func (c *comparison) speedups(variant library) (ratios []float64) {
	column := slices.IndexFunc(c.libraries, func(l library) bool { return l.name == variant.name })
	for _, row := range c.trials {
		ratios = append(ratios, min(row[1].median(), row[2].median())/row[column].median())
	}
	return ratios
}

func (c *comparison) summary(variant library) string {
	ratios, logs := c.speedups(variant), 0.0
	for _, ratio := range ratios {
		logs += math.Log(ratio)
	}
	return fmt.Sprintf("%s min %.1fx geomean %.1fx", c.verb, slices.Min(ratios), math.Exp(logs/float64(len(ratios))))
}

func (c *comparison) print(out io.Writer) {
	header := []string{c.verb + ", µs", "bytes"}
	for _, l := range c.libraries {
		header = append(header, l.name)
	}
	var rows [][]string
	for i, ratio := range c.speedups(ours) {
		w := c.workloads[i]
		row := []string{w.name + ": " + w.what, fmt.Sprint(len(w.frame))}
		var allocs []string
		for j, t := range c.trials[i] {
			row = append(row, t.micros())
			if j == 0 || c.libraries[j].name == oursReusing.name {
				allocs = append(allocs, fmt.Sprintf("%.0f", t.allocs))
			}
		}
		rows = append(rows, append(row, fmt.Sprintf("%.1fx", ratio), strings.Join(allocs, ", ")))
	}
	printTable(out, append(header, "speed-up", "our allocations"), rows)
}
