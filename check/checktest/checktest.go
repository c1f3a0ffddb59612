// Package checktest fails a Go test for what package check finds in the test's
// MCP traffic.
//
// Errors and warnings both fail the test, since a test can say exactly which
// rules it expects to break.
package checktest

import (
	"io"
	"slices"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/tables"
)

// Read checks a transcript, as [check.Read] does, and fails t for each finding
// whose rule is not allowed.
func Read(t testing.TB, transcript io.Reader, opts check.Options, allowed ...check.Rule) {
	t.Helper()
	if _, err := check.Read(transcript, named(opts), failing(t, allowed)); err != nil {
		t.Errorf("checktest: %v", err)
	}
}

// A Recorder checks one conversation as it happens. It is safe for concurrent use.
type Recorder struct {
	t            testing.TB
	mu           sync.Mutex
	conversation *check.Conversation
}

// New returns a Recorder that fails t for each finding whose rule is not
// allowed. The conversation ends with the test.
func New(t testing.TB, opts check.Options, allowed ...check.Rule) *Recorder {
	t.Helper()
	conversation, err := check.New(named(opts), failing(t, allowed))
	if err != nil {
		t.Fatalf("checktest: %v", err)
	}
	r := &Recorder{t: t, conversation: conversation}
	t.Cleanup(func() { r.do(conversation.End) })
	return r
}

// Client checks a frame that the client sent.
func (r *Recorder) Client(frame []byte) { r.add(tables.Client, frame) }

// Server checks a frame that the server sent.
func (r *Recorder) Server(frame []byte) { r.add(tables.Server, frame) }

func (r *Recorder) add(sender tables.Sender, frame []byte) {
	r.do(func() error { return r.conversation.Add(check.Frame{Data: frame, Sender: sender}) })
}

func (r *Recorder) do(step func() error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := step(); err != nil {
		r.t.Errorf("checktest: %v", err)
	}
}

func named(opts check.Options) check.Options {
	if opts.File == "" {
		opts.File = "transcript"
	}
	return opts
}

func failing(t testing.TB, allowed []check.Rule) func(check.Finding) {
	return func(f check.Finding) {
		if !slices.Contains(allowed, f.Rule) {
			t.Errorf("%s", f)
		}
	}
}
