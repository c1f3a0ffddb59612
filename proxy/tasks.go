package proxy

import (
	"maps"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
)

const (
	// maxTaskHold is how long a task keeps its connection open at most, whatever its time to live.
	maxTaskHold = 24 * time.Hour
	// maxHeldTasks bounds those that a connection tells apart.
	maxHeldTasks = 1024
)

// heldTasks are those that a server has started on a connection, and whose outcome
// no client has fetched. They would be lost with it. The pool's lock guards them.
type heldTasks struct {
	expiries map[uint64]time.Time // by the hash of the id, which may be long
	others   time.Time            // the last expiry of those that found no room
}

// note takes each request that has succeeded, of either design of tasks.
func (h *heldTasks) note(params, result codec.Value) {
	switch result := result.(type) {
	case *tasks.CreateTaskResult:
		h.add(result.TaskID, result.TTLMs)
	case *mcptypes.CreateTaskResult:
		h.add(result.Task.TaskID, result.Task.TTL)
	case *tasks.GetTaskResult:
		if result.Status.Terminal() {
			h.remove(result.TaskID)
		}
	}
	switch params := params.(type) {
	case *mcptypes.GetTaskPayloadRequestParams:
		h.remove(params.TaskID)
	case *mcptypes.CancelTaskRequestParams:
		h.remove(params.TaskID)
	case *tasks.CancelTaskRequestParams:
		h.remove(params.TaskID)
	}
}

func (h *heldTasks) add(id string, ttlMs *int64) {
	hold := maxTaskHold
	if ttlMs != nil && *ttlMs < hold.Milliseconds() {
		hold = time.Duration(max(*ttlMs, 0)) * time.Millisecond
	}
	if h.expiries == nil {
		h.expiries = map[uint64]time.Time{}
	}
	h.removeExpired()
	switch expiry := time.Now().Add(hold); {
	case len(h.expiries) < maxHeldTasks:
		h.expiries[hashOf(id)] = expiry
	case expiry.After(h.others):
		h.others = expiry
	}
}

func (h *heldTasks) remove(id string) { delete(h.expiries, hashOf(id)) }

func (h *heldTasks) removeExpired() {
	now := time.Now()
	maps.DeleteFunc(h.expiries, func(_ uint64, expiry time.Time) bool { return !expiry.After(now) })
}

func (h *heldTasks) remain() bool {
	h.removeExpired()
	return len(h.expiries) > 0 || h.others.After(time.Now())
}
