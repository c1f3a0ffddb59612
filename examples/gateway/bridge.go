package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A question is a legacy server's request on its way to a modern client. The
// server keeps its call open until it has the answer, whereas the client's call
// ends with the question and is made again with the answer. The operation is
// parked in between.
type question struct {
	key    string // of the input request, and the requestState too
	method string
	params codec.Value

	answered chan struct{} // closed once result and err are set
	result   codec.Value
	err      error
}

func (q *question) settle(result codec.Value, err error) {
	q.result, q.err = result, err
	close(q.answered)
}

// A parkedOperation waits for the answer to its question.
type parkedOperation struct {
	*operation
	question *question
	expiry   *time.Timer
}

// takeInput reports whether a request is of a kind that may need input. It
// clears what a retry adds, for which a legacy server has no place.
func takeInput(params codec.Value) bool {
	switch p := params.(type) {
	case *mcptypes.CallToolRequestParams:
		p.InputResponses, p.RequestState = nil, nil
	case *mcptypes.GetPromptRequestParams:
		p.InputResponses, p.RequestState = nil, nil
	case *mcptypes.ReadResourceRequestParams:
		p.InputResponses, p.RequestState = nil, nil
	default:
		return false
	}
	return true
}

// askModern is the server's half of a question.
func (g *gateway) askModern(ctx context.Context, u *upstream, method string, params codec.Value) (codec.Value, error) {
	q := &question{key: rand.Text(), method: method, params: params, answered: make(chan struct{})}
	for e := u.operations.toAsk(ctx); e != nil && ctx.Err() == nil; e = u.operations.toAsk(ctx) {
		select {
		case e.questions <- q:
			select {
			case <-q.answered:
				return q.result, q.err
			case <-ctx.Done():
			}
		case <-e.done:
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	g.dropped(method, errNoRecipient)
	return nil, dispatch.Errorf(tables.CodeMethodNotFound, "the gateway cannot pass on %s: %v", method, errNoRecipient)
}

// bridge is the client's half. It starts the operation, or resumes the one that a retry names.
func (g *gateway) bridge(ctx context.Context, c *dispatch.Call, u *upstream, e *operation, send func(context.Context)) (codec.Value, error) {
	if c.State() != "" {
		return g.resume(ctx, c)
	}
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	e.questions, e.cancel = make(chan *question), cancel
	g.pool.retain(u)
	go func() {
		defer g.pool.release(u)
		defer cancel()
		send(detached)
	}()
	return g.follow(ctx, c, e, nil)
}

func (g *gateway) resume(ctx context.Context, c *dispatch.Call) (codec.Value, error) {
	found, ok := g.parked.LoadAndDelete(c.State())
	if !ok {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "the upstream server no longer waits for this answer: make the call again without requestState")
	}
	p := found.(*parkedOperation)
	p.expiry.Stop()
	p.call.Store(c)
	c.SetState("")
	return g.follow(ctx, c, p.operation, p.question)
}

// follow waits for an operation's result, or for a question that the call has no answer to.
func (g *gateway) follow(ctx context.Context, c *dispatch.Call, e *operation, q *question) (codec.Value, error) {
	for {
		if q != nil {
			answer, err := c.Ask(q.key, q.method, q.params)
			if _, unanswered := errors.AsType[*tables.Interim](err); unanswered {
				g.park(e, q)
				c.SetState(q.key)
				return nil, err
			}
			q.settle(answer, err)
		}
		select {
		case q = <-e.questions:
		case <-e.done:
			return e.result, g.translate(askURLElicitations(c, e.err), c.Revision())
		case <-ctx.Done():
			e.cancel()
			return nil, ctx.Err()
		}
	}
}

func (g *gateway) park(e *operation, q *question) {
	e.call.Store(nil)
	p := &parkedOperation{operation: e, question: q}
	stored := make(chan struct{})
	defer close(stored)
	p.expiry = time.AfterFunc(g.answerTimeout, func() {
		if <-stored; g.parked.CompareAndDelete(q.key, p) {
			err := fmt.Errorf("the client did not answer within %v", g.answerTimeout)
			g.dropped(q.method, err)
			e.cancel()
			q.settle(nil, err)
		}
	})
	g.parked.Store(q.key, p)
}

// askURLElicitations turns the error with which 2025-11-25 sends a user to web pages
// into input requests. The error stands if the client cannot be asked, or has been.
func askURLElicitations(c *dispatch.Call, err error) error {
	var data mcptypes.URLElicitationRequiredErrorData
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || rpc.Code != tables.CodeURLElicitationRequired || data.UnmarshalJSON(rpc.Data) != nil {
		return err
	}
	for i := range data.Elicitations {
		_, asked := c.Ask(fmt.Sprint("visit-", i), tables.MethodElicit, &data.Elicitations[i])
		if need, ok := errors.AsType[*tables.Interim](asked); ok {
			err = need
		}
	}
	return err
}
