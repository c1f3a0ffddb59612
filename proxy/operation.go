package proxy

import (
	"context"
	"slices"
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
	mayAsk    bool // its client is modern, and can be asked for input in this request

	// These are set as it begins.
	conn   *connection
	began  time.Time
	ctx    context.Context
	cancel context.CancelCauseFunc

	call         atomic.Pointer[dispatch.Call] // nil between two calls
	outbox       outbox
	lastProgress atomic.Pointer[time.Time]
	sent         []jsonrpc.ID // the ids that the server was sent it under

	// The rest is for one that is suspendable.
	questions chan *question
	asked     int           // guarded by the pool
	done      chan struct{} // closed once result and err are set
	result    codec.Value
	err       error
}

// begin finds a connection for an operation of the call's client. The caller must run it, and then release the connection.
func (p *Proxy) begin(ctx context.Context, c *dispatch.Call, op *operation) error {
	n := p.needOf(ctx, c)
	n.operation, op.client, op.overHTTP = op, n.client, n.overHTTP
	_, err := p.pool.acquire(ctx, n)
	return err
}

// beginOn counts the operation as under way. It needs the pool's lock.
func (op *operation) beginOn(ctx context.Context, conn *connection) {
	op.conn, op.began = conn, time.Now()
	if op.suspendable() {
		ctx = context.WithoutCancel(ctx)
		op.questions, op.done = make(chan *question), make(chan struct{})
	}
	op.ctx, op.cancel = context.WithCancelCause(ctx)
	conn.operations, conn.hasServed = append(conn.operations, op), true
}

// suspendable reports whether the operation takes a legacy server's questions to a modern client, and so may outlast its call.
func (op *operation) suspendable() bool { return op.mayAsk && !op.conn.modern() }

// operationKey finds, in a context, the operation that a server's message belongs to.
type operationKey struct{}

func (conn *connection) operationOf(ctx context.Context) *operation {
	// A proxy in front of another in the same process passes on its context.
	if op, ok := ctx.Value(operationKey{}).(*operation); ok && op.conn == conn {
		return op
	}
	return nil
}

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
	var passThrough, progress dispatch.RequestOption // which may stay nil
	if conn.proxy.config.CheckSchemas == nil && !op.suspendable() {
		passThrough = dispatch.WithPassThrough(c)
	}
	if !c.Meta().GetProgressToken().IsZero() {
		progress = dispatch.WithProgress(op.relayProgress)
	}
	return []dispatch.RequestOption{dispatch.WithoutAnswering(), dispatch.WithCapabilities(declared), dispatch.WithLogLevel(level), passThrough, progress}
}

func (op *operation) relayProgress(progress *mcptypes.ProgressNotificationParams) {
	op.lastProgress.Store(new(time.Now()))
	op.notify(tables.MethodProgress, progress)
}

// run takes an operation that has begun to its end. c is its first call.
func (op *operation) run(c *dispatch.Call, params codec.Value) (codec.Value, error) {
	defer op.cancel(nil)
	ctx := context.WithValue(op.ctx, operationKey{}, op)
	result, err := op.conn.client.Request(ctx, op.method, params, op.options(c)...)
	op.end(params, result, err)
	switch {
	case err != nil && context.Cause(ctx) == errTimeout:
		err = errTimeout
	case err == nil && !op.conn.modern() && !isLegacy(c.Revision()):
		addServerInfo(result, &op.conn.server.Info)
	}
	return result, err
}

// end takes the operation off its connection, which keeps what the server may still have of it.
func (op *operation) end(params, result codec.Value, err error) {
	conn, unanswered := op.conn, op.sent
	if len(unanswered) > 0 && isResponse(err) {
		unanswered = unanswered[:len(unanswered)-1]
	}
	conn.proxy.pool.change(func() {
		conn.operations = slices.DeleteFunc(conn.operations, func(other *operation) bool { return other == op })
		conn.noteUnanswered(op, unanswered)
		if err == nil && conn.keepsState() {
			conn.tasks.note(params, result)
		}
	})
	if len(unanswered) > 0 && conn.pipe && !conn.pinging.Swap(true) {
		go conn.replaceIfFrozen()
	}
}

// isResponse reports whether a request ended with the server's response or refusal.
func isResponse(err error) bool {
	return err == nil || is[*jsonrpc.Error](err) || is[*codec.Error](err) || refusalOf(err) != nil
}
