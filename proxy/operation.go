package proxy

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// An operation is a client's request while the server works on it. To a modern
// client it may be several calls, with a question between each and the next.
type operation struct {
	method    string
	client    *dispatch.Conn
	overHTTP  bool
	exclusive bool // its client awaits questions or logs
	conn      *connection

	call         atomic.Pointer[dispatch.Call] // nil between two calls
	outbox       outbox
	lastProgress atomic.Pointer[time.Time]
	sent         []jsonrpc.ID // the ids that the server was sent it under

	// The rest is for an operation that takes a legacy server's questions to a modern client.
	questions chan *question
	cancel    context.CancelFunc
	asked     int           // guarded by the pool
	done      chan struct{} // closed once result and err are set
	result    codec.Value
	err       error
}

// operationKey finds, in a context, the operation that a server's message belongs to.
type operationKey struct{}

func (conn *connection) operationOf(ctx context.Context) *operation {
	// A proxy in front of another in the same process passes on its context.
	if op, ok := ctx.Value(operationKey{}).(*operation); ok && op.conn == conn {
		return op
	}
	return nil
}

var errTimeout = errors.New("the upstream server did not answer in time")

// options says what the server is told of a call beside its params. A modern
// server's need for input is a result like any other: the router puts it to a client of either era.
func (op *operation) options(c *dispatch.Call) []dispatch.RequestOption {
	conn := op.conn
	declared, level := conn.declared, mcptypes.LoggingLevel("")
	if !isLegacy(c.Revision()) {
		declared = c.ClientCapabilities()
	} else if conn.shared() {
		declared = new(mcptypes.ClientCapabilities)
	}
	if conn.modern() {
		level = c.LogLevel()
	} else if conn.shared() && c.LogLevel() != "" {
		level = mcptypes.LoggingLevelDebug // one level must do for all, and the router filters
	}
	return []dispatch.RequestOption{dispatch.WithoutAnswering(), dispatch.WithCapabilities(declared), dispatch.WithLogLevel(level)}
}

// run takes an operation that has begun to its end. c is its first call.
func (op *operation) run(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
	conn, timeout := op.conn, op.conn.proxy.config.Timeout
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(timeout, func() { op.expire(ctx, cancel) }).Stop()
	opts := op.options(c)
	if !c.Meta().GetProgressToken().IsZero() {
		opts = append(opts, dispatch.WithProgress(func(progress *mcptypes.ProgressNotificationParams) {
			op.lastProgress.Store(new(time.Now()))
			op.notify(tables.MethodProgress, progress)
		}))
	}
	result, err := conn.client.Request(context.WithValue(ctx, operationKey{}, op), op.method, params, opts...)
	unanswered := op.sent
	if len(unanswered) > 0 && isResponse(err) {
		unanswered = unanswered[:len(unanswered)-1]
	}
	conn.end(op, unanswered)
	if err != nil && context.Cause(ctx) == errTimeout {
		err = errTimeout
	}
	return result, err
}

// expire gives up the operation once the server has been silent for too long,
// and not because it awaited an answer.
func (op *operation) expire(ctx context.Context, cancel context.CancelCauseFunc) {
	conn, timeout := op.conn, op.conn.proxy.config.Timeout
	for {
		var left time.Duration
		if conn.questions.Load() > 0 {
			left = timeout
		}
		for _, last := range []*time.Time{op.lastProgress.Load(), conn.lastAnswer.Load()} {
			if last != nil {
				left = max(left, timeout-time.Since(*last))
			}
		}
		if left == 0 {
			cancel(errTimeout)
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(left):
		}
	}
}

// isResponse reports whether a request ended with the server's response or refusal.
func isResponse(err error) bool {
	return err == nil || is[*jsonrpc.Error](err) || is[*codec.Error](err) || refusalOf(err) != nil
}
