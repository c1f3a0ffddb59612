package main

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
)

// growth times each large workload beside one ten times its size. It encodes in
// new buffers, for a reused one costs no memory at any size.
func growth(b *bench) (print func(io.Writer), err error) {
	type pair struct {
		name         string
		small, large *trial
	}
	var pairs []pair
	for _, kind := range []struct {
		name  string
		shape shape
		make  func(scale int) []byte
	}{
		{"c", listResult, func(scale int) []byte { return toolList(224*scale, tagsFirst) }},
		{"d", callResult, func(scale int) []byte { return image(scale << 20) }},
		{"e", callResult, func(scale int) []byte { return text(70_000 * scale) }},
	} {
		for _, direction := range []struct {
			verb    string
			prepare func(library, *workload) (func() error, error)
		}{{"decode", decoding}, {"encode", encoding}} {
			name := direction.verb + " " + kind.name
			var trials []*trial
			for _, scale := range []int{1, 10} {
				run, err := direction.prepare(oursAllocating, &workload{shape: kind.shape, frame: kind.make(scale)})
				if err != nil {
					return nil, err
				}
				trials = append(trials, b.add(name, run))
			}
			pairs = append(pairs, pair{name, trials[0], trials[1]})
		}
	}
	// A bare copy shows how much of any excess is the machine's.
	pairs = append(pairs, pair{"a bare copy of d", b.add("copy", copying(image(1<<20))), b.add("copy", copying(image(10<<20)))})
	return func(out io.Writer) {
		var rows [][]string
		for _, p := range pairs {
			rows = append(rows, []string{p.name, fmt.Sprintf("%.1fx", p.large.median()/p.small.median()), fmt.Sprintf("%.1fx", p.large.bytes/p.small.bytes)})
		}
		printTable(out, []string{"ten times the input", "time", "memory"}, rows)
	}, nil
}

func copying(frame []byte) func() error {
	return func() error {
		runtime.KeepAlive(bytes.Clone(frame))
		return nil
	}
}
