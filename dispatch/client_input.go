package dispatch

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// AnswerInput answers input requests with the client's handlers, in the order
// of their keys. [Do] calls it; call it for those that come another way, as a task's do.
func (c *Client) AnswerInput(ctx context.Context, requests mcptypes.InputRequests) (responses mcptypes.InputResponses, err error) {
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		if responses == nil {
			responses = mcptypes.InputResponses{}
		}
		if responses[key], err = c.answerOne(ctx, key, requests[key]); err != nil {
			return nil, fmt.Errorf("dispatch: answering the input request %s: %w", peertext.Quote(key), err)
		}
	}
	return responses, nil
}

func (c *Client) answerOne(ctx context.Context, key string, request mcptypes.InputRequest) ([]byte, error) {
	method, params, err := splitInputRequest(key, request)
	if err != nil {
		return nil, err
	}
	row := c.row(method, c.revision(), tables.Server)
	result, err := c.answer(ctx, &row, params)
	if err != nil {
		return nil, err
	}
	return row.AppendResult(nil, result)
}
