package check

import (
	"bytes"
	"regexp"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// A phase is how far a legacy session's handshake has come.
type phase int

const (
	phaseNotSeen  phase = iota
	phaseOffered        // initialize is open
	phaseAnswered       // notifications/initialized is due
	phaseRefused
	phaseOver // it is complete, or cannot be followed, or has had its finding
)

type handshake struct {
	phase   phase
	firstID jsonrpc.ID // of the session's first request
	// The first call that came too early. Only what follows shows that it did,
	// for a transcript may start late, or lack the server's side.
	earlyMethod string
	earlyLine   int
}

// noteOpening starts another session if a call shows that the client has connected again.
func (c *Conversation) noteOpening(method string, id jsonrpc.ID) {
	h := c.handshake
	switch {
	case c.manyClients:
	case method == tables.MethodDiscover && id == h.firstID && !id.IsZero():
		c.restart()
	case method == tables.MethodInitialize:
		if h.phase == phaseNotSeen && h.earlyMethod != "" {
			c.warnEarly("initialize, which must open the connection")
		}
		for r := range c.open.all() {
			r.noAnswerDue = r.noAnswerDue || r.method == tables.MethodDiscover // a legacy server may ignore it
		}
		if h.phase != phaseNotSeen || c.sawAnswer || c.agreed != "" {
			c.restart()
		}
		c.handshake.phase, c.handshake.earlyMethod = phaseOffered, ""
	}
	if c.handshake.firstID.IsZero() {
		c.handshake.firstID = id
	}
}

func (c *Conversation) restart() {
	c.endSession()
	c.session, c.agreed = newSession(), ""
}

// checkOrder checks that a call of the legacy era does not come before its time.
func (c *Conversation) checkOrder(m *message) {
	h := &c.handshake
	isInitialized := m.Method == tables.MethodInitialized
	if h.phase == phaseOver || m.rev.Era() == eras.Modern || !c.seesAll() || c.manyClients ||
		m.Method == tables.MethodInitialize || m.Method == tables.MethodPing || m.ID.IsZero() && !isInitialized {
		return
	}
	switch h.phase {
	case phaseNotSeen:
		// Only a first id shows that this is not the end of an earlier session.
		if n, isInt := m.ID.Int(); isInt && n <= 1 && h.firstID == m.ID && m.sender == tables.Client {
			h.earlyMethod, h.earlyLine = m.Method, c.frame.Line
		} else if isInitialized && h.firstID.IsZero() && !c.sawAnswer {
			h.earlyMethod, h.earlyLine = m.Method, c.frame.Line
		} else if h.earlyMethod == tables.MethodInitialized {
			h.earlyMethod = "" // it was the end of an earlier handshake
		}
		return
	case phaseOffered:
		if h.earlyMethod == "" {
			h.earlyMethod, h.earlyLine = m.Method, c.frame.Line
		}
		return
	case phaseRefused:
		c.warnf(RuleHandshake, "/method", "%s follows a refused initialize: start again with one that succeeds", peertext.Quote(m.Method))
	case phaseAnswered:
		if !isInitialized {
			c.warnf(RuleHandshake, "/method", "%s comes before the handshake is finished: the client must first send %s", peertext.Quote(m.Method), tables.MethodInitialized)
		}
	}
	h.phase = phaseOver
}

// checkHandshakeAnswer takes the response to initialize.
func (c *Conversation) checkHandshakeAnswer(m *message) {
	if m.Error != nil && refusesVersion(m.Error) {
		c.warnf(RuleHandshake, "/error", "the server refuses the client's version: answer with a result that offers one it supports, and the client decides")
	}
	switch h := &c.handshake; {
	case h.phase != phaseOffered:
	case h.earlyMethod != "":
		c.warnEarly("the answer to initialize, for which each side should wait")
		h.phase = phaseOver
	case m.Error != nil:
		h.phase = phaseRefused
	default:
		h.phase = phaseAnswered
	}
}

func (c *Conversation) warnEarly(before string) {
	c.reportAt(c.handshake.earlyLine, SeverityWarning, RuleHandshake, "/method", "%s comes before %s", peertext.Quote(c.handshake.earlyMethod), before)
}

var versionRefusal = regexp.MustCompile(`(?i)(unsupported|incompatible|invalid|unknown).{0,20}version|version.{0,40}(not supported|unsupported|mismatch)`)

// refusesVersion reports whether a legacy server's error is about the version.
// A modern server has none to offer, and names its own.
func refusesVersion(e *jsonrpc.Error) bool {
	said := append([]byte(e.Message), e.Data...)
	for _, rev := range eras.Modern.Revisions() {
		if bytes.Contains(said, []byte(rev)) {
			return false
		}
	}
	return e.Code != tables.CodeUnsupportedProtocolVersion && (versionRefusal.Match(said) || bytes.Contains(e.Data, []byte(`"supported`)))
}
