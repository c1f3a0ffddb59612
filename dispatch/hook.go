package dispatch

import (
	"context"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A RequestHook sees each request that a [Router] or a [Client] receives or
// sends, exactly once. That includes those that no handler or middleware sees:
// a frame that is refused, and a result that cannot be encoded. A retry is a
// request of its own, and a notification is none.
//
// Either function may be nil. They are called concurrently for different
// requests, at times on the goroutine that reads frames, so they must not block.
type RequestHook struct {
	// Start is called before the request is handled or sent. It returns ctx or a
	// context derived from it, which the handler or the transport gets.
	Start func(ctx context.Context, r *RequestInfo) context.Context
	// Done is called with the context that Start returned, once the outcome is
	// known. For a received request that is before the response is written.
	Done func(ctx context.Context, r *RequestInfo)
}

// RequestInfo describes a request to a [RequestHook], which must not change it,
// except by setting the Trace of an outgoing one.
type RequestInfo struct {
	// Outgoing reports that this side sends the request.
	Outgoing bool
	// Method is "" for a frame that could not be read that far.
	Method string
	// Known reports that the table has the method. If not, it may be any text.
	Known bool
	// Revision is "" for a request that was refused before it had one.
	Revision eras.Revision
	ID       jsonrpc.ID
	// Name is the name of the tool or prompt, or the URI of the resource, that the
	// request is about, if any.
	Name string
	// Params may be nil, as they are for a request that was refused.
	Params codec.Value
	// Trace is the trace context in the request's _meta. What Start sets in that
	// of an outgoing request is sent with it.
	Trace TraceContext
	// HTTP reports that the request travels over HTTP.
	HTTP bool
	// Header is the [Inbound.Header] of a request that a router received.
	Header map[string][]string

	// The other fields are set for Done.

	Outcome  Outcome
	Duration time.Duration
	// Result is nil unless there was one, and the request was answered with it.
	Result codec.Value
	// Err is the whole cause of a refusal, failure or cancellation, even where
	// the peer is told less.
	Err error
	// Response is the error that the request was answered with, if any.
	Response *jsonrpc.Error
}

// An Outcome says how a request ended.
type Outcome string

// The outcomes.
const (
	// OutcomeOK is any result but the next two.
	OutcomeOK Outcome = "ok"
	// OutcomeToolError is a tool's result with isError.
	OutcomeToolError Outcome = "tool_error"
	// OutcomeInputRequired is a result after which the client may retry.
	OutcomeInputRequired Outcome = "input_required"
	// OutcomeRefused is a received request that no handler saw, since it broke a
	// rule of the protocol or a limit.
	OutcomeRefused Outcome = "refused"
	// OutcomeError is any other error response, or a failure to get a response.
	OutcomeError Outcome = "error"
	// OutcomeCancelled is a request that its sender gave up, or a received one
	// whose connection closed first.
	OutcomeCancelled Outcome = "cancelled"
)

func outcomeOf(result codec.Value) Outcome {
	switch result := result.(type) {
	case *mcptypes.InputRequiredResult:
		return OutcomeInputRequired
	case *passedResult:
		if result.isError {
			return OutcomeToolError
		}
	case *mcptypes.CallToolResult:
		if result.GetIsError() {
			return OutcomeToolError
		}
	}
	return OutcomeOK
}
