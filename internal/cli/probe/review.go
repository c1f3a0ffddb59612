package probe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func (v *visit) reportf(severity check.Severity, rule check.Rule, method, format string, args ...any) {
	v.add(Finding{Method: method, Severity: severity, Rule: rule, Message: fmt.Sprintf(format, args...)})
}

func (v *visit) add(f Finding) {
	f.Revision, f.Pointer, f.Message = v.result.Revision, v.target.secrets.hide(f.Pointer), v.target.secrets.hide(f.Message)
	f.advice = v.target.secrets.hide(f.advice)
	v.report.Findings = append(v.report.Findings, f)
}

// excerpt quotes the start of a server's text.
func (v *visit) excerpt(text []byte) string {
	hidden := v.target.secrets.hide(string(bytes.TrimSpace(text)))
	return strconv.Quote(peertext.Shorten(hidden, 200))
}

// noteStatus notes an HTTP status that is no success, and reports whether it is
// one with which servers refuse a method or a revision in plain text.
func noteStatus(m *Method, err error) (refused bool) {
	status, ok := errors.AsType[*streamable.StatusError](err)
	if !ok {
		return false
	}
	m.HTTPStatus = status.StatusCode
	return status.StatusCode == http.StatusBadRequest || status.StatusCode == http.StatusNotFound && m.Promise != Opening
}

// checkPromise compares an answer with what the table and the capabilities promise.
func (v *visit) checkPromise(m Method) {
	row := v.row(m.Method)
	switch {
	case m.Answer == None, m.asPromised():
	case m.Promise == Promised && row.Capability.Owner == tables.Server:
		v.reportf(check.SeverityError, RulePromise, m.Method, "refused with %s, though the server declares %s: answer it, if only with an empty list", v.refusal(m), row.Capability.Path)
	case m.Promise == Promised:
		v.reportf(check.SeverityError, RulePromise, m.Method, "refused with %s, though every server must answer it", v.refusal(m))
	case m.Promise == Undeclared:
		v.reportf(check.SeverityWarning, RulePromise, m.Method, "answered, but no client will ask: declare the capability %s, or refuse with -32601", row.Capability.Path)
	default:
		v.reportf(check.SeverityWarning, RulePromise, m.Method, "answered, though this revision does not have the method: refuse with -32601, unless that is meant")
	}
}

func (v *visit) refusal(m Method) string {
	if m.Message == "" {
		return m.answerText()
	}
	return m.answerText() + " " + v.excerpt([]byte(m.Message))
}

// review adds a closed connection's frames to the transcript, and check's findings on its records to the report.
func (v *visit) review(records []record) error {
	v.explainLateOutput()
	v.reviewJunk()
	lines := make([]int, len(records)) // in the transcript, or zero
	log, err := check.NewLog(check.Options{Revision: v.result.Revision}, func(f check.Finding) {
		r := records[f.Line-1]
		// The probe's own requests break the rules on purpose, and checkPromise has spoken of the answers to those.
		if r.Sender == tables.Client || r.unchecked || v.coveredByPromise(r.method, f.Rule) || f.Rule == check.RuleHandshake && v.modern() {
			return
		}
		if f.Rule == check.RuleAnswer && v.hasAdvised(falseID) {
			return
		}
		if r.Status/100 == 2 { // check has named the cause of what the probe saw as a failed request
			v.report.Findings = slices.DeleteFunc(v.report.Findings, func(own Finding) bool {
				return own.failedRequest && own.Revision == v.result.Revision && own.Method == r.method
			})
		}
		v.add(Finding{Method: r.method, Line: lines[f.Line-1], Severity: f.Severity, Rule: f.Rule, Pointer: f.Pointer, Message: f.Message})
	})
	if err != nil {
		return err
	}
	for i, r := range records {
		if r.Data != nil {
			var frame bytes.Buffer
			if err := json.Compact(&frame, r.Data); err != nil {
				return err
			}
			v.report.transcript = append(v.report.transcript, v.target.secrets.hideInJSON(frame.Bytes()))
			lines[i] = len(v.report.transcript)
		}
		if err := log.Add(r.Record); err != nil {
			return err
		}
	}
	return log.End()
}

func (v *visit) coveredByPromise(method string, rule check.Rule) bool {
	return rule == check.RuleAnswer && slices.ContainsFunc(v.result.Methods, func(m Method) bool {
		return m.Method == method && m.Answer == Result && (m.Promise == Removed || m.Promise == NotYet)
	})
}

// hasAdvised reports whether a silence has already been put down to a cause.
func (v *visit) hasAdvised(advice string) bool {
	return slices.ContainsFunc(v.report.Findings, func(f Finding) bool { return f.advice == advice })
}

func (v *visit) reviewJunk() {
	switch c := v.conn; {
	case c.junk == 0:
	case c.usesLengthFraming():
		if !v.hasAdvised(lengthFraming) {
			v.reportf(check.SeverityError, RuleJunk, "", "the server's output is not JSON-RPC: %s", lengthFraming)
		}
	case c.child == nil:
		v.reportf(check.SeverityError, RuleJunk, "", "the server sent a body or event that is not JSON-RPC (%d in all): %s", c.junk, v.excerpt(c.firstJunk))
	default:
		v.reportf(check.SeverityError, RuleJunk, "", "the server printed a line that is not JSON-RPC on standard output (%d in all): %s; log to standard error, and write each frame on one line", c.junk, v.excerpt(c.firstJunk))
	}
}
