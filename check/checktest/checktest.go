// Package checktest fails a Go test for what package check finds in the test's
// MCP traffic.
//
// Errors and warnings both fail the test, since a test can say exactly which
// rules it expects to break. The exceptions are the warnings of what tests often
// do on purpose: [check.RuleHandshake], [check.RuleUnanswered],
// [check.RuleInputSchema] and [check.RuleStructuredText]. Those fail a test only
// after [Recorder.Require].
package checktest

import (
	"io"
	"slices"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/tables"
)

// optionalRules fail only the tests that ask for them. A new rule that only warns
// belongs here, so that it fails no test that passed before.
var optionalRules = []check.Rule{check.RuleHandshake, check.RuleUnanswered, check.RuleInputSchema, check.RuleStructuredText}

// Read checks a transcript, as [check.Read] does, and fails t for each finding
// whose rule is not allowed.
func Read(t testing.TB, transcript io.Reader, opts check.Options, allowed ...check.Rule) {
	t.Helper()
	if _, err := check.Read(transcript, named(opts), newReporter(t, allowed).report); err != nil {
		t.Errorf("checktest: %v", err)
	}
}

// A Recorder checks one conversation as it happens. It is safe for concurrent use.
type Recorder struct {
	t            testing.TB
	mu           sync.Mutex
	conversation *check.Conversation
	reporter     *reporter
}

// A reporter fails a test for each finding whose rule is not allowed.
type reporter struct {
	t       testing.TB
	allowed []check.Rule
}

func newReporter(t testing.TB, allowed []check.Rule) *reporter {
	return &reporter{t: t, allowed: slices.Concat(allowed, optionalRules)}
}

// New returns a Recorder that fails t for each finding whose rule is not
// allowed. The conversation ends with the test.
func New(t testing.TB, opts check.Options, allowed ...check.Rule) *Recorder {
	t.Helper()
	r := &Recorder{t: t, reporter: newReporter(t, allowed)}
	conversation, err := check.New(named(opts), r.reporter.report)
	if err != nil {
		t.Fatalf("checktest: %v", err)
	}
	r.conversation = conversation
	t.Cleanup(func() { r.do(conversation.End) })
	return r
}

// Require makes the findings of some rules fail the test from now on.
func (r *Recorder) Require(rules ...check.Rule) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reporter.allowed = slices.DeleteFunc(r.reporter.allowed, func(rule check.Rule) bool { return slices.Contains(rules, rule) })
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

func (r *reporter) report(f check.Finding) {
	if !slices.Contains(r.allowed, f.Rule) {
		r.t.Errorf("%s", f)
	}
}
