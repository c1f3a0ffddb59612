package dispatch

import (
	"fmt"
	"maps"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// input is the state of one round of a call's input requests.
type input struct {
	answers mcptypes.InputResponses // this round's and those kept from earlier ones
	state   *string

	kept   mcptypes.InputResponses // the answers that Ask has used
	wanted *mcptypes.InputRequiredResult
}

func (c *Call) inputs() *input {
	if c.input == nil {
		c.input = new(input)
	}
	return c.input
}

// Ask returns the client's answer to the input request under key. If there is
// none yet it returns an error, and a handler that returns that error is called
// again with the answer. Answers that Ask has returned stay for later rounds.
// To ask several things in one round, call Ask for each and return any of the errors.
// The answer to a form has passed [CheckAnswer].
//
// A modern client is sent an input-required result, and retries. A legacy one
// is sent real requests. Ask and the other input methods of a Call are not for
// concurrent use.
func Ask[P, R codec.Value](c *Call, key string, m tables.Request[P, R], params P) (R, error) {
	answer, err := Input(c, key, m)
	if err != nil {
		return answer, err
	}
	if err := checkAnswer(params, answer); err != nil {
		var none R
		return none, err
	}
	return answer, c.keepOrAsk(key, m.Method(), params)
}

// keepOrAsk keeps the answer under key for later rounds, or else asks for it.
func (c *Call) keepOrAsk(key, method string, params codec.Value) error {
	in := c.inputs()
	if text, answered := in.answers[key]; answered {
		if in.kept == nil {
			in.kept = mcptypes.InputResponses{}
		}
		in.kept[key] = text
		return nil
	}
	request := features.NewInputRequest(method, params)
	if request == nil {
		return fmt.Errorf("dispatch: %s with these params is no input request", method)
	}
	return c.NeedInput(mcptypes.InputRequests{key: request})
}

// Input returns the client's answer under key as m's result, or nil if it gave
// none. An answer of another shape is an invalid-params error. It does not know
// the question, so pass the answer to a form through [CheckAnswer].
func Input[P, R codec.Value](c *Call, key string, m tables.Request[P, R]) (R, error) {
	var params P
	var none R
	text, answered := c.inputs().answers[key]
	if !answered {
		return none, nil
	}
	r := c.conn.router
	answer, err := m.DecodeResult(r.row(m.Method(), c.Revision(), tables.Server), params, text, r.Options...)
	if err != nil {
		return none, invalidAnswer(key, err)
	}
	return answer, nil
}

func invalidAnswer(key string, err error) error {
	return Errorf(jsonrpc.CodeInvalidParams, "the input response %s is not valid: %v", peertext.Quote(key), err)
}

// NeedInput adds to what this round asks of the client, and returns the error
// that the handler must return. With no requests, the client retries at once
// with the state alone.
func (c *Call) NeedInput(requests mcptypes.InputRequests) error {
	in := c.inputs()
	if in.wanted == nil {
		in.wanted = new(mcptypes.InputRequiredResult)
	}
	if in.wanted.InputRequests == nil && len(requests) > 0 {
		in.wanted.InputRequests = mcptypes.InputRequests{}
	}
	maps.Copy(in.wanted.InputRequests, requests)
	return &tables.Interim{Result: in.wanted}
}

// State returns what an earlier round set, or "". The router has checked its
// seal, so the client did not change it.
func (c *Call) State() string {
	if state := c.inputs().state; state != nil {
		return *state
	}
	return ""
}

// SetState sets what [Call.State] returns from now on, in later rounds too. A
// modern client holds it meanwhile and can read it.
func (c *Call) SetState(state string) { c.inputs().state = nonZero(state) }

func splitInputRequest(key string, request mcptypes.InputRequest) (method string, params codec.Value, err error) {
	method, params = features.SplitInputRequest(request)
	if method == "" {
		err = fmt.Errorf("the input request %s is of no known kind", peertext.Quote(key))
	}
	return method, params, err
}
