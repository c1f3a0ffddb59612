package check

import (
	"cmp"
	"iter"
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// What the open requests of all conversations may take before the older are forgotten.
const (
	maxOpen      = 1 << 14
	maxOpenBytes = 32 << 20
	maxWithOneID = 256
)

// An index holds requests by a key that the two sides choose independently.
type index map[jsonrpc.ID][]*request

func (x index) add(key jsonrpc.ID, r *request) {
	held := x[key]
	x[key] = append(held[max(len(held)-maxWithOneID, 0):], r)
}

func (x index) remove(key jsonrpc.ID, r *request) {
	if rest := slices.DeleteFunc(x[key], func(other *request) bool { return other == r }); len(rest) > 0 {
		x[key] = rest
	} else {
		delete(x, key)
	}
}

func (x index) all() iter.Seq[*request] {
	return func(yield func(*request) bool) {
		for _, requests := range x {
			for _, r := range requests {
				if !yield(r) {
					return
				}
			}
		}
	}
}

func (x index) oldestFirst() []*request {
	return slices.SortedFunc(x.all(), func(a, b *request) int { return cmp.Compare(a.number, b.number) })
}

// addressedTo returns the requests under a key that a side, if known, may have
// received. Within an HTTP exchange, that is its own.
func (c *Conversation) addressedTo(x index, key jsonrpc.ID, receiver tables.Sender) []*request {
	requests := x[key]
	if exchange := c.frame.exchange; exchange != nil && receiver != tables.Client {
		if i := slices.IndexFunc(requests, func(r *request) bool { return r.exchange == exchange && r.sender == tables.Client }); i >= 0 {
			return requests[i : i+1]
		}
	}
	sentIt := func(r *request) bool { return receiver != "" && r.sender == receiver }
	if !slices.ContainsFunc(requests, sentIt) {
		return requests
	}
	return slices.DeleteFunc(slices.Clone(requests), sentIt)
}

func (c *Conversation) newRequest() *request {
	r := c.reusable
	if r == nil {
		return new(request)
	}
	*r, c.reusable = request{}, nil
	return r
}

// openRequest makes a request, whose text has a size, wait for its response.
func (c *Conversation) openRequest(r *request, size int) {
	r.wording = c.frame.wording
	if r.sender != "" && !c.manyClients {
		c.checkID(r)
		c.checkToken(r)
	}
	if same := c.open[r.id]; len(same) >= maxWithOneID {
		c.forget(same[0])
	}
	if c.openCount >= maxOpen || c.openBytes > maxOpenBytes {
		c.forgetOlder()
	}
	c.requests++
	r.number, r.size, r.exchange = c.requests, size, c.frame.exchange
	c.openCount, c.openBytes = c.openCount+1, c.openBytes+size
	c.open.add(r.id, r)
	if !r.token.IsZero() {
		c.tokens.add(r.token, r)
	}
	if r.wantsLogs {
		c.logging++
	}
}

// haveOneSender reports whether two requests surely come from one peer. In a log
// without a handshake, lines in other words may be another conversation's.
func (c *Conversation) haveOneSender(a, b *request) bool {
	return a.sender == b.sender && (a.wording == b.wording || c.handshake.phase != phaseNotSeen)
}

func (c *Conversation) checkID(r *request) {
	same := c.open[r.id]
	i := slices.IndexFunc(same, func(other *request) bool { return c.haveOneSender(r, other) })
	isLegacy := r.rev.Era() == eras.Legacy
	switch {
	case i >= 0 && (same[i].noAnswerDue || same[i].maybeAnswered || !c.seesAll()):
		c.closeRequest(same[i])
	case i >= 0:
		c.errorf(RuleDuplicateID, "/id", "the %s already uses id %s for the open request on line %d: give each request its own", r.sender, r.id, same[i].line)
	case isLegacy && c.handshake.phase != phaseNotSeen && c.seesAll() && c.used.has(r.sender, r.id):
		c.errorf(RuleDuplicateID, "/id", "the %s has used id %s before in this session, which %s forbids: give each request its own", r.sender, r.id, r.rev)
	}
	if isLegacy || c.frame.logged {
		c.used.add(r.sender, r.id)
	}
}

func (c *Conversation) checkToken(r *request) {
	if r.token.IsZero() || !c.seesAll() {
		return
	}
	for _, other := range c.tokens[r.token] {
		// One without an id stands for a task, whose end is not followed.
		if c.haveOneSender(r, other) && !other.id.IsZero() && !other.noAnswerDue && !other.maybeAnswered {
			c.errorf(RuleProgress, "/params/_meta"+jsonptr.Step(features.KeyProgressToken), "the open request on line %d has the token %s too: give each its own", other.line, r.token)
			return
		}
	}
}

// closeRequest leaves r as it is until the next call, which reuses it.
func (c *Conversation) closeRequest(r *request) {
	c.reusable = r
	c.openCount, c.openBytes = c.openCount-1, c.openBytes-r.size
	c.open.remove(r.id, r)
	if !r.token.IsZero() {
		c.tokens.remove(r.token, r)
	}
	if r.wantsLogs {
		c.logging--
	}
}

// forget closes a request without blaming the response that may yet come.
func (c *Conversation) forget(r *request) {
	c.closeRequest(r)
	c.unreadable++
}

func (c *Conversation) forgetOlder() {
	if c.sawAnswer && c.isNew(RuleUnanswered, "", "limit") {
		c.warnf(RuleUnanswered, "", "%d requests wait for an answer: the older are forgotten, and their responses are not checked", c.openCount)
	}
	requests := c.open.oldestFirst()
	for _, r := range requests[:(len(requests)+1)/2] {
		c.forget(r)
	}
}

// endSession reports the requests that were never answered, and closes all.
func (c *Conversation) endSession() {
	var due []*request
	for _, r := range c.open.oldestFirst() {
		if !r.noAnswerDue && !r.maybeAnswered && r.number > c.excused && r.subscription == nil && r.row.Kind != tables.KindNotification {
			due = append(due, r)
		}
		c.closeRequest(r)
	}
	switch {
	case len(due) == 0 || c.hasGaps || c.evicted || c.serverOnly:
	case c.sawAnswer || c.handshake.phase == phaseOffered && !c.clientOnly:
		const limit = 100
		for _, r := range due[:min(len(due), limit)] {
			c.reportAt(r.line, SeverityWarning, RuleUnanswered, "/id", "%s is never answered: the peer hung or exited, or the recording ends too soon", peertext.Quote(r.method))
		}
		if more := due[min(len(due), limit):]; len(more) > 0 {
			c.reportAt(more[0].line, SeverityWarning, RuleUnanswered, "/id", "from here on, %s got no answer", english.Count(len(more), "more request"))
		}
	case c.isLog:
		c.reportAt(due[0].line, SeverityWarning, RuleUnanswered, "/id", "no request is answered: the server is silent, or the log has only the client's side")
	}
}
