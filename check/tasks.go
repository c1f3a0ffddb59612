package check

import (
	"errors"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// taskFilter is the member of a subscription's filter that asks for notifications/tasks.
const taskFilter = "taskIds"

// checkTask checks what the tasks extension leaves raw in a valid task at a pointer.
func (c *Conversation) checkTask(m *message, at string, task *tasks.DetailedTask) {
	if task.Status != tasks.StatusCompleted {
		return
	}
	_, err := task.Outcome(m.rev)
	if fault, ok := errors.AsType[*codec.Error](err); ok {
		c.reportCodecFault(m, at+"/result", fault)
	}
}

// checkFollowed checks that a subscription which names tasks names this one.
func (c *Conversation) checkFollowed(r *request, id string) {
	if r == nil {
		return
	}
	var ids []string
	for _, item := range rawjson.Items(rawjson.Find(r.subscription.filter, taskFilter)) {
		ids = append(ids, rawjson.Text(item))
	}
	if ids != nil && !slices.Contains(ids, id) {
		c.errorf(RuleSubscription, "/params/taskId", "the subscription on line %d did not ask for task %s: send only what its filter names", r.line, peertext.Quote(id))
	}
}
