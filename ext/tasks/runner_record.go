package tasks

import (
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

const recordVersion = 1

// A record is what a [Store] keeps of a task, as JSON.
type record struct {
	Version  int           `json:"version"`
	Revision eras.Revision `json:"revision"`
	Owner    []byte        `json:"owner,omitempty"` // not a string, which JSON would change if it were not UTF-8
	Task     *DetailedTask `json:"task"`
	// Changes counts those to Task, which puts notifications in order.
	Changes int64 `json:"changes"`
	// Answers are those to the latest questions.
	Answers mcptypes.InputResponses `json:"answers,omitempty"`
	// LeaseEnds is when, in Unix milliseconds, the task fails unless its process has renewed the lease.
	LeaseEnds int64 `json:"leaseEnds"`
}

// An edit changes a record, or returns errUnchanged or a refusal. It may run
// more than once, each time on a newer record.
type edit func(*record) error

const errUnchanged constantError = "tasks: unchanged"

func readOnly(*record) error { return errUnchanged }

// fail ends the task with an error, unless it has ended.
func (rec *record) fail(cause error) error {
	if rec.Task.Finish(rec.Revision, nil, cause) != nil {
		return errUnchanged
	}
	rec.Answers = nil
	return nil
}

// cancel ends the task as cancelled, unless it has ended.
func (rec *record) cancel() error {
	if rec.Task.Cancel() != nil {
		return errUnchanged
	}
	rec.Answers = nil
	return nil
}
