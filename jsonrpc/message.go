package jsonrpc

import (
	"encoding/json"
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
)

// A Message is one request, notification or response.
type Message struct {
	Kind Kind
	// ID is zero in a notification, and in an error that answers no known request.
	ID ID
	// NullID says that an error's zero ID is written as null, not left out.
	NullID bool

	Method string
	Params json.RawMessage // an object, or nil if absent
	Result json.RawMessage // an object
	Error  *Error

	// Extra holds the envelope's other members.
	Extra codec.Extra
}

// A Kind says what a message is. The zero Kind is none of them.
type Kind uint8

const (
	// KindRequest has an ID, a Method and perhaps Params.
	KindRequest Kind = iota + 1
	// KindNotification has a Method and perhaps Params.
	KindNotification
	// KindResult is a response with an ID and a Result.
	KindResult
	// KindError is a response with an Error and perhaps an ID.
	KindError
)

// IsResponse reports whether k is [KindResult] or [KindError].
func (k Kind) IsResponse() bool { return k == KindResult || k == KindError }

// String returns "request", "notification", "result" or "error".
func (k Kind) String() string {
	if k < KindRequest || k > KindError {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return [...]string{"request", "notification", "result", "error"}[k-KindRequest]
}
