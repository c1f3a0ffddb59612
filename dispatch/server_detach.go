package dispatch

import (
	"context"
	"fmt"
	"maps"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// maxDetachedRounds is more than [maxRounds], since such work may go on for hours.
const maxDetachedRounds = 100

// Detached is work that goes on after its request has been answered, as a task's does.
type Detached struct {
	// Work is like a handler. Its Call describes the same request and has the answers
	// and state that it had, but reaches no peer: logs are dropped and requests fail.
	Work func(ctx context.Context, c *Call) (codec.Value, error)
	// Ask gets the answers to what Work has asked for with [Ask]. Work then runs again.
	Ask func(ctx context.Context, requests mcptypes.InputRequests) (mcptypes.InputResponses, error)
	// Progress, if set, is told of what Work reports.
	Progress func(report *mcptypes.ProgressNotificationParams)
}

// Detach returns a function that does the work, and may be run once, on any
// goroutine, after the handler has returned. Its result is downgraded, and its
// error is a [*jsonrpc.Error], just as the router would have sent them.
func (c *Call) Detach(d Detached) func(ctx context.Context) (codec.Value, error) {
	in := c.inputs()
	detached := &Call{
		conn: c.conn, route: c.route, id: c.id, header: c.header, meta: c.meta, session: c.session,
		input:    &input{answers: in.answers, state: in.state, kept: maps.Clone(in.kept)},
		detached: &d, finished: true,
	}
	return func(ctx context.Context) (codec.Value, error) {
		r := detached.conn.router
		detached.ctx = ctx
		result, err := detached.runDetached(ctx)
		if err != nil {
			r.reportIfHidden(ctx, err)
			return nil, r.errorFor(detached.Revision(), err)
		}
		return r.downgrade(ctx, &detached.route.row, result), nil
	}
}

func (c *Call) runDetached(ctx context.Context) (_ codec.Value, err error) {
	defer c.conn.router.recoverPanic(ctx, c.Method(), &err)
	for round := 0; ; round++ {
		result, err := unwrapInterim(c.detached.Work(ctx, c))
		need, ok := result.(*mcptypes.InputRequiredResult)
		if err != nil || !ok || need == nil {
			return result, err
		}
		if round == maxDetachedRounds {
			return nil, fmt.Errorf("the handler still needs input after %d rounds", maxDetachedRounds)
		}
		var responses mcptypes.InputResponses
		if err = c.RequireInput(need.InputRequests); err == nil && len(need.InputRequests) > 0 {
			responses, err = c.detached.Ask(ctx, need.InputRequests)
		}
		if err != nil {
			return nil, err
		}
		c.input = c.stateAfter(need).join(responses)
	}
}

func (d *Detached) notify(params codec.Value) {
	if report, _ := params.(*mcptypes.ProgressNotificationParams); report != nil && d.Progress != nil {
		d.Progress(report)
	}
}
