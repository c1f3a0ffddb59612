package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// A recorder is a test that notes how it ended, without ending the real one.
type recorder struct {
	testing.TB
	ending string
}

func (r *recorder) Name() string          { return "(a rehearsal)" }
func (r *recorder) Skip(...any)           { r.ending = "skipped"; runtime.Goexit() }
func (r *recorder) Fatalf(string, ...any) { r.ending = "failed"; runtime.Goexit() }

func TestSpecDir(t *testing.T) {
	sound := t.TempDir()
	if err := os.Mkdir(filepath.Join(sound, "schema"), 0o777); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{"": "skipped", t.TempDir(): "failed", sound: sound} {
		t.Setenv("MCP_SPEC_DIR", dir)
		r, done := &recorder{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			r.ending = SpecDir(r)
		}()
		if <-done; r.ending != want {
			t.Errorf("MCP_SPEC_DIR=%s: %s, want %s", dir, r.ending, want)
		}
	}
}

func TestFull(t *testing.T) {
	for value, want := range map[string]struct {
		size   int
		ending string
	}{"": {1, "skipped"}, "1": {10, ""}} {
		t.Setenv("MCPWIRE_FULL", value)
		r, done := &recorder{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			SkipUnlessFull(r)
		}()
		if <-done; r.ending != want.ending || Size(1, 10) != want.size {
			t.Errorf("MCPWIRE_FULL=%s: %q and size %d, want %v", value, r.ending, Size(1, 10), want)
		}
	}
}
