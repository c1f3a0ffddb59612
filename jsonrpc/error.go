package jsonrpc

import (
	"encoding/json"
	"errors"
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// The codes that JSON-RPC defines. Package tables has MCP's as well.
const (
	CodeParseError     = -32700
	CodeInvalidRequest = -32600
	CodeMethodNotFound = -32601
	CodeInvalidParams  = -32602
	CodeInternalError  = -32603
)

// An Error is the error object of a response.
type Error struct {
	Code    int64
	Message string
	Data    json.RawMessage // nil if absent
	Extra   codec.Extra

	received bool
}

// Error returns the message and the code. The message is the peer's text, so
// what is not printable in it is escaped.
func (e *Error) Error() string {
	return peertext.Escape(e.Message, strconv.IsPrint) + " (code " + strconv.FormatInt(e.Code, 10) + ")"
}

// Received reports whether e was read from the wire rather than built here. A
// server must not pass such an error off as its own by accident: the code and
// data describe another request.
func (e *Error) Received() bool { return e.received }

// Forward returns a copy of e that counts as built here, for passing on
// another server's error on purpose.
func (e *Error) Forward() *Error {
	forwarded := *e
	forwarded.received = false
	return &forwarded
}

// Refusal returns the error that answers a frame which [Parse] or [ParseBatch]
// refused: [CodeParseError] for text that is not JSON, else
// [CodeInvalidRequest]. It returns nil for nil.
func Refusal(err error) *Error {
	if err == nil {
		return nil
	}
	if hasCause(err, codec.CauseSyntax) {
		return &Error{Code: CodeParseError, Message: "not JSON: " + err.Error()}
	}
	return &Error{Code: CodeInvalidRequest, Message: "not a valid JSON-RPC message: " + err.Error()}
}

func hasCause(err error, cause codec.Cause) bool {
	fault, ok := errors.AsType[*codec.Error](err)
	return ok && fault.Cause == cause
}

// MarshalJSON writes the error object.
func (e Error) MarshalJSON() ([]byte, error) { return genrt.MarshalJSON(&e) }

// UnmarshalJSON reads an error object.
func (e *Error) UnmarshalJSON(data []byte) error { return genrt.UnmarshalJSON(data, e) }

var errorType = genrt.Type{Name: "Error", Names: []genrt.Name{{Text: "code"}, {Text: "message"}, {Text: "data"}}}

// WireType is for generated code.
func (*Error) WireType() *genrt.Type { return &errorType }

// DecodeWire is for generated code.
func (e *Error) DecodeWire(d *genrt.Decoder) {
	if !d.Into(e == nil) {
		return
	}
	const code, message, data = 0, 1, 2
	*e = Error{received: true}
	o := d.Object()
	for d.Next(&o) {
		switch string(o.Key) {
		case "code":
			d.Member(&o, code)
			e.Code = d.Int()
		case "message":
			d.Member(&o, message)
			e.Message = d.Text()
		case "data":
			d.Member(&o, data)
			e.Data = d.Raw(nil)
		default:
			d.Unknown(&o, &e.Extra)
		}
	}
	if !o.Seen(code) {
		d.Missing(&o, "code")
	}
	if !o.Seen(message) {
		d.Missing(&o, "message")
	}
}

// EncodeWire is for generated code.
func (e *Error) EncodeWire(w *genrt.Encoder) {
	if !w.Begin(e == nil) {
		return
	}
	w.Key(`"code":`)
	w.Int(e.Code)
	w.Key(`"message":`)
	w.Text(e.Message)
	if len(e.Data) > 0 {
		w.Key(`"data":`)
		w.Raw(e.Data, nil)
	}
	w.End(&errorType, &e.Extra)
}
