package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// An endpoint reads and writes the messages of one side. A method that its table
// does not know has a row with no status, and travels as [Raw].
type endpoint struct {
	WireConfig
	table *tables.Table
	side  tables.Sender

	earlyOptions []codec.Option // for decoding a frame before its revision is sure
}

func newEndpoint(config WireConfig, t *tables.Table, side tables.Sender) endpoint {
	if config.OnError == nil {
		config.OnError = func(_ context.Context, err error) { log.Print(err) }
	}
	early := config.Options
	if genrt.Apply(early).Report != nil {
		// A wrong guess would report each repair twice, so only a faultless frame is decoded early.
		early = append(slices.Clip(early), func(o *genrt.Options) { o.Lenient, o.Report = false, nil })
	}
	return endpoint{config, cmp.Or(t, tables.Core()), side, early}
}

// read parses a frame of the peer's. Mostly it is valid at the likely revision,
// and then the same pass decodes its params or result.
func (e *endpoint) read(frame []byte, likely eras.Revision, pending tables.Pending) (jsonrpc.Message, codec.Value, error) {
	if m, body, err := e.table.Decode(likely, e.side.Peer(), frame, pending, e.earlyOptions...); err == nil {
		return m, body, nil
	}
	if e.Repair != nil {
		frame = e.Repair(frame, likely, pending)
	}
	m, err := jsonrpc.Parse(frame, e.Options...)
	return m, nil, err
}

func (e *endpoint) row(method string, rev eras.Revision, sender tables.Sender) tables.Row {
	row, known := e.table.Lookup(method, rev, sender)
	if !known {
		return tables.Row{Method: method, Revision: rev, Sender: sender}
	}
	return row
}

func isVendor(row *tables.Row) bool { return row.Status == "" }

func (e *endpoint) report(ctx context.Context, err error) { e.OnError(ctx, err) }

func (e *endpoint) decodeParams(row *tables.Row, text []byte) (codec.Value, error) {
	if isVendor(row) {
		return new(append(Raw(nil), text...)), nil
	}
	return row.DecodeParams(text, e.Options...)
}

// downgrade makes v what the row's revision can carry, if that is allowed.
func (e *endpoint) downgrade(ctx context.Context, row *tables.Row, v codec.Value) codec.Value {
	if !e.Downgrade {
		return v
	}
	downgraded, changes := mcptypes.Downgrade(row.Revision, v)
	if len(changes) > 0 && e.OnDowngrade != nil {
		e.OnDowngrade(ctx, row.Method, row.Revision, changes)
	}
	return downgraded
}

// typedParams decodes raw params that a row has a type for.
func typedParams(row *tables.Row, params codec.Value) (codec.Value, error) {
	if raw, ok := params.(*Raw); ok && !isVendor(row) {
		return row.DecodeParams(raw.text())
	}
	return params, nil
}

// frame returns a request, or a notification if id is zero.
func (e *endpoint) frame(ctx context.Context, row *tables.Row, id jsonrpc.ID, params codec.Value) ([]byte, error) {
	params, err := typedParams(row, params)
	if err != nil {
		return nil, err
	}
	params, dst := e.downgrade(ctx, row, params), make([]byte, 0, smallFrame)
	switch {
	case isVendor(row) && id.IsZero():
		return jsonrpc.AppendNotification(dst, row.Revision, row.Method, params)
	case isVendor(row):
		return jsonrpc.AppendRequest(dst, row.Revision, id, row.Method, params)
	case id.IsZero():
		return row.AppendNotification(dst, params)
	}
	return row.AppendRequest(dst, id, params)
}

// smallFrame is room for most frames that are not lists or files.
const smallFrame = 512

func (e *endpoint) notification(ctx context.Context, rev eras.Revision, method string, params codec.Value) ([]byte, error) {
	row := e.row(method, rev, e.side)
	return e.frame(ctx, &row, jsonrpc.ID{}, params)
}

