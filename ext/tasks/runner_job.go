package tasks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// ErrExpired is the [context.Cause] of [Work] whose task's time to live has run out.
const ErrExpired constantError = "tasks: the task has expired"

// A job is a task's work in the process that began it.
type job struct {
	runner *Runner
	router *dispatch.Router
	id     string
	ctx    context.Context // the work's
	stop   context.CancelCauseFunc

	progress atomic.Pointer[string] // the last message that was reported
	usedKeys map[string]bool
}

func (r *Runner) newJob(ctx context.Context, router *dispatch.Router, id string, ttl time.Duration) *job {
	ctx, release := context.WithTimeoutCause(context.WithoutCancel(ctx), ttl, ErrExpired)
	ctx, cancel := context.WithCancelCause(ctx)
	return &job{runner: r, router: router, id: id, ctx: ctx, usedKeys: map[string]bool{}, stop: func(cause error) {
		cancel(cause)
		release()
	}}
}

func (j *job) detach(c *dispatch.Call, work Work) func(context.Context) (codec.Value, error) {
	return c.Detach(dispatch.Detached{
		Work: func(ctx context.Context, c *dispatch.Call) (codec.Value, error) { return work(ctx, c) },
		Ask:  j.ask,
		Progress: func(report *mcptypes.ProgressNotificationParams) {
			if message := report.GetMessage(); message != "" {
				j.progress.Store(new(statusText(message)))
			}
		},
	})
}

func (j *job) run(work func(context.Context) (codec.Value, error)) {
	defer j.runner.release(j)
	go j.supervise()
	result, cause := work(j.ctx)
	if toolResult, _ := result.(*mcptypes.CallToolResult); cause == nil && toolResult == nil {
		cause = errors.New("the task's work returned no tool result")
	}
	_, err := j.persist(func(rec *record) error {
		rec.Answers = nil
		err := rec.Task.Finish(rec.Revision, result, cause)
		if errors.Is(err, ErrEnded) {
			return errUnchanged
		}
		return err
	})
	if err != nil && j.ctx.Err() == nil {
		report(j.ctx, j.router, j.id, err)
		j.abort(err)
	}
}

// persist applies an edit, and tries again for as long as the store is at fault and the job lasts.
func (j *job) persist(apply edit) (*record, error) {
	for j.ctx.Err() == nil {
		var refusal error
		rec, err := j.runner.change(j.ctx, j.router, j.id, func(rec *record) error {
			refusal = apply(rec)
			return refusal
		})
		_, unstorable := errors.AsType[*jsonrpc.Error](err)
		if err == nil || refusal != nil || unstorable {
			return rec, err
		}
		_ = sleep(j.ctx, j.runner.checkInterval()) // supervise reports the fault, and gives up in time
	}
	return nil, context.Cause(j.ctx)
}

// abort fails the task, and stops its work.
func (j *job) abort(cause error) {
	defer j.stop(cause)
	ctx := context.WithoutCancel(j.ctx)
	if _, err := j.runner.change(ctx, j.router, j.id, func(rec *record) error { return rec.fail(cause) }); err != nil && !errors.Is(err, ErrNotFound) {
		report(ctx, j.router, j.id, err)
	}
}

// supervise renews the lease and stores the progress. It stops the work once the
// task has ended, by whatever replica, or once its lease cannot be renewed.
func (j *job) supervise() {
	err := j.runner.waitUntil(j.ctx, j.router, j.id, j.refresh, func(rec *record) bool {
		if rec.Task.Status == StatusCancelled {
			j.stop(ErrCancelled)
		}
		return rec.Task.Status.Terminal()
	})
	expiry, _ := j.ctx.Deadline()
	switch {
	case err == nil:
		err = ErrEnded
	case errors.Is(err, ErrNotFound) && !time.Now().Before(expiry):
		err = ErrExpired // the store was quicker than our timer
	}
	j.stop(err)
}

func (j *job) refresh(rec *record) error {
	task, message := rec.Task, j.progress.Load()
	switch lease := j.runner.config.Lease; {
	case task.Status.Terminal():
		return errUnchanged
	case task.Status == StatusWorking && message != nil && *message != task.GetStatusMessage():
		task.StatusMessage, task.LastUpdatedAt = message, timestamp()
	case time.Until(time.UnixMilli(rec.LeaseEnds)) > lease*3/4:
		return errUnchanged
	}
	j.runner.renewLease(rec)
	return nil
}

// ask stores the questions, and waits until some replica has stored all the answers.
func (j *job) ask(ctx context.Context, requests mcptypes.InputRequests) (mcptypes.InputResponses, error) {
	asked, handlerKeys := mcptypes.InputRequests{}, map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		unique := j.uniqueKey(key)
		asked[unique], handlerKeys[unique] = requests[key], key
	}
	j.progress.Store(nil)
	_, err := j.persist(func(rec *record) error {
		for key := range asked {
			if rec.Task.InputRequests[key] != nil || rec.Answers[key] != nil {
				return errUnchanged // an earlier try was stored after all
			}
		}
		rec.Answers = nil
		err := rec.Task.NeedInput(asked)
		if err == nil && rec.Revision != coreRevision {
			_, err = codec.Marshal(rec.Revision, rec.Task) // or else every poll would fail
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	responses := mcptypes.InputResponses{}
	err = j.runner.waitUntil(ctx, j.router, j.id, readOnly, func(rec *record) bool {
		for key, answer := range rec.Answers {
			responses[handlerKeys[key]] = answer
		}
		return rec.Task.Status == StatusWorking
	})
	return responses, err
}

// uniqueKey numbers a key that the handler uses again, since a client answers each only once.
func (j *job) uniqueKey(key string) string {
	unique := key
	for n := 2; j.usedKeys[unique]; n++ {
		unique = fmt.Sprintf("%s#%d", key, n)
	}
	j.usedKeys[unique] = true
	return unique
}

// statusText returns as much of a message as suits a task's status.
func statusText(message string) string {
	const maxBytes = 1024
	return strings.ToValidUTF8(message[:min(len(message), maxBytes)], "")
}
