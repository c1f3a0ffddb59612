package check

import (
	"bytes"
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// How long an early frame waits: while so many others pass it, or until too much waits with it.
const (
	maxPassing   = 16
	maxHeld      = 256
	maxHeldBytes = 4 << 20
)

// A reorder holds the frames that were logged before their cause. Most loggers
// note a frame after they have written it, and by then its answer may be in.
type reorder struct {
	held      []*heldFrame
	heldBytes int
	passing   int // the frames checked since the first of them came to be first
}

type heldFrame struct {
	entry
	parsed parsedFrame
}

// addInOrder is add for a frame that may have been logged too early.
func (c *Conversation) addInOrder(e *entry, p *parsedFrame) error {
	m := &p.single.Message
	if len(c.held) == 0 && !c.isEarly(e, p) {
		return c.add(e, p)
	}
	// Until the client has spoken, this may be a capture of the server alone, whose order must be kept.
	fromClient := m.Kind == jsonrpc.KindRequest && c.onlySender(m.Method) == tables.Client
	if c.isEarly(e, p) || !c.sawClient && !fromClient {
		held := &heldFrame{entry: *e}
		held.Data = bytes.Clone(e.Data)
		held.parsed = c.parse(held.Data)
		c.held, c.heldBytes = append(c.held, held), c.heldBytes+len(held.Data)
		return c.release(false)
	}
	answersIt := func(h *heldFrame) bool { return h.parsed.single.Message.ID == m.ID }
	startsAfresh := m.Method == tables.MethodInitialize || !c.sawClient && c.held[0].parsed.single.Message.Kind.IsResponse()
	if startsAfresh && !slices.ContainsFunc(c.held, answersIt) {
		if err := c.release(true); err != nil {
			return err
		}
	}
	c.passing++
	if err := c.add(e, p); err != nil {
		return err
	}
	return c.release(false)
}

// release checks the held frames that need wait no longer, or all.
func (c *Conversation) release(all bool) error {
	for i := 0; i < len(c.held); {
		h := c.held[i]
		overdue := i == 0 && (all || c.passing > maxPassing || len(c.held) > maxHeld || c.heldBytes > maxHeldBytes && len(c.held) > 1)
		if !overdue && c.isEarly(&h.entry, &h.parsed) {
			if !c.sawClient {
				break
			}
			i++
			continue
		}
		if i == 0 {
			c.passing = 0
		}
		c.held, c.heldBytes, i = slices.Delete(c.held, i, i+1), c.heldBytes-len(h.Data), 0
		if err := c.add(&h.entry, &h.parsed); err != nil {
			return err
		}
	}
	return nil
}

// isEarly reports whether a frame follows from one that has not been seen.
func (c *Conversation) isEarly(e *entry, p *parsedFrame) bool {
	m := &p.single.Message
	switch {
	case c.serverOnly || c.clientOnly || e.answers != "" || e.exchange != nil && e.exchange.method != "GET":
		return false
	case m.Kind.IsResponse():
		return !m.ID.IsZero() && len(c.open[m.ID]) == 0
	case !e.logged || !c.seesAll(): // bare frames are taken at their word
		return false
	case m.Kind == jsonrpc.KindRequest && c.offered:
		return slices.ContainsFunc(c.held, func(h *heldFrame) bool {
			return h.Line < e.Line && h.parsed.single.Message.Method == tables.MethodInitialized
		})
	case m.Kind == jsonrpc.KindRequest:
		return c.handshake.phase == phaseAnswered && c.onlySender(m.Method) == tables.Server
	case m.Method == tables.MethodInitialized:
		return c.offered
	case m.Method == tables.MethodProgress:
		return len(c.tokens[idOf(rawjson.Find(m.Params, features.KeyProgressToken))]) == 0
	case m.Method == tables.MethodLoggingMessage:
		return c.current != "" && c.current.Era() == eras.Modern && c.logging == 0
	}
	meta := metaOf(m.Params)
	return meta.subscription != nil && c.subscriptionOf(&meta) == nil
}
