package check

import (
	"bytes"
	"cmp"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// A lookahead holds the params or result that were decoded in one pass with
// their envelope. That takes a guess at the revision, the sender and the request
// answered, so the value counts only if the rules arrive at the same.
type lookahead struct {
	value    codec.Value // nil if there is none
	rev      eras.Revision
	caller   tables.Sender // of the call, or of the request answered
	answered *request      // nil for a call

	watcher
	passes int // over the frame: the strangers' offsets are from its start only in the first
}

func (a *lookahead) start() {
	observe := a.option()
	a.watch = []codec.Option{func(o *genrt.Options) {
		a.passes++
		observe(o)
	}}
}

// parseMessage parses a frame that is no batch, and looks ahead if that is likely to pay.
func (c *Conversation) parseMessage(frame Frame) (jsonrpc.Message, error) {
	if c.current == "" {
		return jsonrpc.Parse(frame.Data)
	}
	a := &c.ahead
	a.rev, a.answered, a.strangers, a.passes = cmp.Or(frame.Revision, c.current), nil, a.strangers[:0], 0
	if sender := c.likelySender(frame.Data, a.rev); sender != "" {
		if m, value, err := c.table.Decode(a.rev, sender, frame.Data, c.soleRequest, a.watch...); err == nil {
			if a.caller = sender; m.Kind.IsResponse() {
				a.caller = sender.Peer()
			}
			if a.passes == 1 {
				a.value = value
			}
			return m, nil
		}
	}
	return jsonrpc.Parse(frame.Data)
}

// likelySender guesses from its start who sent a frame that has params or a
// result. For any other it should return "".
func (c *Conversation) likelySender(frame []byte, rev eras.Revision) tables.Sender {
	var method []byte
	for rest := frame[:min(len(frame), 128)]; ; {
		colon := bytes.IndexByte(rest, ':')
		if colon < 0 {
			return ""
		}
		name := rest[max(colon-len(`"result"`), 0):colon] // the three names are of one length
		switch rest = rest[colon+1:]; string(name) {
		case `"result"`:
			return cmp.Or(c.lastCaller, tables.Client).Peer()
		case `"method"`:
			method = rest
		case `"params"`:
			return c.likelyCaller(method, rev)
		}
	}
}

// likelyCaller returns who calls the method whose quoted name starts a text, or "".
func (c *Conversation) likelyCaller(text []byte, rev eras.Revision) tables.Sender {
	text = text[bytes.IndexByte(text, '"')+1:]
	switch row, known := c.table.Lookup(string(text[:max(bytes.IndexByte(text, '"'), 0)]), rev, tables.Client); {
	case !known:
		return ""
	case row.Live():
		return tables.Client
	}
	return tables.Server
}

// soleRequest is a [tables.Pending] that finds a request if no other has its id.
func (c *Conversation) soleRequest(id jsonrpc.ID) (method string, params codec.Value, ok bool) {
	open := c.open[id]
	if len(open) != 1 {
		return "", nil, false
	}
	c.ahead.answered = open[0]
	return open[0].method, open[0].params, true
}

// decodeBody is decode for a message's params, or its result for a request.
func (c *Conversation) decodeBody(m *message, row *tables.Row, answered *request, decode decoder) (codec.Value, error) {
	at, text := "/params", m.Params
	if answered != nil {
		at, text = "/result", m.Result
	}
	a := &c.ahead
	if a.value == nil || a.rev != row.Revision || a.caller != row.Sender || a.answered != answered {
		return c.decode(m, at, text, decode)
	}
	if c.strangers = append(c.strangers[:0], a.strangers...); len(c.strangers) > 0 {
		start := startOf(text, m.text)
		for i := range c.strangers {
			c.strangers[i].Offset -= start
		}
	}
	c.warnSuspect(m, at, text, a.value, decode)
	return a.value, nil
}

// startOf returns where a part, which shares the memory of the whole, starts in it.
func startOf(part, whole []byte) (i int) {
	for &whole[i] != &part[0] {
		i++
	}
	return i
}
