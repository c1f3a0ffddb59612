package tables

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// Where the parts of a message are, from the frame's root.
const (
	atMethod = "/method"
	atParams = "/params"
	atResult = "/result"
	atData   = "/error/data"
)

// DecodeParams decodes a message's params. Where they may be absent, empty
// text decodes as {} does, so the value is never nil.
func (r Row) DecodeParams(params []byte, opts ...codec.Option) (codec.Value, error) {
	if r.Params.info == nil {
		return nil, r.unusableError("a live row")
	}
	if len(params) == 0 {
		if r.ParamsRequired {
			return nil, r.missing(atParams)
		}
		params = []byte("{}")
	}
	return r.decode(atParams, params, opts, r.Params.info.decode)
}

// DecodeResult decodes whichever of the row's results a response holds. The
// request's params say whether it asked for a task, and may be nil if it did not.
func (r Row) DecodeResult(params codec.Value, result []byte, opts ...codec.Option) (codec.Value, error) {
	if r.results == nil {
		return nil, r.unusableError("a live request")
	}
	if len(result) == 0 {
		return nil, r.missing(atResult)
	}
	return r.decode(atResult, result, opts, func(d *genrt.Decoder) codec.Value { return r.readResult(d, params) })
}

func (r *Row) readResult(d *genrt.Decoder, params codec.Value) codec.Value {
	for i := 1; i < len(r.results); i++ {
		if other := &r.results[i]; other.Answers(params) && other.matches(d) {
			return other.Type.info.decode(d)
		}
	}
	// An unknown tag comes here too, for the ordinary result to refuse.
	return r.results[0].Type.info.decode(d)
}

func (r *Result) matches(d *genrt.Decoder) bool {
	if r.Tag == "" {
		return d.Has(r.ShownBy)
	}
	return string(d.Tag(r.ShownBy)) == r.Tag
}

func (r *Row) decode(pointer string, text []byte, opts []codec.Option, read func(*genrt.Decoder) codec.Value) (codec.Value, error) {
	var v codec.Value
	if err := genrt.Decode(r.Revision, text, r.options(pointer, opts), func(d *genrt.Decoder) { v = read(d) }); err != nil {
		return nil, err
	}
	return v, nil
}

func (r *Row) options(pointer string, opts []codec.Option) genrt.Options {
	o := genrt.Apply(opts)
	o.Prefix, o.Kept = o.Prefix+pointer, r.Kept
	return o
}

// AppendParams appends params alone, without a frame. It appends nothing for
// nil params that may be absent. Like every method here that appends, it
// returns dst as it was on an error.
func (r Row) AppendParams(dst []byte, params codec.Value, opts ...codec.Option) ([]byte, error) {
	params, err := r.checkParams(params)
	if err != nil || params == nil {
		return dst, err
	}
	return genrt.Encode(r.Revision, dst, r.options(atParams, opts), func(e *genrt.Encoder) { e.Value(params) })
}

// AppendResult appends any of the row's results alone, without a frame.
func (r Row) AppendResult(dst []byte, result codec.Value, opts ...codec.Option) ([]byte, error) {
	if err := r.checkResult(result); err != nil {
		return dst, err
	}
	return genrt.Encode(r.Revision, dst, r.options(atResult, opts), func(e *genrt.Encoder) { e.Value(result) })
}

// AppendRequest appends a request's whole frame. Nil params are left out where they may be.
func (r Row) AppendRequest(dst []byte, id jsonrpc.ID, params codec.Value, opts ...codec.Option) ([]byte, error) {
	if r.Kind != KindRequest {
		return dst, r.unusableError("a live request")
	}
	params, err := r.checkParams(params)
	if err != nil {
		return dst, err
	}
	return jsonrpc.AppendRequest(dst, r.Revision, id, r.Method, params, r.frameOptions(opts)...)
}

// AppendNotification appends a notification's whole frame. Nil params are left out where they may be.
func (r Row) AppendNotification(dst []byte, params codec.Value, opts ...codec.Option) ([]byte, error) {
	if r.Kind != KindNotification {
		return dst, r.unusableError("a live notification")
	}
	params, err := r.checkParams(params)
	if err != nil {
		return dst, err
	}
	return jsonrpc.AppendNotification(dst, r.Revision, r.Method, params, r.frameOptions(opts)...)
}

// AppendResponse appends the whole frame of a response with any of the row's
// results. Whether the request asked for that one is for the caller to check,
// with [Row.ResultOf] and [Result.Answers].
func (r Row) AppendResponse(dst []byte, id jsonrpc.ID, result codec.Value, opts ...codec.Option) ([]byte, error) {
	if r.Kind != KindRequest {
		return dst, r.unusableError("a live request")
	}
	if err := r.checkResult(result); err != nil {
		return dst, err
	}
	return jsonrpc.AppendResult(dst, r.Revision, id, result, r.frameOptions(opts)...)
}

func (r *Row) frameOptions(opts []codec.Option) []codec.Option {
	if !r.Kept {
		return opts
	}
	return append(slices.Clip(opts), func(o *genrt.Options) { o.Kept = true })
}

// checkParams returns the params, as a plain nil if they are to be left out.
func (r *Row) checkParams(params codec.Value) (codec.Value, error) {
	switch isNil := r.Params.isNil(params); {
	case r.Params.info == nil:
		return nil, r.unusableError("a live row")
	case isNil && r.ParamsRequired:
		return nil, r.missing(atParams)
	case isNil:
		return nil, nil
	case !r.Params.Holds(params):
		return nil, r.failure(atParams, codec.CauseInvalid, r.Params.String(), params.WireType().Name)
	}
	return params, nil
}

func (r *Row) checkResult(result codec.Value) error {
	if r.results == nil {
		return r.unusableError("a live request")
	}
	if result == nil {
		return r.missing(atResult)
	}
	if resultOf(r.results, result) != nil {
		return nil
	}
	var names []string
	for _, allowed := range r.results {
		names = append(names, allowed.Type.String())
	}
	return r.failure(atResult, codec.CauseUnsupported, strings.Join(names, " or "), result.WireType().Name)
}

// unusableError is the error for a row that cannot do what was asked of it.
func (r *Row) unusableError(expected string) error {
	found := strconv.Quote(r.Method) + ", which "
	switch {
	case r.Status == Removed:
		found += "was removed in " + string(r.Since) + ": " + r.Reason
	case r.Status == NotYet || r.Status == Outdated:
		found += "the " + string(r.Sender) + " may not send: " + r.Reason
	case r.Params.info != nil:
		found += "is of kind " + string(r.Kind)
	default:
		found = "a row of no table"
	}
	return r.failure(atMethod, codec.CauseUnsupported, expected, found)
}

func (r *Row) missing(pointer string) error {
	return r.failure(pointer, codec.CauseMissing, "this required member", "nothing")
}

func (r *Row) failure(pointer string, cause codec.Cause, expected, found string) error {
	return &codec.Error{Revision: r.Revision, Pointer: pointer, Offset: -1, Cause: cause, Expected: expected, Found: found}
}
