package check

import (
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

const subscriptionPointer = "/_meta/io.modelcontextprotocol~1subscriptionId"

// A subscription is an open subscriptions/listen request.
type subscription struct {
	filter       []byte
	acknowledged bool
}

// checkNotification applies the rules that tie a notification to a request.
// params is nil if they were refused.
func (c *Conversation) checkNotification(m *message, params codec.Value, meta *meta) {
	if m.Method == tables.MethodToolListChanged {
		clear(c.tools)
	}
	switch params := params.(type) {
	case nil:
		if r := c.subscriptionOf(meta); r != nil && m.Method == tables.MethodSubscriptionsAcknowledged {
			r.subscription.acknowledged = true
		}
		return
	case *mcptypes.CancelledNotificationParams:
		c.checkCancellation(m, params)
		return
	case *mcptypes.ProgressNotificationParams:
		c.checkProgress(m, params)
	case *tasks.TaskStatusNotificationParams:
		c.checkTask(m, "/params", params.Task())
		c.checkFollowed(c.subscriptionOf(meta), params.TaskID)
	case *mcptypes.LoggingMessageNotificationParams:
		if m.rev.Era() == eras.Modern && c.logging == 0 && c.seesRequests() {
			c.errorf(RuleLogLevel, "/method", "no open request has %s in its _meta: log only for one that does", features.KeyLogLevel)
		}
	}
	if m.rev.Era() == eras.Modern {
		c.checkSubscription(m, meta)
	}
}

// seesRequests reports whether every request so far is known, so that it is a
// fault to refer to another.
func (c *Conversation) seesRequests() bool { return c.sawClient && c.unreadable == 0 && c.seesAll() }

func (c *Conversation) checkCancellation(m *message, params *mcptypes.CancelledNotificationParams) {
	if params.RequestID == nil {
		c.errorf(RuleCancellation, "/params/requestId", "is missing: name the request to cancel, or use tasks/cancel for a task")
		return
	}
	// It stays open, since its answer may already be on the way.
	for _, r := range c.open[*params.RequestID] {
		if r.method == tables.MethodInitialize {
			c.errorf(RuleCancellation, "/params/requestId", "names initialize, which must not be cancelled: close the connection instead")
			continue
		}
		r.noAnswerDue = r.noAnswerDue || m.sender == "" || r.sender == m.sender || r.subscription != nil
	}
}

func (c *Conversation) checkProgress(m *message, params *mcptypes.ProgressNotificationParams) {
	requests := c.addressedTo(c.tokens, params.ProgressToken, m.sender)
	i := slices.IndexFunc(requests, func(r *request) bool { return !r.hasProgress || r.progress < params.Progress })
	switch {
	case i >= 0:
		requests[i].progress, requests[i].hasProgress = params.Progress, true
	case len(requests) > 0:
		c.errorf(RuleProgress, "/params/progress", "is %v after %v: it must rise with each notification", params.Progress, requests[0].progress)
	case c.seesRequests():
		c.errorf(RuleProgress, "/params/progressToken", "no open request has the token %s: report progress only if asked, and before the response", params.ProgressToken)
	}
}

// subscriptionOf returns the open subscription that a notification's _meta names, or nil.
func (c *Conversation) subscriptionOf(meta *meta) *request {
	for _, r := range c.addressedTo(c.open, idOf(meta.subscription), "") {
		if r.subscription != nil {
			return r
		}
	}
	return nil
}

func (c *Conversation) checkSubscription(m *message, meta *meta) {
	const pointer = "/params" + subscriptionPointer
	row, _ := c.table.Lookup(m.Method, m.rev, tables.Server)
	id, r, filter := idOf(meta.subscription), c.subscriptionOf(meta), row.Filter
	isAck := m.Method == tables.MethodSubscriptionsAcknowledged
	switch {
	case id.IsZero():
		if isAck || filter != "" {
			c.errorf(RuleSubscription, pointer, "is missing: send %s only on a subscription, with the id of its subscriptions/listen request", m.Method)
		}
	case m.Method == tables.MethodProgress || m.Method == tables.MethodLoggingMessage:
		c.errorf(RuleSubscription, pointer, "%s belongs to a request, not to a subscription: send it on that request's stream", m.Method)
	case r == nil:
		if c.seesRequests() {
			c.errorf(RuleSubscription, pointer, "no open subscriptions/listen request has id %s: send that request's id, unchanged in type and value", id)
		}
	case isAck:
		r.subscription.acknowledged = true
	case !r.subscription.acknowledged:
		c.errorf(RuleSubscription, "/method", "subscription %s is not yet acknowledged: send %s first", id, tables.MethodSubscriptionsAcknowledged)
	case filter != "" && !r.subscription.asksFor(filter):
		c.errorf(RuleSubscription, "/method", "subscription %s (line %d) did not ask for %s: send only what its filter names", id, r.line, filter)
	}
}

func (s *subscription) asksFor(member string) bool {
	value := rawjson.Find(s.filter, member)
	for range rawjson.Items(value) {
		return true
	}
	return string(value) == "true"
}
