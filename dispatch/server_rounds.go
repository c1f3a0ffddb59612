package dispatch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// resultOf runs the handler, as often as a legacy peer's input takes.
func (c *Call) resultOf(ctx context.Context, params codec.Value) (codec.Value, error) {
	params, err := c.resume(ctx, params)
	for err == nil {
		var result codec.Value
		if result, err = c.runHandler(ctx, params); err != nil {
			break
		}
		need, ok := result.(*mcptypes.InputRequiredResult)
		if !ok || need == nil {
			return result, nil
		}
		if err = c.checkInputRequired(ctx, need, params); err != nil {
			break
		}
		if c.Revision().Era() == eras.Modern {
			return c.suspend(ctx, need)
		}
		params, err = c.nextRound(ctx, need, params)
	}
	return nil, err
}

func (c *Call) runHandler(ctx context.Context, params codec.Value) (codec.Value, error) {
	result, err := unwrapInterim(c.conn.router.chain(ctx, c, params))
	if err != nil {
		return nil, err
	}
	if result, err = typedResult(&c.route.row, params, result); err != nil {
		return nil, c.unsendable(ctx, err)
	}
	return result, nil
}

// resume takes in the state and answers of a retry. The handler sees the state
// in its params as it was before it was sealed.
func (c *Call) resume(ctx context.Context, params codec.Value) (codec.Value, error) {
	if !c.retried {
		return params, nil
	}
	responses := field[mcptypes.InputResponses](params, fieldInputResponses)
	state := field[*string](params, fieldRequestState)
	if responses == nil || state == nil {
		return params, nil
	}
	if c.Revision().Era() == eras.Legacy {
		*responses, *state = nil, nil // no legacy peer was given state, so this has no seal
		return params, nil
	}
	var carried roundState
	if *state != nil {
		var err error
		if carried, err = c.conn.router.sealer.open(ctx, c, **state); err != nil {
			return nil, err
		}
	}
	*state, c.input = carried.State, carried.join(*responses)
	return params, nil
}

// A roundState is what one round leaves to the next.
type roundState struct {
	State   *string                 `json:"state,omitzero"`
	Answers mcptypes.InputResponses `json:"answers,omitempty"`
}

func (c *Call) stateAfter(need *mcptypes.InputRequiredResult) roundState {
	in := c.inputs()
	carried := roundState{State: need.RequestState, Answers: in.kept}
	if need == in.wanted {
		carried.State = in.state
	}
	for key := range need.InputRequests {
		delete(carried.Answers, key)
	}
	return carried
}

// join starts a round. A new answer cannot replace one that was carried.
func (carried roundState) join(responses mcptypes.InputResponses) *input {
	answers := mcptypes.InputResponses{}
	maps.Copy(answers, responses)
	maps.Copy(answers, carried.Answers)
	return &input{answers: answers, state: carried.State, kept: carried.Answers}
}

// checkInputRequired refuses, alike in both eras, to ask what cannot be asked.
func (c *Call) checkInputRequired(ctx context.Context, need *mcptypes.InputRequiredResult, params codec.Value) error {
	if _, ok := withInput(params, nil, nil); !ok {
		return c.unsendable(ctx, errors.New("the method cannot ask for input"))
	}
	err := c.RequireInput(need.InputRequests)
	if _, forPeer := err.(*jsonrpc.Error); err != nil && !forPeer {
		return c.unsendable(ctx, err)
	}
	return err
}

// suspend returns the result that a modern client retries with.
func (c *Call) suspend(ctx context.Context, need *mcptypes.InputRequiredResult) (codec.Value, error) {
	carried, result := c.stateAfter(need), *need
	if carried.State == nil && len(carried.Answers) == 0 && len(need.InputRequests) > 0 {
		return &result, nil
	}
	sealed, err := c.conn.router.sealer.seal(ctx, c, carried)
	result.RequestState = &sealed
	return &result, err
}

// nextRound asks a legacy peer, and returns the params that a modern one would retry with.
func (c *Call) nextRound(ctx context.Context, need *mcptypes.InputRequiredResult, params codec.Value) (codec.Value, error) {
	if c.round == maxRounds {
		return nil, fmt.Errorf("the handler still needs input after %d rounds", maxRounds)
	}
	var responses mcptypes.InputResponses
	for _, key := range slices.Sorted(maps.Keys(need.InputRequests)) {
		method, params, _ := splitInputRequest(key, need.InputRequests[key]) // checkInputRequired has tried it
		answer, err := c.request(ctx, &request{method: method, params: params, reader: textReader{}})
		if err != nil {
			return nil, fmt.Errorf("asking the client for %s: %w", peertext.Quote(key), err)
		}
		if responses == nil {
			responses = mcptypes.InputResponses{}
		}
		responses[key] = answer.(*Raw).text()
	}
	carried := c.stateAfter(need)
	c.input = carried.join(responses)
	c.mu.Lock()
	c.round++
	c.mu.Unlock()
	params, _ = withInput(params, responses, carried.State)
	return params, nil
}
