//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestARecordingThatWasCutShortGoesOnInANewLine(t *testing.T) {
	const cut = `{"format":"mcpwire","version":1,"ti`
	path := filepath.Join(t.TempDir(), "tap.jsonl")
	mustDo(t, os.WriteFile(path, []byte(cut), 0o600))
	for range 2 {
		mcpwire("{}\n", "tap", "-record", path, "--", "cat")
	}
	text, err := os.ReadFile(path)
	mustDo(t, err)
	records, ok := strings.CutPrefix(string(text), cut+"\n")
	if !ok || records == "" {
		t.Fatalf("got %q", text)
	}
	for line := range strings.Lines(records) {
		if !json.Valid([]byte(line)) {
			t.Errorf("%q is no record", line)
		}
	}
}
