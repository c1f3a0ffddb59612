package main

import (
	"fmt"
	"io"
	"os"
	"time"
)

// proxyCalls prints the CPU time that the proxy's own process takes for a call
// over HTTP, beside that of a server which only writes the reply.
func proxyCalls(out io.Writer, rounds int, sample time.Duration, profiles string) error {
	programs, err := os.MkdirTemp("", "servers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(programs)
	if err := buildServers(programs, "proxy", "ready"); err != nil {
		return err
	}
	var rows [][]string
	for _, records := range []int{2, 100} {
		row, err := load{"HTTP", records}.measureProxy(&bench{sample: sample}, rounds, programs, profiles)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	printTable(out, []string{"a call through the proxy, µs of CPU", "reply, bytes", "the proxy", "a ready reply", "ratio", "its allocations"}, rows)
	return nil
}

func (l load) measureProxy(b *bench, rounds int, programs, profiles string) ([]string, error) {
	label, size := fmt.Sprintf("%s, %d records", l.transport, l.records), 0
	for _, s := range []toolServer{{name: "the proxy", program: "proxy"}, {name: "a ready reply", program: "ready"}} {
		served, err := s.start(l, programs, profiles)
		if err != nil {
			return nil, fmt.Errorf("%s, %s: %w", s.name, label, err)
		}
		defer served.stop() // one that has ended early has failed its trial
		b.trials = append(b.trials, &trial{name: s.name + ", " + label, repeat: served.call, usage: served.usage, repeats: inFlight})
		size = served.replySize()
	}
	if err := b.run(rounds); err != nil {
		return nil, err
	}
	proxy, ready := b.trials[0], b.trials[1]
	return []string{label, fmt.Sprint(size), proxy.micros(), ready.micros(), fmt.Sprintf("%.1fx", proxy.median()/ready.median()), fmt.Sprintf("%.0f", proxy.allocs)}, nil
}
