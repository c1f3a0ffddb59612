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

// The benchmarks are for profiling. make bench gives the figures.
func BenchmarkDecode(b *testing.B) { benchmark(b, decoding) }
func BenchmarkEncode(b *testing.B) { benchmark(b, encoding) }

func BenchmarkServe(b *testing.B) {
	serve := serveOurs(request(tagsFirst))
	b.ReportAllocs()
	for b.Loop() {
		if err := serve(); err != nil {
			b.Fatal(err)
		}
	}
}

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
