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
}

// A prober is one run over all revisions.
type prober struct {
	Options
	target *Target
	report *Report
	lastID int64
}

// Run probes the target. A server's faults are findings: the error is for a
// ctx that is done, or a server that could not be started. No process that it
// started is left when it returns.
func Run(ctx context.Context, target *Target, opts Options) (*Report, error) {
	p := &prober{Options: opts, target: target, report: &Report{Version: reportVersion, Target: target.name, Findings: []Finding{}}}
	revisions := eras.All()
	if len(opts.Revisions) > 0 {
		revisions = slices.DeleteFunc(revisions, func(rev eras.Revision) bool { return !slices.Contains(opts.Revisions, rev) })
	}
	for _, rev := range slices.Backward(revisions) {
		result := Revision{Revision: rev, Outcome: NotTried, Methods: []Method{}, lists: map[string][][]byte{}}
		if !p.seemsDead() {
			if err := p.try(ctx, &result); err != nil {
				return nil, err
			}
		}
		p.report.Revisions = append(p.report.Revisions, result)
	}
	slices.Reverse(p.report.Revisions)
	p.conclude()
	return p.report, nil
}

// seemsDead spares a dead server further timeouts. It gets two tries, for one
// era's opening may be ignored by a server of the other.
func (p *prober) seemsDead() bool {
	tried := p.report.Revisions
	return len(tried) >= 2 && !slices.ContainsFunc(tried, func(r Revision) bool { return r.Outcome != Failed && r.Outcome != NotTried })
}

func (p *prober) try(ctx context.Context, result *Revision) error {
	if p.Progress != nil {
		p.Progress(result.Revision)
	}
	carrier, err := p.target.open()
	if err != nil {
		return err
	}
	v := &visit{prober: p, result: result, conn: newConnection(carrier, result.Revision)}
	func() {
		defer v.conn.close()
		v.run(ctx)
	}()
	// Compiling a server's schemas can take seconds. The report is dropped with a review that is left behind.
	reviewed := make(chan error, 1)
	if ctx.Err() == nil {
		go func() { reviewed <- v.review() }()
	}
	select {
	case err := <-reviewed:
		return err
	case <-ctx.Done():
		return errors.New("interrupted")
	}
}

// conclude judges what only all revisions together show.
func (p *prober) conclude() {
	r := p.report
	speaks := slices.ContainsFunc(r.Revisions, func(r Revision) bool { return r.Outcome == Spoken })
	if !speaks {
		r.Findings = append(r.Findings, Finding{Severity: check.SeverityError, Rule: RuleNoRevision, Message: "the server agreed to none of the revisions tried"})
	}
	// Clients of both eras fall back when the modern opening fails in any way.
	for i, f := range r.Findings {
		modernFailed := slices.ContainsFunc(r.Revisions, func(r Revision) bool {
			return r.Revision == f.Revision && r.Outcome == Failed && r.Revision.Era() == eras.Modern
		})
		if speaks && modernFailed && slices.Contains([]check.Rule{RuleHang, RuleExit, RuleHTTP}, f.Rule) {
			r.Findings[i].Severity = check.SeverityWarning
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.order() - b.order() })
}
