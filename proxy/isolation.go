package proxy

import (
	"context"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A server need not say which call a question or a log belongs to. Two rules keep
// one client's from another on a shared connection, whatever the timing:
//
//   - Such a message goes to a client only if every call that the server may be
//     working on, given up or not, is that client's.
//   - So that this holds when it matters, a legacy connection serves one client at
//     a time while that client awaits questions or logs, or has given up a call.
//
// The methods of this file that take no lock need the pool's.

// An abandonedCall is a request that the server has been sent and has not
// answered, though nobody waits for it. Only a response shows that it is over.
type abandonedCall struct {
	client *dispatch.Conn // nil if it will not be heard from again
	id     jsonrpc.ID     // zero if the response would not be recognized
}

// maxAbandoned bounds those that a connection tells apart.
const maxAbandoned = 64

// suits reports whether a connection could serve the need once its calls under way are over.
func (conn *connection) suits(n *need) bool {
	if !conn.shared() || conn.modern() {
		return true
	}
	return (n.notification || conn.openedFor.capabilities() == n.capabilities()) && !conn.abandonedByOther(n.client)
}

// admits reports whether a connection that suits the need can serve it now.
func (conn *connection) admits(n *need) bool {
	if !conn.shared() || conn.modern() || n.operation == nil {
		return true
	}
	return !slices.ContainsFunc(conn.operations, func(other *operation) bool {
		return other.client != n.client && (other.exclusive || n.operation.exclusive)
	})
}

func (conn *connection) abandonedByOther(client *dispatch.Conn) bool {
	return slices.ContainsFunc(conn.abandoned, func(call abandonedCall) bool { return call.client != client })
}

// quarantined reports that the connection suits nobody, unless a late response comes.
func (conn *connection) quarantined() bool {
	return slices.ContainsFunc(conn.abandoned, func(call abandonedCall) bool { return call.client == nil }) && !conn.modern()
}

// noteUnanswered keeps the requests of an operation that has ended without their responses.
func (conn *connection) noteUnanswered(op *operation, ids []jsonrpc.ID) {
	if !conn.shared() || !conn.keepsState() {
		return // whose each message is, is never in doubt
	}
	for _, id := range ids {
		call := abandonedCall{op.client, id}
		if op.overHTTP {
			call.client = nil
		}
		conn.abandon(call)
	}
}

func (conn *connection) abandon(call abandonedCall) {
	conn.hasAbandoned.Store(true)
	if len(conn.abandoned) < maxAbandoned {
		conn.abandoned = append(conn.abandoned, call)
		return
	}
	merged := &conn.abandoned[0]
	merged.id = jsonrpc.ID{}
	if merged.client != call.client {
		merged.client = nil
	}
}

// noteLateResponse forgets the abandoned call that a frame answers, if any.
func (conn *connection) noteLateResponse(frame []byte) {
	var id jsonrpc.ID
	if rawjson.Find(frame, "method") != nil || id.UnmarshalJSON(rawjson.Find(frame, "id")) != nil || id.IsZero() {
		return
	}
	conn.proxy.pool.change(func() {
		conn.abandoned = slices.DeleteFunc(conn.abandoned, func(call abandonedCall) bool { return call.id == id })
		conn.hasAbandoned.Store(len(conn.abandoned) > 0)
	})
}

// recipient returns the client that a message which is now being read is for, or
// nil if it may be another's. Only a request's own HTTP stream puts that in ctx.
func (conn *connection) recipient(ctx context.Context) *dispatch.Conn {
	if op := conn.operationOf(ctx); op != nil {
		return op.client
	}
	if len(conn.operations) == 0 {
		return nil
	}
	client := conn.operations[0].client
	if conn.abandonedByOther(client) || slices.ContainsFunc(conn.operations, func(op *operation) bool { return op.client != client }) {
		return nil
	}
	return client
}

type recipientKey struct{}

// noteRecipient settles whom a question is for as it is read. By the time that its
// handler runs, the connection may have passed to another client.
func (conn *connection) noteRecipient(ctx context.Context, request *dispatch.RequestInfo) context.Context {
	if request.Outgoing {
		return ctx
	}
	conn.proxy.pool.mu.Lock()
	defer conn.proxy.pool.mu.Unlock()
	return context.WithValue(ctx, recipientKey{}, conn.recipient(ctx))
}

// operationFor returns the operation on whose stream a message belongs, or nil.
// On a shared connection it must be called as the message is read.
func (conn *connection) operationFor(ctx context.Context) *operation {
	if op := conn.operationOf(ctx); op != nil {
		return op
	}
	conn.proxy.pool.mu.Lock()
	defer conn.proxy.pool.mu.Unlock()
	client := conn.recipient(ctx)
	for _, op := range slices.Backward(conn.operations) {
		if op.client == client && op.call.Load() != nil {
			return op
		}
	}
	return nil
}

// operationToAsk returns the operation that is to carry a question, or nil. It
// spreads them out, for a client allows each request only a few rounds.
func (conn *connection) operationToAsk(ctx context.Context) (chosen *operation) {
	client, _ := ctx.Value(recipientKey{}).(*dispatch.Conn)
	own := conn.operationOf(ctx)
	conn.proxy.pool.mu.Lock()
	defer conn.proxy.pool.mu.Unlock()
	for _, op := range conn.operations {
		if op.client == client && op.suspendable() && (own == nil || own == op) && (chosen == nil || op.asked < chosen.asked) {
			chosen = op
		}
	}
	if chosen != nil {
		chosen.asked++
	}
	return chosen
}
