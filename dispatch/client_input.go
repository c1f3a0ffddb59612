package dispatch

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// AnswerInput answers input requests with the client's handlers, in the order
// of their keys. [Do] calls it; call it for those that come another way, as a task's do.
func (c *Client) AnswerInput(ctx context.Context, requests mcptypes.InputRequests) (mcptypes.InputResponses, error) {
	return c.answerInput(ctx, requests, nil)
}

// answerInput takes the capabilities that the request declared, if they were not the client's.
func (c *Client) answerInput(ctx context.Context, requests mcptypes.InputRequests, declared *mcptypes.ClientCapabilities) (responses mcptypes.InputResponses, err error) {
	if declared == nil {
		if declared, err = c.capabilities(c.revision()); err != nil {
			return nil, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		if responses == nil {
			responses = mcptypes.InputResponses{}
		}
		if responses[key], err = c.answerOne(ctx, key, requests[key], declared); err != nil {
			return nil, fmt.Errorf("dispatch: answering the input request %s: %w", peertext.Quote(key), err)
		}
	}
	return responses, nil
}

func (c *Client) answerOne(ctx context.Context, key string, request mcptypes.InputRequest, declared *mcptypes.ClientCapabilities) ([]byte, error) {
	method, params, err := splitInputRequest(key, request)
	if err != nil {
		return nil, err
	}
	row := c.row(method, c.revision(), tables.Server)
	if err := checkDeclared(&row, params, declared); err != nil {
		return nil, err
	}
	result, err := c.answer(ctx, &row, params)
	if err != nil {
		return nil, err
	}
	return row.AppendResult(nil, result)
}

// checkDeclared refuses params that need more than the method does, as a URL
// elicitation does, unless the client declared that too.
func checkDeclared(row *tables.Row, params codec.Value, declared *mcptypes.ClientCapabilities) error {
	ofMethod := clientNeeds(row)
	err := require(declared, slices.DeleteFunc(requiredCapabilities(row, params, declared), func(need features.Capability) bool {
		return slices.Contains(ofMethod, need)
	}))
	if rpc, ok := err.(*jsonrpc.Error); ok {
		return Errorf(jsonrpc.CodeInvalidParams, "%s", rpc.Message)
	}
	return err
}

// withFormDefaults returns an accepted form's answer with the default of each field that it lacks.
func withFormDefaults(params, result codec.Value) codec.Value {
	form, _ := params.(*mcptypes.ElicitRequestFormParams)
	answer, _ := result.(*mcptypes.ElicitResult)
	if form == nil || answer == nil || answer.Action != mcptypes.ElicitActionAccept {
		return result
	}
	content := map[string]mcptypes.ElicitValue{}
	for name, schema := range form.RequestedSchema.Properties {
		var value mcptypes.ElicitValue
		text, _ := genrt.MarshalJSON(schema) // a field that cannot be written has no default
		if given := rawjson.Find(text, "default"); given != nil && string(given) != "null" && value.UnmarshalJSON(given) == nil {
			content[name] = value
		}
	}
	if len(content) == 0 {
		return result
	}
	maps.Copy(content, answer.Content)
	filled := *answer
	filled.Content = content
	return &filled
}
