package tasks

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// An extensionHandler serves the extension's requests from a Runner's store.
type extensionHandler struct{ runner *Runner }

func (h extensionHandler) Get(ctx context.Context, c *dispatch.Call, p *GetTaskRequestParams) (*GetTaskResult, error) {
	rec, err := h.runner.changeFor(ctx, c, p.TaskID, readOnly)
	if err != nil {
		return nil, err
	}
	return rec.Task.AsResult(), nil
}

func (h extensionHandler) Update(ctx context.Context, c *dispatch.Call, p *UpdateTaskRequestParams) (*UpdateTaskResult, error) {
	_, err := h.runner.changeFor(ctx, c, p.TaskID, takeAnswers(c, p.InputResponses))
	return new(UpdateTaskResult), err
}

// Cancel succeeds for a task that has ended too.
func (h extensionHandler) Cancel(ctx context.Context, c *dispatch.Call, p *CancelTaskRequestParams) (*CancelTaskResult, error) {
	_, err := h.runner.changeFor(ctx, c, p.TaskID, (*record).cancel)
	return new(CancelTaskResult), err
}

// takeAnswers stores the responses that the task waits for, or none if one does not fit its question.
func takeAnswers(c *dispatch.Call, responses mcptypes.InputResponses) edit {
	return func(rec *record) error {
		questions := rec.Task.InputRequests
		taken := rec.Task.Answer(responses)
		if len(taken) == 0 {
			return errUnchanged
		}
		for _, key := range slices.Sorted(maps.Keys(taken)) {
			if err := checkResponse(c, key, questions[key], taken[key]); err != nil {
				return err
			}
		}
		maps.Copy(taken, rec.Answers)
		rec.Answers = taken
		return nil
	}
}

func checkResponse(c *dispatch.Call, key string, question mcptypes.InputRequest, response []byte) error {
	method, params := features.SplitInputRequest(question)
	row, _ := c.Router().Table().Lookup(method, c.Revision(), tables.Server)
	result, err := row.DecodeResult(params, response, c.Router().Options...)
	if err != nil {
		return dispatch.Errorf(tables.CodeInvalidParams, "the input response %s is not valid: %v", peertext.Quote(key), err)
	}
	form, isForm := params.(*mcptypes.ElicitRequestFormParams)
	if answer, ok := result.(*mcptypes.ElicitResult); ok && isForm {
		return dispatch.CheckAnswer(form, answer)
	}
	return nil
}
