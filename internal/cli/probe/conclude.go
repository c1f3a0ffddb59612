package probe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"
)

// conclude judges what only all revisions together show.
func (r *Report) conclude() {
	legacy, modern := r.speaks(eras.Legacy), r.speaks(eras.Modern)
	switch {
	case legacy:
		r.findRefusedVersions()
	case modern: // it has no version to offer in a handshake
		r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Rule == check.RuleHandshake })
	default:
		r.Findings = append(r.Findings, Finding{Severity: check.SeverityError, Rule: RuleNoRevision, Message: "the server agreed to none of the revisions tried"})
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		// Clients of both eras fall back when the modern opening fails in any way.
		isFailure := f.Rule == RuleHang || f.Rule == RuleExit || f.Rule == RuleHTTP
		if legacy && f.Method == tables.MethodDiscover && (isFailure && (!modern || f.Revision.Era() == eras.Legacy) || !modern && f.Revision.Era() == eras.Modern) {
			f.Severity = check.SeverityWarning
			if f.Rule == RuleExit || f.advice != "" {
				f.advice = "modern clients send " + tables.MethodDiscover + " first, so refuse it with a JSON-RPC error and go on"
			}
		}
		if f.advice != "" {
			f.Message += ": " + f.advice
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.order() - b.order() })
	r.Occurrences = append([]Finding{}, r.Findings...)
	r.Findings = mergeCauses(r.Occurrences)
}

func (r *Report) speaks(era eras.Era) bool {
	return slices.ContainsFunc(r.Revisions, func(rev Revision) bool { return rev.Outcome == Spoken && rev.Revision.Era() == era })
}

// findRefusedVersions reports the refusals of initialize by a server that accepts
// it at another revision, which shows the cause whatever their errors say.
func (r *Report) findRefusedVersions() {
	for _, rev := range r.Revisions {
		reported := slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Revision == rev.Revision && f.Rule == check.RuleHandshake })
		if rev.Revision.Era() == eras.Legacy && rev.method(tables.MethodInitialize).Answer == Refusal && !reported {
			r.Findings = append(r.Findings, Finding{
				Revision: rev.Revision, Method: tables.MethodInitialize, Severity: check.SeverityWarning, Rule: check.RuleHandshake,
				Message: "the server refuses this version, though it speaks another: answer with a result that offers that one, and the client decides",
			})
		}
	}
}

// A cause is what findings have in common if one change mends them all.
type cause struct {
	rule                     check.Rule
	method, pointer, message string
}

// junkCount matches how much junk there was, which differs with what a revision asks.
var junkCount = regexp.MustCompile(`\(\d+ in all\)`)

func causeOf(f Finding) cause {
	c := cause{rule: f.Rule, pointer: f.Pointer, message: f.Message}
	if f.Revision != "" {
		c.message = strings.ReplaceAll(c.message, string(f.Revision), "")
	}
	if f.Rule == RuleJunk {
		c.message = junkCount.ReplaceAllString(c.message, "")
	}
	if f.Rule == RulePromise || f.Rule == RulePaging {
		c.method = f.Method
	}
	return c
}

// mergeCauses keeps the first finding of each cause, and notes in it where the others were.
// It marks those as repeats.
func mergeCauses(all []Finding) []Finding {
	merged, at := []Finding{}, map[cause]int{}
	for n, f := range all {
		i, seen := at[causeOf(f)]
		if !seen {
			at[causeOf(f)], merged = len(merged), append(merged, f)
			continue
		}
		all[n].Repeat = true
		first := &merged[i]
		if f.Severity == check.SeverityError {
			first.Severity = f.Severity
		}
		if f.Revision != first.Revision && !slices.Contains(first.AlsoAt, f.Revision) {
			first.AlsoAt = append(first.AlsoAt, f.Revision)
		}
		if f.Method != first.Method && f.Method != "" && !slices.Contains(first.AlsoFor, f.Method) {
			first.AlsoFor = append(first.AlsoFor, f.Method)
		}
	}
	return merged
}

// Placed returns a finding as check would give it. Its place is the line of
// the transcript if that is saved at a path, and else the revision and method.
func (r *Report) Placed(f Finding, transcriptPath string) check.Finding {
	subject := strings.Join(strings.Fields(r.Name+" "+string(f.Revision)+" "+f.Method), " ")
	placed := check.Finding{File: cmp.Or(subject, r.Target), Severity: f.Severity, Rule: f.Rule, Pointer: f.Pointer, Message: f.Message}
	if transcriptPath != "" && f.Line > 0 {
		placed.File, placed.Line = transcriptPath, f.Line
	}
	var also []string
	if len(f.AlsoAt) > 0 {
		var revisions []string
		for _, rev := range f.AlsoAt {
			revisions = append(revisions, string(rev))
		}
		also = append(also, "at "+strings.Join(revisions, ", "))
	}
	if len(f.AlsoFor) > 0 {
		also = append(also, "for "+strings.Join(f.AlsoFor, ", "))
	}
	if also != nil {
		placed.Message += " (also " + strings.Join(also, "; ") + ")"
	}
	return placed
}
