package check

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"
)

// An httpState is what HTTP's heads have shown of a conversation.
type httpState struct {
	servesModern bool   // the server has answered a modern request
	httpSession  string // the id that a legacy server gave
	getNotFound  int    // the line of a 404 for GET, which only an ended session excuses
}

// httpf reports a fault of HTTP. A peer makes it each time, so it is reported once
// for each format and, if that is a string, its first argument.
func (c *Conversation) httpf(line int, severity Severity, format string, args ...any) {
	detail := format
	if len(args) > 0 {
		first, _ := args[0].(string)
		detail += first
	}
	if c.isNew(RuleHTTP, "", detail) {
		c.reportAt(line, severity, RuleHTTP, "", format, args...)
	}
}

// checkPost checks the headers of the POST that carries a message. r is nil for a response.
func (c *Conversation) checkPost(m *message, r *request) {
	x := c.frame.exchange
	if x == nil || c.frame.Sender != tables.Client {
		return
	}
	if x.kind != jsonrpc.KindRequest {
		x.kind, x.call, x.rev = m.Kind, m.Method, m.rev
	}
	if m.Kind == jsonrpc.KindRequest {
		x.ids = append(x.ids, m.ID)
	}
	if x.header == nil {
		return
	}
	c.checkAccept(x)
	switch {
	case m.rev.Era() == eras.Legacy && m.Method != tables.MethodInitialize:
		c.checkSessionHeaders(x, m.rev)
	case m.rev.Era() == eras.Modern && m.Kind == jsonrpc.KindRequest:
		c.checkMirroredHeaders(x, m, r)
	}
}

func (c *Conversation) checkAccept(x *exchange) {
	accept := strings.ToLower(x.header.get("Accept"))
	if x.header != nil && x.method == "POST" && (!strings.Contains(accept, jsonType) || !strings.Contains(accept, streamType)) {
		c.httpf(x.line, SeverityError, "the header Accept is %s: it must list both %s and %s", peertext.Quote(accept), jsonType, streamType)
	}
}

func (c *Conversation) checkSessionHeaders(x *exchange, rev eras.Revision) {
	if c.httpSession != "" && x.header.get(headers.SessionID) == "" {
		c.httpf(x.line, SeverityError, "the header %s is missing: send the id that the answer to initialize gave with every later request", headers.SessionID)
	}
	switch sent := x.header.revision(); {
	case c.agreed == "" || c.manyClients:
	case sent == "" && rev >= eras.V20250618:
		c.httpf(x.line, SeverityError, "the header %s is missing: send %s with every request after initialize", headers.ProtocolVersion, rev)
	case sent != "" && nearest(sent, sent.Era()) != rev:
		c.httpf(x.line, SeverityWarning, "the header %s is %s: send %s, on which the handshake agreed", headers.ProtocolVersion, peertext.Quote(string(sent)), rev)
	}
}

// checkMirroredHeaders checks the headers that repeat a modern request's body.
func (c *Conversation) checkMirroredHeaders(x *exchange, m *message, r *request) {
	faults := []error{headers.Verify(x.header, headers.Method, m.Method)}
	if version := versionAt(m.Params, "_meta", features.KeyProtocolVersion); version != "" {
		faults = append(faults, headers.Verify(x.header, headers.ProtocolVersion, string(version)))
	}
	if name, mirrored := r.row.Name(r.params); mirrored {
		faults = append(faults, headers.Verify(x.header, headers.Name, name))
	}
	if r.tool != nil {
		faults = append(faults, r.tool.bindings().Verify(x.header, rawjson.Find(m.Params, "arguments")))
	}
	for _, err := range faults {
		fault, ok := errors.AsType[*headers.MismatchError](err)
		if !ok {
			continue
		}
		c.httpf(x.line, SeverityError, "the header %s must repeat the body: %s", fault.Header, fault.Reason)
		// A server may take a request without the version's header for an older client's.
		if x.header.revision() != "" {
			x.mismatch = cmp.Or(x.mismatch, fault.Header)
		}
	}
}

