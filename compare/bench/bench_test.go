package main

import (
	"encoding/json"
	"reflect"
	"testing"
)

// A comparison is fair only if every library really reads and writes the frame.
func TestLibrariesCarryTheWorkloads(t *testing.T) {
	for _, w := range workloads() {
		for _, l := range []library{ours, oursReusing, plainSonic, goSDK, mcpGo} {
			v, err := l.decode(&w)
			if err != nil {
				t.Fatalf("%s, %s: %v", w.name, l.name, err)
			}
			frame, err := l.encode(&w, v)
			var got, want map[string]any
			if err != nil || json.Unmarshal(frame, &got) != nil || json.Unmarshal(w.frame, &want) != nil {
				t.Fatalf("%s, %s: wrote %.100s, %v", w.name, l.name, frame, err)
			}
			// The SDKs drop a few members and add others.
			isSDK := l.name == goSDK.name || l.name == mcpGo.name
			if isSDK && len(frame) < len(w.frame)*8/10 || !isSDK && !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s: wrote %.400s", w.name, l.name, frame)
			}
		}
	}
}

// Starting a server checks its reply, and that it validates.
func TestServersAnswerAlike(t *testing.T) {
	programs := t.TempDir()
	if err := buildServers(programs, "..."); err != nil {
		t.Fatal(err)
	}
	for _, l := range loads {
		for _, s := range toolServers {
			served, err := s.start(l, programs, "")
			if err != nil {
				t.Fatalf("%s, %v: %v", s.name, l, err)
			}
			if err := served.call(2 * inFlight); err != nil {
				t.Errorf("%s, %v: %v", s.name, l, err)
			}
			if !s.validates && checkValidates(served.process.exchange) == nil {
				t.Errorf("%s, %v: passes for a server that validates", s.name, l)
			}
			if err := served.stop(); err != nil {
				t.Errorf("%s, %v: %v", s.name, l, err)
			}
		}
	}
}

// The benchmarks are for profiling. make bench gives the figures.
func BenchmarkDecode(b *testing.B) { benchmark(b, decoding) }
func BenchmarkEncode(b *testing.B) { benchmark(b, encoding) }

func benchmark(b *testing.B, prepare func(library, *workload) (func() error, error)) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			run, err := prepare(ours, &w)
			b.ReportAllocs()
			for err == nil && b.Loop() {
				err = run()
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
