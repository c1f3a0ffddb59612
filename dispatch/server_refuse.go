package dispatch

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// refuse answers with an error a request, or a frame that may have been one.
func (j *Job) refuse(ctx context.Context, method string, err error, status int) {
	ctx = j.startObserving(ctx, method)
	frame, _ := j.call.conn.router.appendError(ctx, nil, j.refusalRevision(), j.call.id, err)
	j.observed.refused(err)
	j.settle(Reply{Frame: frame, Status: status})
}

// refusalRevision is the best guess for a frame that may not have named one.
func (j *Job) refusalRevision() eras.Revision {
	c := &j.call
	if c.route != nil {
		return c.Revision()
	}
	version, _ := versionHeader(c.header)
	return c.conn.guessRevision(version, isModern(version))
}

// dropNotification deals with a notification that the gate did not admit. One
// that merely has no handler is ignored, as JSON-RPC wants.
func (j *Job) dropNotification(ctx context.Context, method string, err error) {
	c := &j.call
	unhandled := errorObject(err).Code == jsonrpc.CodeMethodNotFound
	if unhandled && (isVendor(&c.route.row) || c.route.row.Live() && c.route.row.Kind == tables.KindNotification) {
		j.settle(Reply{Status: statusAccepted})
		return
	}
	if !unhandled && err != ErrClosed && c.route != nil {
		c.conn.router.report(ctx, fmt.Errorf("dispatch: dropped the notification %s: %w", peertext.Quote(method), err))
	}
	j.drop(ctx, err)
}

// drop refuses a notification or a response. Neither may be answered, but the
// body of an HTTP error may say what was wrong.
func (j *Job) drop(ctx context.Context, err error) {
	reply := Reply{Status: statusBadRequest}
	if j.call.header != nil && !j.batched {
		reply.ErrorBody, _ = j.call.conn.router.appendError(ctx, nil, j.refusalRevision(), jsonrpc.ID{}, err)
	}
	j.settle(reply)
}

// refusalOf returns the error for a frame that the parser refused, or for [Inbound.Err].
func refusalOf(malformed error) *jsonrpc.Error {
	if _, parsed := errors.AsType[*codec.Error](malformed); parsed {
		return jsonrpc.Refusal(malformed)
	}
	return Errorf(jsonrpc.CodeInvalidRequest, "%v", malformed)
}