// unwrapInterim moves an interim result that was built here out of the error
// position. A JSON-RPC error that was joined to it outranks it.
func unwrapInterim(result codec.Value, err error) (codec.Value, error) {
	if _, failed := errors.AsType[*jsonrpc.Error](err); failed {
		return nil, err
	}
	if interim, ok := errors.AsType[*tables.Interim](err); ok && interim != nil && !interim.Received() && interim.Result != nil {
		return interim.Result, nil
	}
	return result, err
}

// typedResult returns a handler's result as one of its row's types.
func typedResult(row *tables.Row, params, result codec.Value) (codec.Value, error) {
	switch typed := result.(type) {
	case nil:
		return typedResult(row, params, new(Raw))
	case *Raw:
		if !isVendor(row) {
			return row.DecodeResult(params, typed.text(), codec.Lenient(nil))
		}
	case *mcptypes.EmptyResult:
		if typed == nil {
			return new(mcptypes.EmptyResult), nil
		}
	}
	return result, nil
}

func appendResponse(dst []byte, row *tables.Row, id jsonrpc.ID, result codec.Value) ([]byte, error) {
	if isVendor(row) {
		return jsonrpc.AppendResult(dst, row.Revision, id, result)
	}
	return row.AppendResponse(dst, id, result)
}

// appendError appends an error response that is valid at rev, and returns its code.
func (e *endpoint) appendError(ctx context.Context, dst []byte, rev eras.Revision, id jsonrpc.ID, cause error) ([]byte, int64) {
	e.reportIfHidden(ctx, cause)
	rpc := e.errorFor(rev, cause)
	// JSON-RPC writes an unknown id as null. From 2025-11-25 on, MCP leaves it out.
	response := jsonrpc.Message{Kind: jsonrpc.KindError, ID: id, NullID: id.IsZero() && rev < eras.V20251125, Error: rpc}
	frame, err := response.Append(dst)
	if code, known := e.table.LookupError(rpc.Code, rev); known && err == nil {
		_, err = code.DecodeData(rpc.Data)
	}
	if err != nil {
		e.report(ctx, fmt.Errorf("dispatch: the error %q cannot be sent: %w", rpc.Error(), err))
		return e.appendError(ctx, dst, rev, id, Errorf(jsonrpc.CodeInternalError, "%s", rpc.Message))
	}
	return frame, rpc.Code
}

// errorFor returns what a peer at rev is told of err.
func (e *endpoint) errorFor(rev eras.Revision, err error) *jsonrpc.Error {
	if e.hides(err) {
		return Errorf(jsonrpc.CodeInternalError, internalErrorText)
	}
	return e.table.TranslateError(errorObject(err), rev)
}

func (e *endpoint) hides(err error) bool {
	rpc, _ := errors.AsType[*jsonrpc.Error](err)
	return e.HideErrors && (rpc == nil || rpc.Received())
}

func (e *endpoint) reportIfHidden(ctx context.Context, err error) {
	if e.hides(err) && err != errPanicked && !(ctx.Err() != nil && errors.Is(err, context.Canceled)) {
		e.report(ctx, fmt.Errorf("dispatch: hidden from the peer: %w", err))
	}
}

// recoverPanic turns a panic into an error. It must be deferred.
func (e *endpoint) recoverPanic(ctx context.Context, method string, err *error) {
	if value := recover(); value != nil {
		e.report(ctx, panicked(method, value))
		*err = errPanicked
	}
}

// cancellation returns the notification that cancels a request of this side's.
func (e *endpoint) cancellation(ctx context.Context, rev eras.Revision, id jsonrpc.ID) ([]byte, error) {
	params := &mcptypes.CancelledNotificationParams{RequestID: &id, Reason: new(context.Cause(ctx).Error())}
	return e.notification(ctx, rev, tables.MethodCancelled, params)
}

// ownedSomewhere reports whether some row from the sender has the descriptor's
// types. Core's rows count too, so that one set of handlers suits any narrowed table.
func (e *endpoint) ownedSomewhere(m tables.Descriptor, sender tables.Sender) bool {
	for _, t := range []*tables.Table{e.table, tables.Core()} {
		for _, rev := range t.Revisions() {
			if row, _ := t.Lookup(m.Method(), rev, sender); m.Owns(row) {
				return true
			}
		}
	}
	return false
}
