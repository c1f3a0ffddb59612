package tasks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	// coreRevision is the one whose core protocol has tasks.
	coreRevision   = eras.V20251125
	keyRelatedTask = "io.modelcontextprotocol/related-task"
)

// A coreHandler serves the tasks of 2025-11-25 from a Runner's store. It leaves out
// tasks/list, which is optional, and unsafe wherever users have no names.
type coreHandler struct{ runner *Runner }

func (h coreHandler) register(router *dispatch.Router) {
	if !slices.Contains(router.Revisions(), coreRevision) {
		return
	}
	router.DeclareCapability("tasks.requests.tools.call")
	dispatch.Handle(router, tables.GetTask, h.get)
	dispatch.Handle(router, tables.CancelTask, h.cancel)
	dispatch.Handle(router, tables.GetTaskPayload, h.result)
}

// coreTask returns the task as 2025-11-25 has it, where a result with isError fails it.
func (rec *record) coreTask() mcptypes.Task {
	t := rec.Task
	task := mcptypes.Task{
		TaskID: t.TaskID, Status: mcptypes.TaskStatus(t.Status), StatusMessage: t.StatusMessage,
		CreatedAt: t.CreatedAt, LastUpdatedAt: t.LastUpdatedAt, TTL: t.TTLMs, PollInterval: t.PollIntervalMs,
	}
	if string(rawjson.Find(t.Result, "isError")) == "true" {
		task.Status, task.StatusMessage = mcptypes.TaskStatusFailed, new("the tool failed, and its result says why")
	}
	return task
}

func (rec *record) coreResult() *mcptypes.GetTaskResult {
	t := rec.coreTask()
	return &mcptypes.GetTaskResult{
		TaskID: t.TaskID, Status: t.Status, StatusMessage: t.StatusMessage,
		CreatedAt: t.CreatedAt, LastUpdatedAt: t.LastUpdatedAt, TTL: t.TTL, PollInterval: t.PollInterval,
	}
}

func (h coreHandler) get(ctx context.Context, c *dispatch.Call, p *mcptypes.GetTaskRequestParams) (*mcptypes.GetTaskResult, error) {
	rec, err := h.runner.changeFor(ctx, c, p.TaskID, readOnly)
	if err != nil {
		return nil, err
	}
	return rec.coreResult(), nil
}

func (h coreHandler) cancel(ctx context.Context, c *dispatch.Call, p *mcptypes.CancelTaskRequestParams) (*mcptypes.CancelTaskResult, error) {
	rec, err := h.runner.changeFor(ctx, c, p.TaskID, func(rec *record) error {
		if rec.Task.Status.Terminal() {
			return dispatch.Errorf(tables.CodeInvalidParams, "the task cannot be cancelled: its status is %s", rec.coreTask().Status)
		}
		return rec.cancel()
	})
	if err != nil {
		return nil, err
	}
	return (*mcptypes.CancelTaskResult)(rec.coreResult()), nil
}

// result waits for the task to end, and meanwhile puts its questions to the client.
func (h coreHandler) result(ctx context.Context, c *dispatch.Call, p *mcptypes.GetTaskPayloadRequestParams) (*mcptypes.GetTaskPayloadResult, error) {
	rec, err := h.runner.changeFor(ctx, c, p.TaskID, readOnly)
	for err == nil && !rec.Task.Status.Terminal() {
		if rec.Task.Status == StatusInputRequired {
			rec, err = h.askClient(ctx, c, rec.Task)
			continue
		}
		err = h.runner.waitUntil(ctx, c.Router(), p.TaskID, readOnly, func(latest *record) bool {
			rec = latest
			return rec.Task.Status != StatusWorking
		})
	}
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, NotFound(p.TaskID)
	case err != nil:
		return nil, err
	case rec.Task.Status == StatusCancelled:
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "the task was cancelled, and has no result")
	case rec.Task.Status == StatusFailed:
		failure := rec.Task.Error
		return nil, &jsonrpc.Error{Code: failure.Code, Message: failure.Message, Data: failure.Data, Extra: failure.Extra}
	}
	return new(mcptypes.GetTaskPayloadResult(withRelatedTask(rec.Task.Result, p.TaskID))), nil
}

// askClient gets one answer. A refusal fails the task, as it would the plain call.
// A client that has only gone away may ask for the result again.
func (h coreHandler) askClient(ctx context.Context, c *dispatch.Call, task *DetailedTask) (*record, error) {
	key := slices.Min(slices.Collect(maps.Keys(task.InputRequests)))
	asking, withdraw := context.WithCancel(ctx)
	defer withdraw()
	go func() {
		defer withdraw() // once the question is no longer open, as when the task is cancelled
		_ = h.runner.waitUntil(asking, c.Router(), task.TaskID, readOnly, func(rec *record) bool { return rec.Task.InputRequests[key] == nil })
	}()
	answer, err := request(asking, c, task.TaskID, task.InputRequests[key])
	switch {
	case err == nil:
		return h.runner.changeFor(ctx, c, task.TaskID, takeAnswers(c, mcptypes.InputResponses{key: answer}))
	case asking.Err() != nil:
		return h.runner.changeFor(ctx, c, task.TaskID, readOnly)
	case errors.Is(err, dispatch.ErrClosed):
		return nil, err
	}
	cause := fmt.Errorf("asking the client for %s: %w", peertext.Quote(key), err)
	return h.runner.changeFor(ctx, c, task.TaskID, func(rec *record) error { return rec.fail(cause) })
}

func request(ctx context.Context, c *dispatch.Call, taskID string, question mcptypes.InputRequest) (answer []byte, err error) {
	text, err := json.Marshal(question)
	if err != nil {
		return nil, err
	}
	var related mcptypes.InputRequests
	if err := related.UnmarshalJSON(rawjson.With(nil, withRelatedTask(text, taskID, "params"), "question")); err != nil {
		return nil, err
	}
	method, params := features.SplitInputRequest(related["question"])
	result, err := c.Request(ctx, method, params)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// withRelatedTask names the task in the _meta of the object at a path.
func withRelatedTask(text []byte, id string, path ...string) []byte {
	related, _ := mcptypes.RelatedTaskMetadata{TaskID: id}.MarshalJSON() // the id was read from JSON
	return rawjson.With(text, related, append(path, "_meta", keyRelatedTask)...)
}
