package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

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

// reportNoAnswer says why a request got no answer.
func (v *visit) reportNoAnswer(method string, err error) {
	status, isStatus := errors.AsType[*streamable.StatusError](err)
	child, isChild := v.conn.carrier.(*child)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	switch {
	case errors.Is(err, errFlood):
		v.reportf(check.SeverityError, RuleFlood, method, "%v, and was cut off", err)
	case errors.Is(err, context.DeadlineExceeded):
		v.reportf(check.SeverityError, RuleHang, method, "the server gave no answer within %v: it hangs, or needs a longer -timeout%s", v.Timeout, child.stderrTail())
	case isChild:
		v.reportf(check.SeverityError, RuleExit, method, "%s before it answered%s", exitOf(err), child.stderrTail())
	case isStatus:
		v.reportf(check.SeverityError, RuleHTTP, method, "the server answered %s", v.statusText(status))
	default:
		v.reportf(check.SeverityError, RuleHTTP, method, "the request failed: %s", strings.TrimPrefix(err.Error(), "streamable: "))
	}
}

func (v *visit) statusText(e *streamable.StatusError) string {
	text := fmt.Sprintf("%d %s", e.StatusCode, http.StatusText(e.StatusCode))
	if to, err := url.Parse(e.Header.Get("Location")); err == nil && *to != (url.URL{}) {
		text += " to " + v.excerpt([]byte((&url.URL{Scheme: to.Scheme, Host: to.Host, Path: to.Path}).String()))
	} else if len(bytes.TrimSpace(e.Body)) > 0 {
		text += " " + v.excerpt(e.Body)
	}
	switch e.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		text += ": give valid credentials with -header"
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		text += ": check the URL's path, which must not be that of an HTTP+SSE stream"
	}
	return text
}

// review adds a closed connection's frames to the transcript, and check's findings on them to the report.
func (v *visit) review() error {
	v.reviewJunk()
	records, first := v.conn.records, len(v.report.transcript)+1
	conversation, err := check.New(check.Options{Revision: v.result.Revision}, func(f check.Finding) {
		// The probe's own requests break the rules on purpose, and checkPromise has spoken of the answers to those.
		if r := records[f.Line-first]; r.sender == tables.Server && !v.coveredByPromise(r.method, f.Rule) {
			v.add(Finding{Method: r.method, Line: f.Line, Severity: f.Severity, Rule: f.Rule, Pointer: f.Pointer, Message: f.Message})
		}
	})
	if err != nil {
		return err
	}
	for i, r := range records {
		var frame bytes.Buffer
		if err := json.Compact(&frame, r.frame); err != nil {
			return err
		}
		v.report.transcript = append(v.report.transcript, v.target.secrets.hideInJSON(frame.Bytes()))
		if err := conversation.Add(check.Frame{Data: frame.Bytes(), Line: first + i, Sender: r.sender}); err != nil {
			return err
		}
	}
	return conversation.End()
}

func (v *visit) coveredByPromise(method string, rule check.Rule) bool {
	return rule == check.RuleAnswer && slices.ContainsFunc(v.result.Methods, func(m Method) bool {
		return m.Method == method && m.Answer == Result && (m.Promise == Removed || m.Promise == NotYet)
	})
}

func (v *visit) reviewJunk() {
	switch c := v.conn; {
	case c.junk == 0:
	case c.carrier.HTTP():
		v.reportf(check.SeverityError, RuleJunk, "", "the server sent a body or event that is not JSON-RPC (%d in all): %s", c.junk, v.excerpt(c.firstJunk))
	default:
		v.reportf(check.SeverityError, RuleJunk, "", "the server printed a line that is not JSON-RPC on standard output (%d in all): %s; log to standard error, and write each frame on one line", c.junk, v.excerpt(c.firstJunk))
	}
}
