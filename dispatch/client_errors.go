package dispatch

import (
	"errors"

	"github.com/mcpwire/mcpwire/jsonrpc"
)

const (
	// ErrStreamBroken says that the connection failed or ended before the response
	// came, so the server may or may not have served the request. A [Client]
	// returns it once it has sent the request as often as is safe: see [WithIdempotent].
	ErrStreamBroken constantError = "dispatch: the connection to the server broke"
	// ErrFeedEnded says that the server ended a subscription gracefully, as it
	// does when it shuts down. See [WithFeedEndError].
	ErrFeedEnded constantError = "dispatch: the server ended the feed"

	// errNotSent marks a request whose link was dropped before it could go out.
	errNotSent constantError = "dispatch: the request was not sent"
)

// A statusError is a carrier's error for an HTTP status other than success.
type statusError interface {
	error
	HTTPStatus() int
}

// httpStatus returns the status that err came with, or 0.
func httpStatus(err error) int {
	if status, ok := errors.AsType[statusError](err); ok {
		return status.HTTPStatus()
	}
	return 0
}

// An httpRefusal is a JSON-RPC error that came with an HTTP error status.
type httpRefusal struct {
	rpc    *jsonrpc.Error
	status error
	// hasID reports that it named the request, and so is the server's response to it.
	hasID bool
}

func (e *httpRefusal) Error() string   { return e.rpc.Error() }
func (e *httpRefusal) Unwrap() []error { return []error{e.rpc, e.status} }

// forCaller makes the server's response the plain *jsonrpc.Error that [Do] promises.
func forCaller(err error) error {
	if refusal, ok := err.(*httpRefusal); ok && refusal.hasID {
		return refusal.rpc
	}
	return err
}

// errorCode returns the code of the JSON-RPC error in err, or 0.
func errorCode(err error) int64 {
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return rpc.Code
	}
	return 0
}
