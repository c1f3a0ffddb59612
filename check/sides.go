package check

import (
	"cmp"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// sides is what a session has shown of whose frames the transcript holds. In a
// capture of one direction, a response must not go to that side's own request.
type sides struct {
	sawClient  bool // the transcript has the client's side
	serverOnly bool // initialize was answered unasked, and no call has been the client's
	offered    bool // initialize is open
	clientOnly bool // the client went on as if it had been answered
}

// noteCaller learns from a call whose sender has been worked out as far as its method tells.
func (s *sides) noteCaller(m *message) {
	switch {
	case m.sender == "" && s.serverOnly:
		m.sender = tables.Server
	case m.sender == tables.Client, m.sender == "" && m.Kind == jsonrpc.KindRequest:
		s.sawClient, s.serverOnly = true, false
	}
	switch m.Method {
	case tables.MethodInitialize:
		s.offered = true
	case tables.MethodInitialized:
		s.clientOnly = s.offered
	}
}

// responder returns who sent a response, if the transcript seems to have only that side.
func (c *Conversation) responder(m *message) tables.Sender {
	switch {
	case c.serverOnly:
		return tables.Server
	case !c.clientOnly:
	case m.Result != nil:
		// The server's answers may yet come, to a client that did not wait for them.
		if _, caller := guessMethod(m.Result); caller != tables.Client {
			return tables.Client
		}
	case !m.ID.IsZero() && len(c.open[m.ID]) == 0:
		return tables.Client
	}
	return ""
}

// inferRequest returns a request for a response whose own is on the missing side, if
// the result shows what it was.
func (c *Conversation) inferRequest(m *message) *request {
	method, caller := guessMethod(m.Result)
	x, wasCut := c.frame.exchange, c.unreadable > 0
	if x.hidesRequest() && x.header.get(headers.Method) != "" {
		method, caller = x.header.get(headers.Method), tables.Client
	}
	if method == tables.MethodInitialize && (!c.sawClient || x.hidesRequest()) {
		c.restart()
		c.serverOnly = true
	}
	if !x.hidesRequest() && !wasCut && c.isNew(RuleUnpaired, "", method) {
		checked := "only what all responses share is checked"
		if method != "" {
			checked = "it is checked as the result of " + method
		}
		c.warnf(RuleUnpaired, "/id", "the request is not in the transcript, so %s: record both sides for a full check", checked)
	}
	row, _ := c.table.Lookup(method, m.rev, caller)
	if !row.Live() {
		return nil
	}
	return &request{method: method, rev: m.rev, sender: caller, row: row}
}

// guessMethod returns the method that a result seems to answer, and who calls it, or "".
func guessMethod(result []byte) (method string, caller tables.Sender) {
	if rawjson.Text(rawjson.Find(result, "resultType")) == "input_required" {
		return tables.MethodCallTool, tables.Client // every method that has this result has the same one
	}
	return features.GuessMethod(result)
}

// onlySender returns the side that alone sends a method, or "".
func (c *Conversation) onlySender(method string) tables.Sender {
	rev := cmp.Or(c.current, nearest("", eras.Legacy))
	client, _ := c.table.Lookup(method, rev, tables.Client)
	server, _ := c.table.Lookup(method, rev, tables.Server)
	switch byClient, byServer := senderRank(&client), senderRank(&server); {
	case byClient > byServer:
		return tables.Client
	case byServer > byClient:
		return tables.Server
	}
	return ""
}

// senderRank ranks a row by how likely its sender is to be the real one.
func senderRank(row *tables.Row) int {
	switch {
	case row.Live():
		return 2
	case row.Since != "":
		return 1
	}
	return 0
}
