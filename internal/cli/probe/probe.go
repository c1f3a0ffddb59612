// Package probe asks a live server what it really answers at each revision.
//
// It opens one connection for each revision and sends discovery, list and ping
// requests only, those that the revision lacks included. It writes its own
// frames, since a dispatch.Client would refuse to send those. Each answer is
// set beside what the table and the server's capabilities promise, and package
// check reads all that the server said.
package probe

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
)

// Options adjust a probe.
type Options struct {
	// Revisions are those to try. The default is all.
	Revisions []eras.Revision
	// Timeout is how long each request may take. It must be positive.
	Timeout time.Duration
	// Progress, if set, is told of each revision as its turn comes.
	Progress func(eras.Revision)
	// Transport, if set, makes the HTTP requests. What it adds to them is not recorded.
	Transport http.RoundTripper
}

// A prober is one run over all revisions.
type prober struct {
	Options
	target *Target
	report *Report
	lastID int64
}

// Run probes the target. A server's faults are findings: the error is for a
// ctx that is done, or a server that could not be started, unless that is one of
// a configuration. No process that it started is left when it returns.
func Run(ctx context.Context, target *Target, opts Options) (*Report, error) {
	report := &Report{Version: reportVersion, Name: target.Name, Target: target.secrets.hide(target.label), Revisions: []Revision{}}
	p := &prober{Options: opts, target: target, report: report}
	revisions := eras.All()
	if len(opts.Revisions) > 0 {
		revisions = slices.DeleteFunc(revisions, func(rev eras.Revision) bool { return !slices.Contains(opts.Revisions, rev) })
	}
	for _, rev := range slices.Backward(revisions) {
		result := Revision{Revision: rev, Outcome: NotTried, Methods: []Method{}, lists: map[string][][]byte{}}
		if !p.seemsDead() {
			err := p.try(ctx, &result)
			if failure, ok := errors.AsType[startError](err); ok && target.Name != "" {
				return p.notStarted(failure), nil
			} else if err != nil {
				return nil, err
			}
		}
		p.report.Revisions = append(p.report.Revisions, result)
	}
	slices.Reverse(p.report.Revisions)
	p.report.conclude()
	return p.report, nil
}

type startError struct{ error }

func (e startError) Unwrap() error { return e.error }

// notStarted ends the report on a server of a configuration, whose others may yet start.
func (p *prober) notStarted(err error) *Report {
	f := Finding{Severity: check.SeverityError, Rule: RuleStart, Message: p.target.secrets.hide("the server was not probed: " + err.Error())}
	p.report.Findings = append(p.report.Findings, f)
	p.report.Occurrences = p.report.Findings
	return p.report
}

// seemsDead spares a dead server further timeouts. It gets two tries, for one
// era's opening may be ignored by a server of the other.
func (p *prober) seemsDead() bool {
	tried := p.report.Revisions
	return len(tried) >= 2 && !slices.ContainsFunc(tried, func(r Revision) bool { return r.Outcome != Failed && r.Outcome != NotTried })
}

func (p *prober) try(ctx context.Context, result *Revision) error {
	conn, err := connect(p.target, result.Revision, p.Transport)
	if err != nil {
		return startError{err}
	}
	v := &visit{prober: p, result: result, conn: conn}
	var records []record
	func() {
		defer func() { records = conn.close() }()
		if p.Progress != nil {
			p.Progress(result.Revision)
		}
		v.run(ctx)
	}()
	// Compiling a server's schemas can take seconds. The report is dropped with a review that is left behind.
	reviewed := make(chan error, 1)
	if ctx.Err() == nil {
		go func() { reviewed <- v.review(records) }()
	}
	select {
	case err := <-reviewed:
		return err
	case <-ctx.Done():
		return errors.New("interrupted")
	}
}
