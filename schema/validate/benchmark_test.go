//go:build unix

package validate_test

import (
	"bytes"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/schema/validate"
)

// A call is valid JSON for a schema, which is compiled both ways.
type call struct {
	ours      *validate.Schema
	reference *jsonschema.Schema
	value     []byte
}

func newCalls(t testing.TB, schema []byte, values ...[]byte) (calls []call) {
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:schema", document); err != nil {
		t.Fatal(err)
	}
	ours, reference := compile(t, validate.Limits{}, string(schema)), compiler.MustCompile("urn:schema")
	for _, value := range values {
		calls = append(calls, call{ours, reference, value})
	}
	return calls
}

// BenchmarkSchemaValidate times Validate, and in turn with it jsonschema/v6 with
// its own parser.
func BenchmarkSchemaValidate(b *testing.B) {
	b.Run("100 records", func(b *testing.B) { compare(b, newCalls(b, []byte(recordsSchema), records(100))) })
	for _, list := range realLists(b) {
		b.Run(filepath.Base(list), func(b *testing.B) {
			var calls []call
			for _, tool := range readJSON[toolList](b, list).Tools {
				calls = append(calls, newCalls(b, tool.InputSchema, generatedValues(b, tool.InputSchema, 8)...)...)
			}
			compare(b, calls)
		})
	}
}

func compare(b *testing.B, calls []call) {
	var ours, theirs float64
	for b.Loop() {
		ours += cpuPerCall(b, calls, func(c call) error { return c.ours.Validate(c.value) })
		theirs += cpuPerCall(b, calls, func(c call) error {
			value, err := jsonschema.UnmarshalJSON(bytes.NewReader(c.value))
			if err != nil {
				return err
			}
			return c.reference.Validate(value)
		})
	}
	size := 0
	for _, c := range calls {
		size += len(c.value)
	}
	b.ReportMetric(float64(size)/float64(len(calls)), "bytes")
	b.ReportMetric(ours/float64(b.N), "ns/op")
	b.ReportMetric(theirs/float64(b.N), "reference-ns/op")
	b.ReportMetric(theirs/ours, "speed-up")
}

// cpuPerCall goes by the process's CPU time, which counts the garbage collector
// and not the other work of a busy machine.
func cpuPerCall(b *testing.B, calls []call, check func(call) error) (nanoseconds float64) {
	runtime.GC() // neither pays for the other's garbage
	start, count := cpuTime(b), 0
	for ; cpuTime(b)-start < 100*time.Millisecond; count += 8 * len(calls) {
		for range 8 {
			for _, c := range calls {
				if err := check(c); err != nil {
					b.Fatalf("%s: %v", c.value, err)
				}
			}
		}
	}
	return float64(cpuTime(b)-start) / float64(count)
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
