package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

// undeclared returns the recordings' only other errors: each uses a capability
// that was not declared.
func undeclared(file string) []string {
	switch file {
	case "go-sdk-errors.2026-07-28.jsonl":
		return []string{"16 capability"}
	case "server-sequential-thinking.2025-06-18.jsonl", "server-sequential-thinking.2025-11-25.jsonl":
		return []string{"8 capability", "10 capability", "12 capability", "14 capability"}
	}
	return nil
}

func TestRecordedTraffic(t *testing.T) {
	dir := filepath.Join(testenv.DataDir(t), "traffic")
	expected, err := os.ReadFile(filepath.Join(dir, "EXPECT.tsv"))
	rows := strings.Split(strings.TrimSpace(string(expected)), "\n")[1:]
	if err != nil || len(rows) == 0 {
		t.Fatalf("%d recordings: %v", len(rows), err)
	}
	for _, row := range rows {
		fields := strings.Split(row, "\t")
		name, wantFrames, wantRefused := fields[0], fields[1], strings.Trim(fields[2], "-")
		t.Run(name, func(t *testing.T) {
			file, err := os.Open(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			var refused, others []string
			frames, err := check.Read(file, check.Options{}, func(f check.Finding) {
				if f.Rule == check.RuleInvalid || f.Rule == check.RuleMethod {
					refused = append(refused, strconv.Itoa(f.Line))
				} else if f.Severity == check.SeverityError {
					others = append(others, fmt.Sprint(f.Line, " ", f.Rule))
				}
			})
			if err != nil || strconv.Itoa(frames) != wantFrames {
				t.Errorf("read %d frames, want %s: %v", frames, wantFrames, err)
			}
			if got := strings.Join(slices.Compact(refused), ","); got != wantRefused {
				t.Errorf("refused lines %s, want %s", got, wantRefused)
			}
			if want := undeclared(name); !slices.Equal(others, want) {
				t.Errorf("other errors are %q, want %q", others, want)
			}
		})
	}
}