// checkStatus checks the head of a response.
func (c *Conversation) checkStatus(x *exchange) {
	h, line := x.responseHeader, x.responseLine
	mediaType, _, _ := strings.Cut(strings.ToLower(h.get("Content-Type")), ";")
	mediaType = strings.TrimSpace(mediaType)
	if session := h.get(headers.SessionID); !isVisibleASCII(session) {
		c.httpf(line, SeverityError, "the header %s has a character that is not visible ASCII", headers.SessionID)
	}
	switch {
	case x.status == 401 && h != nil && h.get("Www-Authenticate") == "":
		// Later revisions let a client find the metadata at a well-known URL.
		severity := SeverityWarning
		if x.rev == eras.V20250618 {
			severity = SeverityError
		}
		c.httpf(line, severity, "the 401 has no WWW-Authenticate header, from which a client learns how to sign in: send one with resource_metadata")
	case x.method == "GET":
		c.checkStream(x, mediaType)
	case x.status >= 300 || x.kind == 0:
	case x.kind != jsonrpc.KindRequest && x.status != 202:
		c.httpf(line, SeverityError, "a notification or response got status %d: accept it with 202 and no body", x.status)
	case x.kind != jsonrpc.KindRequest && cmp.Or(h.get("Content-Length"), "0") != "0":
		c.httpf(line, SeverityError, "the 202 for a notification or response has a body: send none")
	case x.kind != jsonrpc.KindRequest:
	case x.status == 202 || x.status == 204:
		c.httpf(line, SeverityError, "a request got status %d, so the response held no answer: send it as the body, with 200", x.status)
		x.excuseRequests()
	case h != nil && mediaType != jsonType && mediaType != streamType:
		c.httpf(line, SeverityError, "the response's Content-Type is %s: send %s or %s", peertext.Quote(mediaType), jsonType, streamType)
		x.excuseRequests()
	}
}

// checkStream checks the answer to a legacy client's GET.
func (c *Conversation) checkStream(x *exchange, mediaType string) {
	const advice = "answer with an event stream, or with 405 to offer none"
	hasSession := x.header.get(headers.SessionID) != ""
	switch {
	case c.agreed == "" || !strings.Contains(x.header.get("Accept"), streamType):
	case x.status < 300 && x.responseHeader != nil && mediaType != streamType:
		c.httpf(x.responseLine, SeverityError, "GET got status %d with the Content-Type %s: %s", x.status, peertext.Quote(mediaType), advice)
	case c.httpSession != "" && !hasSession || x.header.get(headers.LastEventID) != "":
	case x.status == 404 && hasSession:
		c.getNotFound = x.responseLine
	case slices.Contains([]int{400, 404, 406, 415, 500, 501}, x.status):
		c.httpf(x.responseLine, SeverityError, "GET got status %d: %s", x.status, advice)
	}
}

// checkSessionLife checks that a server answers 404 for a session just when it has ended.
func (l *Log) checkSessionLife(x *exchange) {
	c, session := x.conversation, x.header.get(headers.SessionID)
	ended, isEnded := l.deleted[session]
	isAfterEnd := isEnded && x.line > ended && x.method == "POST"
	switch {
	case session == "":
	case isAfterEnd && x.status == 400:
		c.httpf(x.responseLine, SeverityError, "a request in a session that was deleted got status 400: answer 404, which tells a client to start another")
	case isAfterEnd && x.status < 300:
		c.httpf(x.responseLine, SeverityWarning, "a session is still served after its DELETE succeeded: answer 404 from then on, or refuse the DELETE with 405")
	case x.status >= 300:
	case x.method == "DELETE":
		putBounded(l.deleted, session, x.responseLine)
		c.excuseOpen()
	case c.getNotFound != 0 && x.line > c.getNotFound:
		c.httpf(c.getNotFound, SeverityError, "GET got status 404, which tells a client that its session is over: answer with an event stream, or with 405 to offer none")
		c.getNotFound = 0
	}
}

// checkResponseStatus checks that the status fits the response that came with it.
func (c *Conversation) checkResponseStatus(m *message) {
	x := c.frame.exchange
	if x == nil || c.frame.Sender == tables.Client || x.status == 0 {
		return
	}
	if x.hidesRequest() {
		c.checkAccept(x)
	}
	if x.rev == "" || x.rev.Era() == eras.Legacy {
		return
	}
	want := x.status
	switch {
	case m.Error == nil:
		c.servesModern = true
		if x.mismatch != "" {
			c.httpf(x.responseLine, SeverityError, "the server served a request whose header %s does not repeat the body: refuse it with 400 and code %d", x.mismatch, tables.CodeHeaderMismatch)
		}
	case m.Error.Code == tables.CodeHeaderMismatch, m.Error.Code == tables.CodeUnsupportedProtocolVersion, m.Error.Code == tables.CodeMissingRequiredClientCapability:
		want = 400
	case x.mismatch != "" && c.servesModern:
		c.httpf(x.responseLine, SeverityError, "a request whose header %s does not repeat the body got error %d: refuse it with 400 and code %d", x.mismatch, m.Error.Code, tables.CodeHeaderMismatch)
	case m.Error.Code == tables.CodeMethodNotFound && c.servesModern:
		want = 404
	}
	if x.status != want {
		c.httpf(x.responseLine, SeverityError, "error %s came with status %d: %s sends it with %d", strconv.FormatInt(m.Error.Code, 10), x.status, x.rev, want)
	}
}

func isVisibleASCII(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c <= ' ' || c > '~' })
}
