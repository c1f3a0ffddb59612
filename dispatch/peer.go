package dispatch

import (
	"context"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Peer can be sent requests: a [*Client]'s server, or the legacy client of a
// [*Call] or a [*Conn].
type Peer interface {
	Notifier
	// Request is [Do] without static types. The params have the row's type, or
	// are a [*Raw], or nil for none. It returns any of the row's results, and a
	// *Raw for a method that the table does not know.
	Request(ctx context.Context, method string, params codec.Value, opts ...RequestOption) (codec.Value, error)

	request(ctx context.Context, req *request) (codec.Value, error)
}

// A Notifier can be sent notifications: a [Peer] or a [*Subscription].
type Notifier interface {
	// Notify is the function [Notify] without static types.
	Notify(ctx context.Context, method string, params codec.Value) error
}

// Do sends a request and returns its result. It does not change params, which
// may be nil if they need no member. When ctx is done it cancels the request.
//
// The peer's error is a [*jsonrpc.Error], and a result other than the ordinary
// one a [*tables.Interim]. A [Client] answers input-required results itself.
func Do[P, R codec.Value](ctx context.Context, to Peer, m tables.Request[P, R], params P, opts ...RequestOption) (R, error) {
	req := newRequest(m.Method(), params, opts)
	req.reader = typedReader[P, R]{m}
	result, err := to.request(ctx, req)
	typed, _ := result.(R)
	return typed, err
}

// Notify sends a notification. Its params may be nil if they need no member.
func Notify[P codec.Value](ctx context.Context, to Notifier, m tables.Notification[P], params P) error {
	return to.Notify(ctx, m.Method(), params)
}

// A request is one that this side sends.
type request struct {
	method string
	params codec.Value
	sent   codec.Value // the params as a Client last sent them
	reader resultReader

	progress     func(*mcptypes.ProgressNotificationParams)
	logLevel     mcptypes.LoggingLevel
	capabilities *mcptypes.ClientCapabilities
	bindings     *headers.Bindings
	passTo       *Call
	keepInput    bool
	idempotent   bool
	refetch      bool
	feed         feedOptions
	listener     *listener // of a subscriptions/listen
}

func newRequest(method string, params codec.Value, opts []RequestOption) *request {
	req := &request{method: method, params: params, reader: rowReader{}}
	for _, opt := range opts {
		if opt != nil {
			opt(req)
		}
	}
	return req
}

// A RequestOption adjusts one request. All but [WithProgress] concern a [Client] only.
type RequestOption func(*request)

// WithProgress asks for progress. The reports reach f in order, on the
// goroutine that reads them, so f must not wait for the peer.
func WithProgress(f func(*mcptypes.ProgressNotificationParams)) RequestOption {
	return func(r *request) { r.progress = f }
}

// WithLogLevel asks for logs from that level up. A legacy server has one level
// for the whole session, so there it stays in force.
func WithLogLevel(level mcptypes.LoggingLevel) RequestOption {
	return func(r *request) { r.logLevel = level }
}

// WithCapabilities declares these, and not the client's, to a modern server.
func WithCapabilities(capabilities *mcptypes.ClientCapabilities) RequestOption {
	return func(r *request) { r.capabilities = capabilities }
}

// WithBindings says which of a tool's arguments go in Mcp-Param-* headers,
// which a client otherwise learns from tools/list.
func WithBindings(bindings *headers.Bindings) RequestOption {
	return func(r *request) { r.bindings = bindings }
}

// WithoutAnswering returns an input-required result to the caller, who may pass it on.
func WithoutAnswering() RequestOption { return func(r *request) { r.keepInput = true } }

// cancelRequest tells the peer that a request was given up. It must not hold
// up the caller for long, whose ctx is done.
func (e *endpoint) cancelRequest(ctx context.Context, send SendFunc, rev eras.Revision, abandoned *waiter) {
	if frame, err := e.cancellation(ctx, rev, abandoned.id); err == nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), bestEffortTimeout)
		defer cancel()
		_ = send(ctx, frame) // cancelling is best effort, and the caller has its error
	}
}

const bestEffortTimeout = time.Second
