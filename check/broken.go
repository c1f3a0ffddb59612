package check

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// reportUnreadable reports the current frame, which is not JSON or is too much of it.
func (c *Conversation) reportUnreadable(fault *codec.Error) {
	data, line := c.frame.Data, c.frame.Line
	offset := min(max(fault.Offset, 0), len(data))
	if fault.Cause == codec.CauseSyntax && (hasElision(data) || c.frame.logged && isCut(data, offset)) {
		c.warnCut()
		return
	}
	if !c.frame.oneLine {
		line += transcript.Breaks(data[:offset])
	}
	if c.frame.Sender == tables.Server && c.frame.exchange == nil && !bytes.HasPrefix(data, []byte("{")) {
		c.reportJunk(line, data)
		return
	}
	c.reportAt(line, SeverityError, RuleSyntax, fault.Pointer, "cannot be read as JSON: expected %s, found %s", fault.Expected, fault.Found)
}

// elision matches a logger's note of what it left out, such as "...[6935 chars truncated]".
var elision = regexp.MustCompile(`(?i)(\.\.\.|…) ?[\[(<]?(\+?\d+ (\w+ ){0,2})?(truncated|omitted|more (chars|characters|bytes))|[\[(<]truncated`)

func hasElision(data []byte) bool {
	// The pattern is slow, and these are in all that it matches.
	for _, part := range []string{"runcated", "RUNCATED", "mitted", "more chara", "more chars", "more bytes"} {
		if bytes.Contains(data, []byte(part)) {
			return elision.Match(data)
		}
	}
	return false
}

// isCut reports whether a logger that leaves no note is to blame for a fault at an offset.
func isCut(data []byte, offset int) bool {
	const reach = 100
	near := data[max(offset-reach, 0):min(offset+len("..."), len(data))]
	return transcript.IsUnfinished(data) || bytes.Contains(near, []byte("...")) || bytes.Contains(near, []byte("…"))
}

func (c *Conversation) warnCut() {
	if !c.frame.warnedCut {
		c.frame.warnedCut = true
		c.reportAt(c.frame.Line, SeverityWarning, RuleTruncated, "", "the logger seems to have cut this frame short, so it was not checked: raise its limit, or record with mcpwire tap")
	}
}

// pairBroken opens or closes a request for text that is no whole message, as
// far as that can be read, so that the frames around it are not blamed.
func (c *Conversation) pairBroken(text []byte) {
	c.lastNotification = ""
	id, method := idOf(rawjson.Find(text, "id")), rawjson.Find(text, "method")
	switch open := c.addressedTo(c.open, id, c.frame.Sender); {
	case method == nil && len(open) > 0:
		c.sawAnswer, c.offered = true, c.offered && open[len(open)-1].method != tables.MethodInitialize
		c.closeRequest(open[len(open)-1])
	case !id.IsZero():
		r := c.openUnread(id, rawjson.Text(method), len(text))
		r.token = idOf(rawjson.Find(text, "params", "_meta", features.KeyProgressToken))
		if !r.token.IsZero() {
			c.tokens.add(r.token, r)
		}
	case method == nil && (c.frame.logged || rawjson.Find(text, "result") != nil || rawjson.Find(text, "error") != nil):
		c.excuseOpen() // it may have been the answer to any
	case method == nil:
		return
	case !strings.HasPrefix(rawjson.Text(method), "notifications/"):
		c.noteOpening(rawjson.Text(method), id)
		c.unreadable++
	}
	c.handshake.phase = phaseOver
}

// excuseOpen lets the requests that are now open go unanswered.
func (c *Conversation) excuseOpen() {
	c.offered, c.excused = false, c.requests
}

// openUnread opens a request whose params are not known.
func (c *Conversation) openUnread(id jsonrpc.ID, method string, size int) *request {
	c.noteOpening(method, id)
	switch method {
	case tables.MethodInitialize:
		c.current = nearest("", eras.Legacy)
	case tables.MethodDiscover:
		c.current = nearest("", eras.Modern)
	}
	r := &request{id: id, line: c.frame.Line, method: method, rev: cmp.Or(c.revision(), nearest("", eras.Modern))}
	if c.frame.logged { // then the peer had all of it
		c.incomplete = true
		r.row, _ = c.table.Lookup(method, r.rev, cmp.Or(c.onlySender(method), tables.Client))
	}
	r.noAnswerDue = !c.frame.logged || method == "" || method == tables.MethodSubscriptionsListen
	c.openRequest(r, size)
	return r
}
