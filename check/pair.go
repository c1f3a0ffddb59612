package check

import (
	"cmp"
	"slices"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// pair returns and closes the request that a response answers, or reports that there is none.
func (c *Conversation) pair(m *message) *request {
	if m.sender == "" {
		m.sender = c.responder(m)
	}
	candidates := c.addressedTo(c.open, m.ID, m.sender)
	if len(candidates) == 0 {
		return c.unpaired(m)
	}
	r := candidates[0]
	c.sawAnswer = true
	if len(candidates) > 1 {
		candidates = slices.Clone(candidates)
		r = c.likeliest(m, candidates)
		if m.Kind == jsonrpc.KindError && !r.maybeAnswered {
			// An error fits any request. The next answer will show which this was for.
			for _, other := range candidates {
				other.maybeAnswered = true
			}
			return r
		}
		for _, other := range candidates {
			if other != r && other.maybeAnswered && r.maybeAnswered {
				c.closeRequest(other)
				break
			}
		}
	}
	c.closeRequest(r)
	return r
}

// likeliest returns the request whose result type fits a response best. Of equals
// it takes the newest, since a request made to serve another ends first.
func (c *Conversation) likeliest(m *message, candidates []*request) *request {
	const vendor, refused = 1 << 20, 1 << 21
	mismatch := func(r *request) int {
		if m.Result == nil {
			return 0
		}
		if r.row.Method == "" {
			return vendor
		}
		c.unknown = c.unknown[:0]
		if _, err := r.decodeResult(m.Result, c.observe...); err != nil {
			return refused + len(c.unknown)
		}
		return len(c.unknown)
	}
	slices.Reverse(candidates)
	return slices.MinFunc(candidates, func(a, b *request) int { return cmp.Compare(mismatch(a), mismatch(b)) })
}

// unpaired reports a response without a request. It returns a substitute for the
// request if the transcript cannot have it and the result shows what it was.
func (c *Conversation) unpaired(m *message) *request {
	switch {
	case m.ID.IsZero():
		// An error without an id is how a peer refuses a frame that it cannot read.
		refusal := m.Error != nil && m.Error.Code != tables.CodeMethodNotFound && m.Error.Code != tables.CodeInvalidParams
		if c.lastNotification != "" && !refusal {
			c.errorf(RuleAnswer, "", "this answers the notification %s: never answer one, even with an error", peertext.Quote(c.lastNotification))
		}
		if x := c.frame.exchange; x != nil {
			x.excuseRequests()
		} else if c.lastNotification == "" {
			c.excused = c.requests
		}
	case c.frame.exchange.hidesRequest(), !c.sawClient && m.sender != tables.Client, c.clientOnly && m.sender == tables.Client:
		return c.inferRequest(m)
	case c.unreadable > 0:
		c.unreadable--
	case c.hasGaps:
	default:
		c.errorf(RuleAnswer, "/id", "no open request has id %s: answer each request once, with its id unchanged in type and value, and never a notification", m.ID)
	}
	return nil
}
