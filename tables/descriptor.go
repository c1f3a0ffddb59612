package tables

import (
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A Descriptor is a [Request] or a [Notification], whatever its types.
type Descriptor interface {
	// Method returns the method's name.
	Method() string
	// Owns reports whether the row is live and has the descriptor's method and
	// types. An extension may reuse a method's name with types of its own.
	Owns(Row) bool
}

// A Request is a method's name, typed with its params P and its ordinary result
// R, so that a handler of the wrong type does not compile. It describes the
// method in every revision and from either sender, as an input request too.
//
// Its methods do what a [Row]'s do, and fail for a row that it does not own.
type Request[P, R codec.Value] string

// Method returns the method's name.
func (m Request[P, R]) Method() string { return string(m) }

// Owns reports whether the row is live and has m's method and types.
func (m Request[P, R]) Owns(row Row) bool {
	return row.Method == string(m) && is[P](row.Params) && row.results != nil && is[R](row.results[0].Type)
}

// DecodeParams decodes a request's params.
func (m Request[P, R]) DecodeParams(row Row, params []byte, opts ...codec.Option) (P, error) {
	if !m.Owns(row) {
		return typed[P](nil, row.notOwnedError(string(m)))
	}
	return typed[P](row.DecodeParams(params, opts...))
}

// DecodeResult decodes the result of the request that had the given params. If
// it is not the ordinary one, the error is an [*Interim] that holds it.
func (m Request[P, R]) DecodeResult(row Row, params P, result []byte, opts ...codec.Option) (R, error) {
	if !m.Owns(row) {
		return typed[R](nil, row.notOwnedError(string(m)))
	}
	v, err := row.DecodeResult(params, result, opts...)
	if _, ordinary := v.(R); err == nil && !ordinary {
		err = &Interim{Result: v, received: true}
	}
	return typed[R](v, err)
}

// AppendRequest appends a request's whole frame.
func (m Request[P, R]) AppendRequest(dst []byte, row Row, id jsonrpc.ID, params P, opts ...codec.Option) ([]byte, error) {
	if !m.Owns(row) {
		return dst, row.notOwnedError(string(m))
	}
	return row.AppendRequest(dst, id, params, opts...)
}

// AppendResponse appends the whole frame of a response with the ordinary
// result. For an [Interim]'s, use [Row.AppendResponse].
func (m Request[P, R]) AppendResponse(dst []byte, row Row, id jsonrpc.ID, result R, opts ...codec.Option) ([]byte, error) {
	if !m.Owns(row) {
		return dst, row.notOwnedError(string(m))
	}
	return row.AppendResponse(dst, id, result, opts...)
}

// A Notification is to a notification what a [Request] is to a request.
type Notification[P codec.Value] string

// Method returns the method's name.
func (m Notification[P]) Method() string { return string(m) }

// Owns reports whether the row is live and has m's method and type.
func (m Notification[P]) Owns(row Row) bool {
	return row.Method == string(m) && is[P](row.Params) && row.results == nil
}

// DecodeParams decodes a notification's params.
func (m Notification[P]) DecodeParams(row Row, params []byte, opts ...codec.Option) (P, error) {
	if !m.Owns(row) {
		return typed[P](nil, row.notOwnedError(string(m)))
	}
	return typed[P](row.DecodeParams(params, opts...))
}

// AppendNotification appends a notification's whole frame.
func (m Notification[P]) AppendNotification(dst []byte, row Row, params P, opts ...codec.Option) ([]byte, error) {
	if !m.Owns(row) {
		return dst, row.notOwnedError(string(m))
	}
	return row.AppendNotification(dst, params, opts...)
}

// typed returns v as a V, or a nil V if it is not one.
func typed[V codec.Value](v codec.Value, err error) (V, error) {
	value, _ := v.(V)
	return value, err
}

// notOwnedError is the error for a row that a method's descriptor does not own.
func (r *Row) notOwnedError(method string) error {
	expected := "a live row of " + strconv.Quote(method)
	switch {
	case r.Params.info == nil:
		return r.unusableError(expected)
	case r.Method != method:
		return r.failure(atMethod, codec.CauseInvalid, expected, "one of "+strconv.Quote(r.Method))
	}
	return r.failure(atMethod, codec.CauseUnsupported, expected+" with the descriptor's types", "one with other types")
}

// An Interim is a result other than the ordinary one, such as input required or
// a task. It travels in the error position, as [io/fs.SkipDir] does, so that
// signatures survive a revision that adds one, and a caller that ignores it
// gets an error and not an empty success.
type Interim struct {
	Result codec.Value

	received bool
}

// Error names the result's type.
func (i *Interim) Error() string {
	if i.Result == nil {
		return "an interim result that holds nothing"
	}
	return "the request is not complete: its result is " + i.Result.WireType().Name
}

// Received reports whether i was read from the wire rather than built here. A
// server must not pass such a result off as its own by accident: its state or
// task belongs to another server.
func (i *Interim) Received() bool { return i.received }

// Forward returns a copy of i that counts as built here, for passing on
// another server's result on purpose.
func (i *Interim) Forward() *Interim { return &Interim{Result: i.Result} }
