package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// reportNoAnswer says why a request got no answer.
func (v *visit) reportNoAnswer(method string, err error) {
	f := Finding{Method: method, Severity: check.SeverityError, Rule: RuleHTTP}
	status, isStatus := errors.AsType[*streamable.StatusError](err)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	switch child := v.conn.child; {
	case errors.Is(err, errFlood):
		f.Rule, f.Message = RuleFlood, fmt.Sprintf("%v, and was cut off", err)
	case errors.Is(err, context.DeadlineExceeded):
		f.Rule, f.Message, f.advice = RuleHang, fmt.Sprintf("the server gave no answer within %v", v.Timeout), v.causeOfSilence()
		if f.advice == "" {
			f.advice = unknownSilence + v.stderrTail()
		}
	case child != nil:
		f.Rule, f.Message = RuleExit, child.exitText()+" before it answered"+v.stderrTail()
	case isStatus:
		f.Message, f.advice = "the server answered "+v.statusText(status), v.statusAdvice(status.StatusCode)
	default:
		f.failedRequest = true
		f.Message, f.advice = "the request failed: "+strings.TrimPrefix(err.Error(), "streamable: "), v.causeOfSilence()
	}
	v.add(f)
}

const (
	unknownSilence = "it hangs, or needs a longer -timeout"
	falseID        = "its response has another id: repeat the request's, unchanged in type and value"
	lengthFraming  = "it puts a Content-Length header before each frame, as LSP does: write each frame alone, as one line"
)

var (
	eventName    = regexp.MustCompile(`(?m)^event: ?(\S+)`)
	endOfEvent   = regexp.MustCompile(`(\n\n|\r\r|\n\r\n|(^|[\r\n]):.*\s*)$`) // or of a comment
	partOfAnswer = regexp.MustCompile(`"(jsonrpc|result|error)"\s*:|}\s*}\s*$`)
)

// causeOfSilence returns what the server's output shows of why the last request has no answer, or "".
func (v *visit) causeOfSilence() string {
	c := v.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sawFalseID {
		return falseID
	}
	if c.child == nil {
		events := c.events.bytes()
		name := eventName.FindSubmatch(events)
		switch {
		case len(events) > 0 && !endOfEvent.Match(events):
			return "its last event lacks the blank line that ends it, so a client waits for more"
		case name != nil && string(name[1]) != "message":
			return fmt.Sprintf("it sent an event of the type %s, which clients ignore: name it message", v.excerpt(name[1]))
		}
		return ""
	}
	switch {
	case c.usesLengthFraming():
		return lengthFraming
	case bytes.ContainsAny(c.child.unfinished.bytes(), "{}"):
		return "it wrote JSON with no newline after it, so a client waits for more: end each frame with one"
	case bytes.Contains(c.child.stderr.bytes(), []byte(`"jsonrpc"`)) && bytes.Contains(c.child.stderr.bytes(), []byte(`"result"`)):
		return "it wrote a response to standard error: write frames to standard output"
	}
	return ""
}

func (c *connection) usesLengthFraming() bool {
	return bytes.HasPrefix(bytes.ToLower(c.firstJunk), []byte("content-length:"))
}

// explainLateOutput names the cause of the silences that ended when the connection was closed.
func (v *visit) explainLateOutput() {
	if v.conn.child == nil || !partOfAnswer.Match(v.conn.child.recent.bytes()) {
		return
	}
	for i, f := range v.report.Findings {
		if f.Revision == v.result.Revision && strings.HasPrefix(f.advice, unknownSilence) {
			v.report.Findings[i].advice = "its output came only when its input was closed: flush standard output after each frame, and do not wait for the input's end"
		}
	}
}

// checkSurvival checks that a legacy server which has refused the modern opening
// is still there for the handshake to which clients fall back.
func (v *visit) checkSurvival(ctx context.Context, opening string) {
	v.conn.setUnchecked()
	_, err := v.request(ctx, min(v.Timeout, lag), tables.MethodPing, "", nil) // which it need not answer before the handshake
	if err != nil && ctx.Err() == nil && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, errFlood) {
		v.reportf(check.SeverityError, RuleExit, opening, "%s after it refused%s", v.conn.child.exitText(), v.stderrTail())
	}
}

// stderrTail continues a sentence with the end of a child's standard error, if there is any.
func (v *visit) stderrTail() string {
	if v.conn.child == nil {
		return ""
	}
	raw := v.conn.child.stderr.bytes()
	if _, rest, _ := bytes.Cut(raw, []byte(" ")); len(raw) == tailSize && len(v.target.secrets) > 0 {
		raw = rest // the first word may be the end of a secret
	}
	if text := bytes.TrimSpace(raw); len(text) > 0 {
		return fmt.Sprintf("; its standard error ends with %q", v.target.secrets.hide(string(bytes.ToValidUTF8(text, nil))))
	}
	return ""
}

func (v *visit) statusText(e *streamable.StatusError) string {
	text := fmt.Sprintf("%d %s", e.StatusCode, http.StatusText(e.StatusCode))
	if to, err := url.Parse(e.Header.Get("Location")); err == nil && *to != (url.URL{}) {
		text += " to " + v.excerpt([]byte((&url.URL{Scheme: to.Scheme, Host: to.Host, Path: to.Path}).String()))
	} else if len(bytes.TrimSpace(e.Body)) > 0 {
		text += " " + v.excerpt(e.Body)
	}
	return text
}

func (v *visit) statusAdvice(status int) string {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return "give valid credentials with -header, or sign in with -oauth"
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		if v.conn.usesSSE() {
			return "the URL has only the deprecated HTTP+SSE transport, and its endpoint event names a path that takes no POST"
		}
		return "check the URL's path"
	}
	return ""
}
