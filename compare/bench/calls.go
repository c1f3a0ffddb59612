package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A toolServer is a program in ./servers, and a column of the table.
type toolServer struct {
	name, program string
	validates     bool
}

// The first two are ours, and the next two the SDKs'.
var toolServers = []toolServer{
	{"own types", "own", true},
	{"generated", "generated", true},
	{"go-sdk", "gosdk", true},
	{"mcp-go", "mcpgo", true},
	{"a ready reply", "ready", false},
}

// A load is a row of the table.
type load struct {
	transport string
	records   int
}

var loads = []load{{"stdio", 2}, {"stdio", 100}, {"HTTP", 2}, {"HTTP", 100}}

// buildServers puts the programs that the patterns name in dir. Each is one of its own, so that none has another's heap.
func buildServers(dir string, patterns ...string) error {
	build := exec.Command("go", "build", "-o", dir)
	for _, pattern := range patterns {
		build.Args = append(build.Args, "github.com/mcpwire/mcpwire/compare/bench/servers/"+pattern)
	}
	build.Stderr = os.Stderr
	return build.Run()
}

// A servedLoad is a process of its own for one server and load.
type servedLoad struct {
	*process
	*caller
}

// start returns a checked server, which the caller must stop.
func (s toolServer) start(l load, programs, profiles string) (served servedLoad, err error) {
	var args []string
	if profiles != "" {
		args = []string{"-cpuprofile", filepath.Join(profiles, fmt.Sprintf("%s-%s-%d.pprof", s.program, l.transport, l.records))}
	}
	served.process, err = startProcess(l.transport == "HTTP", filepath.Join(programs, s.program), args...)
	if err != nil {
		return served, err
	}
	served.caller, err = newCaller(served.process.exchange, l.records)
	if err == nil && s.validates {
		err = checkValidates(served.process.exchange)
	}
	if err != nil {
		return served, errors.Join(err, served.stop())
	}
	return served, nil
}

// wholeCalls prints the CPU time that each server's process takes for a call.
func wholeCalls(out io.Writer, rounds int, sample time.Duration, profiles string) error {
	programs, err := os.MkdirTemp("", "servers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(programs)
	if err := buildServers(programs, "..."); err != nil {
		return err
	}
	header := []string{"a whole call, µs of CPU", "reply, bytes"}
	for _, s := range toolServers {
		header = append(header, s.name)
	}
	var rows [][]string
	for _, l := range loads {
		row, err := l.measure(&bench{sample: sample}, rounds, programs, profiles)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	printTable(out, append(header, "speed-ups", "our allocations"), rows)
	return nil
}

func (l load) measure(b *bench, rounds int, programs, profiles string) (row []string, err error) {
	row = []string{fmt.Sprintf("%s, %d records", l.transport, l.records)}
	for i, s := range toolServers {
		name := s.name + ", " + row[0]
		served, err := s.start(l, programs, profiles)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		defer served.stop() // one that has ended early has failed its trial
		b.trials = append(b.trials, &trial{name: name, repeat: served.call, usage: served.usage, repeats: inFlight})
		if i == 0 {
			row = append(row, fmt.Sprint(served.replySize()))
		}
	}
	if err := b.run(rounds); err != nil {
		return nil, err
	}
	for _, t := range b.trials {
		row = append(row, t.micros())
	}
	own, generated, sdk := b.trials[0], b.trials[1], min(b.trials[2].median(), b.trials[3].median())
	return append(row, fmt.Sprintf("%.1fx, %.1fx", sdk/own.median(), sdk/generated.median()), fmt.Sprintf("%.0f, %.0f", own.allocs, generated.allocs)), nil
}
