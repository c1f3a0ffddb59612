package check_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

// BenchmarkRecorded checks other implementations' traffic, repeated to 100 MB:
// the recordings without an invalid frame, and then all of them.
func BenchmarkRecorded(b *testing.B) {
	names, _ := filepath.Glob(filepath.Join(testenv.DataDir(b), "traffic", "*.jsonl"))
	var valid, all []byte
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		var rules []check.Rule
		if _, err := check.Read(bytes.NewReader(text), check.Options{}, func(f check.Finding) { rules = append(rules, f.Rule) }); err != nil {
			b.Fatal(err)
		}
		if all = append(all, text...); !slices.Contains(rules, check.RuleInvalid) {
			valid = append(valid, text...)
		}
	}
	b.Run("valid", func(b *testing.B) { benchmarkRepeated(b, string(valid), 1e8, func(check.Finding) {}) })
	b.Run("all", func(b *testing.B) { benchmarkRepeated(b, string(all), 1e8, func(check.Finding) {}) })
}
