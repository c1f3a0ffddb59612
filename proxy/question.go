package proxy

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A question is a legacy server's request on its way to a modern client. The
// server keeps its call open until it has the answer, whereas the client's call
// ends with the question and is made again with the answer. The operation is
// suspended in between.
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

// A suspendedOperation waits for the answer to its question.
type suspendedOperation struct {
	*operation
	question *question
	expiry   *time.Timer
}

// suspendedPrefix starts the state of a suspended operation, and no modern server's. Every
// replica has the same, so that none takes the retry of another's operation for a new call.
const suspendedPrefix = "mcpwire-proxy/suspended/"

func mayNeedInput(params codec.Value) bool {
	responses, _ := inputOf(params)
	return responses != nil
}

// inputOf returns the members that a retry adds, or nil if the request is not of a kind that has them.
func inputOf(params codec.Value) (*mcptypes.InputResponses, **string) {
	switch p := params.(type) {
	case *mcptypes.CallToolRequestParams:
		return &p.InputResponses, &p.RequestState
	case *mcptypes.GetPromptRequestParams:
		return &p.InputResponses, &p.RequestState
	case *mcptypes.ReadResourceRequestParams:
		return &p.InputResponses, &p.RequestState
	}
	return nil, nil
}

// askModern is the server's half of a question.
func (conn *connection) askModern(ctx context.Context, method string, params codec.Value) (codec.Value, error) {
	q := &question{key: suspendedPrefix + rand.Text(), method: method, params: params, answered: make(chan struct{})}
	for op := conn.operationToAsk(ctx); op != nil && ctx.Err() == nil; op = conn.operationToAsk(ctx) {
		select {
		case op.questions <- q:
			select {
			case <-q.answered:
				return q.result, q.err
			case <-ctx.Done():
			}
		case <-op.done:
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	conn.proxy.log.dropped(method, errNoRecipient)
	return nil, dispatch.Errorf(tables.CodeMethodNotFound, "the proxy cannot pass on %s: %v", method, errNoRecipient)
}

// runSuspendable is the client's half of a question. It starts an operation that may outlast the call.
func (p *Proxy) runSuspendable(ctx context.Context, c *dispatch.Call, op *operation, params codec.Value) (codec.Value, error) {
	responses, state := inputOf(params)
	*responses, *state = nil, nil // a legacy server has no place for them
	go func() {
		defer close(op.done)
		op.result, op.err = op.run(c, params)
	}()
	return p.awaitResult(ctx, c, op, nil)
}

// resume goes on with the operation that a retry names. The router has checked that its user is the same.
func (p *Proxy) resume(ctx context.Context, c *dispatch.Call) (codec.Value, error) {
	found, ok := p.suspended.LoadAndDelete(c.State())
	if !ok {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "the upstream server no longer waits for this answer: make the call again without requestState")
	}
	suspended := found.(*suspendedOperation)
	suspended.expiry.Stop()
	suspended.call.Store(c)
	c.SetState("")
	p.pool.change(func() { suspended.conn.holders++ })
	defer suspended.outbox.flush(ctx)
	defer p.pool.release(suspended.conn)
	return p.awaitResult(ctx, c, suspended.operation, suspended.question)
}

// awaitResult waits for an operation's result, or for a question that the call has no answer to.
func (p *Proxy) awaitResult(ctx context.Context, c *dispatch.Call, op *operation, q *question) (codec.Value, error) {
	for {
		if q != nil {
			answer, err := c.Ask(q.key, q.method, q.params)
			if is[*tables.Interim](err) {
				p.suspend(op, q)
				c.SetState(q.key)
				return nil, err
			}
			q.settle(answer, err)
		}
		select {
		case q = <-op.questions:
		case <-op.done:
			return op.result, askURLElicitations(c, op.err)
		case <-ctx.Done():
			op.cancel(nil)
			return nil, ctx.Err()
		}
	}
}

func (p *Proxy) suspend(op *operation, q *question) {
	op.call.Store(nil)
	suspended := &suspendedOperation{operation: op, question: q}
	stored := make(chan struct{})
	defer close(stored)
	suspended.expiry = time.AfterFunc(p.config.AnswerTimeout, func() {
		<-stored
		if p.suspended.CompareAndDelete(q.key, suspended) {
			err := fmt.Errorf("the client did not answer within %v", p.config.AnswerTimeout)
			p.log.dropped(q.method, err)
			op.cancel(nil)
			q.settle(nil, err)
		}
	})
	p.suspended.Store(q.key, suspended)
}
