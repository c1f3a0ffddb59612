package dispatch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

func (c *Client) handler(row *tables.Row) ClientHandler {
	if h := c.ownHandler(row); h != nil {
		return h
	}
	if row.Method == tables.MethodPing {
		return func(context.Context, string, codec.Value) (codec.Value, error) { return nil, nil }
	}
	return c.fallback
}

// answerTimeout is how long the server may take to accept a response.
const answerTimeout = time.Minute

// An answerBudget bounds the server's requests from their arrival until their
// responses are written, which a server that does not read can put off.
type answerBudget struct {
	mu           sync.Mutex
	count, bytes int
	exceeded     bool // since it was last empty
}

// take reports whether there is room for a request of that size, and if not, whether it is the first to find none.
func (b *answerBudget) take(size int) (ok, firstRefusal bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.count >= defaultCalls || b.count > 0 && b.bytes+size > codec.DefaultMaxBytes {
		firstRefusal, b.exceeded = !b.exceeded, true
		return false, firstRefusal
	}
	b.count++
	b.bytes += size
	return true, false
}

func (b *answerBudget) release(size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count--
	b.bytes -= size
	b.exceeded = b.exceeded && b.count > 0
}

// receiveRequest answers on another goroutine, so that reading goes on meanwhile.
func (c *Client) receiveRequest(ctx context.Context, from *source, m *incoming, malformed error) {
	l, id, size := m.link, m.ID, m.size
	if l.modern() { // where a client sends no response
		c.report(ctx, fmt.Errorf("dispatch: ignored the request %s, for at %s a server sends none", peertext.Quote(m.Method), l.Revision))
		return
	}
	row, params, refusal := c.paramsOf(m)
	switch {
	case malformed != nil:
		refusal = jsonrpc.Refusal(malformed)
	case !isVendor(&row) && (!row.Live() || row.Kind != tables.KindRequest):
		refusal = notServed(m.Method, row)
	case refusal != nil:
		refusal = invalidParams(refusal)
	case c.handler(&row) != nil:
		refusal = checkDeclared(&row, params, l.declared)
	default:
		refusal = notServed(m.Method, row)
	}
	if refusal != nil {
		params = nil
	}
	ctx, observed := c.startIncoming(ctx, &row, id, params, c.carrier.HTTP())
	run, err := c.admit(ctx, m)
	if err != nil {
		observed.refused(err)
		return
	}
	go func() {
		defer c.answers.release(size)
		frame, result, err := c.response(run.ctx, &row, id, params, refusal)
		switch wanted := l.running.finish(run); {
		case !wanted:
			observed.cancelled(context.Cause(run.ctx))
			return
		case refusal != nil:
			observed.refused(refusal)
		default:
			observed.finish(result, err)
		}
		if err = c.sendResponse(l, id, frame); err == nil || l.ctx.Err() != nil || c.ctx.Err() != nil {
			return
		}
		err = fmt.Errorf("dispatch: answering %s: %w", peertext.Quote(row.Method), err)
		// Unless the server has seen the response and refused it, the request that led here would wait for ever.
		if from.owner != nil && httpStatus(err) == 0 && c.pending.settle(from.owner.id, outcome{err: fmt.Errorf("%w: %w", ErrStreamBroken, err)}) {
			from.abort()
		} else {
			c.report(ctx, err)
		}
	}()
}

// sendResponse tries again over a broken connection, for a server ignores a second response.
func (c *Client) sendResponse(l *link, id jsonrpc.ID, frame []byte) (err error) {
	ctx, cancel := context.WithTimeout(l.ctx, answerTimeout)
	defer cancel()
	for failures := range maxSends {
		err = c.sender(l, "", id)(ctx, frame)
		if !errors.Is(err, ErrStreamBroken) || c.sleep(ctx, backOff(failures)) != nil {
			break
		}
	}
	return err
}

// admit makes room for a server's request. One that finds none gets no response,
// for that would take room too.
func (c *Client) admit(ctx context.Context, m *incoming) (execution, error) {
	ok, firstRefusal := c.answers.take(m.size)
	if !ok {
		err := fmt.Errorf("dispatch: ignoring the server's requests while %d of them, or %d bytes, are unanswered", defaultCalls, codec.DefaultMaxBytes)
		if firstRefusal {
			c.report(ctx, err)
		}
		return execution{}, err
	}
	run, err := m.link.running.start(ctx, m.ID, 0, executionLimit{count: defaultCalls})
	if err != nil {
		c.answers.release(m.size)
		c.report(ctx, fmt.Errorf("dispatch: ignored the request %s: %w", peertext.Quote(m.Method), err))
	}
	return run, err
}

// response returns the frame that answers a request, and the result or error in it.
func (c *Client) response(ctx context.Context, row *tables.Row, id jsonrpc.ID, params codec.Value, refusal error) (frame []byte, result codec.Value, err error) {
	if err = refusal; err == nil {
		result, err = c.answer(ctx, row, params)
	}
	if err == nil {
		frame, err = appendResponse(nil, row, id, result)
	}
	if err != nil {
		frame, _ = c.appendError(ctx, nil, row.Revision, id, err)
	}
	return frame, result, err
}

// answer runs the handler of a server's request or input request.
func (c *Client) answer(ctx context.Context, row *tables.Row, params codec.Value) (result codec.Value, err error) {
	defer c.recoverPanic(ctx, row.Method, &err)
	h := c.handler(row)
	if h == nil {
		return nil, notServed(row.Method, *row)
	}
	if result, err = unwrapInterim(h(ctx, row.Method, params)); err == nil {
		result, err = typedResult(row, params, result)
	}
	if err != nil {
		return nil, err
	}
	if c.ownHandler(row) != nil { // a gateway's fallback passes on another client's answer as it is
		result = withFormDefaults(params, result)
	}
	return c.downgrade(ctx, row, result), nil
}
