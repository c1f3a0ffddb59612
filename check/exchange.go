package check

import (
	"net/textproto"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// An exchange is an HTTP request and its response.
type exchange struct {
	connection   string
	bySession    bool // its headers choose its conversation, which else the log's order does
	conversation *Conversation

	method string // empty if the log has only the response
	header header
	line   int

	status         int
	responseHeader header
	responseLine   int

	// What the request's body showed, if the log has it.
	hasBody  bool
	kind     jsonrpc.Kind // a request's, if any message of a batch is one
	call     string
	rev      eras.Revision
	ids      []jsonrpc.ID
	mismatch string // a header for which the server must refuse it
}

// A header is nil if the log does not have it.
type header map[string][]string

func newHeader(h map[string][]string) header {
	if h == nil {
		return nil
	}
	canonical := header{}
	for name, values := range h {
		name = textproto.CanonicalMIMEHeaderKey(name)
		canonical[name] = slices.Concat(canonical[name], values)
	}
	return canonical
}

func (h header) get(name string) string { return strings.Join(h[name], ", ") }

func (h header) revision() eras.Revision { return eras.Revision(h.get(headers.ProtocolVersion)) }

// hidesRequest reports whether the log has left out the frame that a response answers.
func (x *exchange) hidesRequest() bool { return x != nil && !x.hasBody && x.method != "GET" }

func (l *Log) beginExchange(key exchangeKey, method string, h map[string][]string, line int) *exchange {
	x := &exchange{connection: key.connection, method: method, header: newHeader(h), line: line}
	putBounded(l.exchanges, key, x)
	return x
}

func (l *Log) answerExchange(key exchangeKey, status int, h map[string][]string, line int) {
	x := l.exchanges[key]
	if x == nil {
		x = l.beginExchange(key, "", nil, line)
	}
	x.status, x.responseHeader, x.responseLine = status, newHeader(h), line
	if !slices.Contains([]string{"POST", "GET", "DELETE", ""}, x.method) {
		return // such as a browser's preflight
	}
	c := l.conversationOf(x, &entry{}, &parsedFrame{})
	if x.hidesRequest() && x.method != "DELETE" {
		c.incomplete = true
	}
	if status >= 300 {
		x.excuseRequests()
	} else if session := x.responseHeader.get(headers.SessionID); x.call == tables.MethodInitialize || session != "" && !x.hasBody {
		l.assignSession(x, session)
	}
	c.checkStatus(x)
	l.checkSessionLife(x)
}

// assignSession names a conversation after the answer to its initialize.
func (l *Log) assignSession(x *exchange, session string) {
	c, key := x.conversation, conversationKey{connection: x.connection, session: session}
	c.httpSession = session
	delete(l.deleted, session)
	if x.bySession && x.header != nil {
		c.manyClients = session == "" && l.named[key] != nil
		l.name(c, key)
	}
}

// conversationOf returns the conversation of an exchange, which its first frame
// decides. It gives the frame the header's revision if nothing else can.
func (l *Log) conversationOf(x *exchange, e *entry, p *parsedFrame) *Conversation {
	if x.conversation == nil {
		x.conversation = l.chooseConversation(x, p)
	}
	c, rev := x.conversation, x.header.revision()
	x.hasBody = x.hasBody || e.Sender == tables.Client
	namesNone := x.hidesRequest() || (c.current == "" || c.manyClients) && p.revision() == ""
	switch {
	case rev.Known() && namesNone:
		e.Revision = rev
	case c.current == "" && x.status >= 400:
		e.Revision = nearest("", eras.Legacy) // a refusal names none, and reads the same in all
	}
	return c
}

func (l *Log) chooseConversation(x *exchange, p *parsedFrame) *Conversation {
	key := conversationKey{connection: x.connection}
	switch {
	case !x.bySession:
		return l.latest()
	case x.header == nil:
		return l.byName(key)
	case p.single.Message.Method == tables.MethodInitialize:
		return l.start()
	}
	isModern := func(rev eras.Revision) bool { return rev != "" && rev.Era() == eras.Modern }
	key.modern = isModern(p.revision()) || isModern(x.header.revision())
	if !key.modern {
		key.session = x.header.get(headers.SessionID)
	}
	if c := l.named[key]; c != nil {
		return c
	}
	if !key.modern && key.session == "" {
		// The client may have left out the id of the session that it was given.
		for _, c := range slices.Backward(l.conversations) {
			if c.httpSession != "" && c.key != nil && c.key.connection == x.connection {
				return c
			}
		}
	}
	c := l.byName(key)
	c.manyClients = key.session == ""
	return c
}

// end notes who closed the exchange. A client that does waits no longer.
func (x *exchange) end(closer tables.Sender) {
	if closer == tables.Client {
		x.excuseRequests()
	}
}

func (x *exchange) excuseRequests() {
	for _, id := range x.ids {
		for _, r := range x.conversation.open[id] {
			r.noAnswerDue = r.noAnswerDue || r.exchange == x
		}
	}
}
