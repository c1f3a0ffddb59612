package dispatch

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

type constantError string

func (e constantError) Error() string { return string(e) }

const (
	// ErrClosed says that the connection or subscription has ended.
	ErrClosed constantError = "dispatch: closed"
	// ErrCancelled is the [context.Cause] of a handler whose request the peer cancelled.
	ErrCancelled constantError = "dispatch: the peer cancelled the request"
	// ErrUnreachable says that nothing can carry a message to the peer, or its answer back.
	ErrUnreachable constantError = "dispatch: the peer cannot be reached"
	// ErrSessionLost is what a [Carrier] wraps when a legacy server has
	// forgotten the session, and so did not serve the request.
	ErrSessionLost constantError = "dispatch: the server has ended the session"
)

// Errorf returns an error that reaches the peer with the given code, such as
// [tables.CodeInvalidParams].
func Errorf(code int64, format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// errorObject returns what the peer is told of err.
func errorObject(err error) *jsonrpc.Error {
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	switch {
	case ok && rpc == nil:
		return Errorf(jsonrpc.CodeInternalError, "the handler returned a nil *jsonrpc.Error as its error")
	case ok && !rpc.Received():
		return rpc
	}
	return Errorf(jsonrpc.CodeInternalError, "%v", err)
}

func invalidParams(err error) *jsonrpc.Error {
	return Errorf(jsonrpc.CodeInvalidParams, "invalid params: %v", err)
}

func headerMismatch(err error) *jsonrpc.Error {
	return Errorf(tables.CodeHeaderMismatch, "%v", err)
}

// notServed explains why a row, which may be unknown or not live, has no handler.
func notServed(method string, row tables.Row) *jsonrpc.Error {
	switch row.Status {
	case tables.Removed:
		return Errorf(jsonrpc.CodeMethodNotFound, "method %s was removed in %s: %s; in its place: %s", peertext.Quote(method), row.Since, row.Reason, row.Replacement)
	case tables.NotYet, tables.Outdated:
		return Errorf(jsonrpc.CodeMethodNotFound, "method %s is not available at %s: %s", peertext.Quote(method), row.Revision, row.Reason)
	}
	return Errorf(jsonrpc.CodeMethodNotFound, "method %s is not served", peertext.Quote(method))
}

// panicked describes a recovered panic for the log. The peer gets only errPanicked.
func panicked(method string, value any) error {
	return fmt.Errorf("dispatch: panic while handling %s: %v\n%s", peertext.Quote(method), value, debug.Stack())
}

const (
	internalErrorText               = "internal error"
	errPanicked       constantError = internalErrorText
)

func list[S ~string](items []S) string {
	return strings.Join(texts(items), ", ")
}

func texts[S ~string](items []S) []string {
	out := make([]string, len(items))
	for i, item := range items {
		out[i] = string(item)
	}
	return out
}
