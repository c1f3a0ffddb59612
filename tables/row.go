package tables

import (
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
)

// A Row is the verdict on one method, for one revision and one sender. It is a
// copy: changing it changes no table.
type Row struct {
	Method   string
	Revision eras.Revision
	Sender   Sender
	Kind     Kind
	Status   Status

	// Since is the revision in which the status began. For [NotYet] it is the
	// one that brings the method, or empty if none does.
	Since eras.Revision
	// Reason says why the row is not simply active.
	Reason string
	// Replacement says what to use for a deprecated or removed method.
	Replacement string
	// Kept reports that [Keep] revived the row. Since, Reason and Replacement
	// then still describe the removal.
	Kept bool

	// The other fields are set in live rows only.

	// Definition names the message in the revision's schema, and
	// ResponseDefinition its response, if the schema has one.
	Definition, ResponseDefinition string
	// Params is the type of the params.
	Params Type
	// ParamsRequired reports that a message must have params.
	ParamsRequired bool
	// Capability is what must have been declared before the method is sent.
	Capability Capability
	// Extension identifies the extension that must have been declared, if any:
	// by the client, unless ServerDeclares is set. An [Outdated] row has both too.
	Extension      string
	ServerDeclares bool
	// Setting is the boolean setting of that extension which must be true, if any.
	Setting Capability
	// Filter is the member of a subscription's filter that asks for the notification, if any.
	Filter string
	// Paged reports that the result may have a cursor for a next page.
	Paged bool
	// Cacheable reports that the result carries cache hints.
	Cacheable bool
	// NameFrom is the member of the params that the Mcp-Name header repeats, if any.
	NameFrom string

	results []Result
	name    func(codec.Value) string
}

// Live reports whether the sender may send the method: the row is active or deprecated.
func (r Row) Live() bool { return r.Status == Active || r.Status == Deprecated }

// Results returns every result that the request may have, the ordinary one first.
func (r Row) Results() []Result { return slices.Clone(r.results) }

// ResultOf returns the result whose type v has, and reports whether the row has one.
func (r Row) ResultOf(v codec.Value) (Result, bool) {
	if result := resultOf(r.results, v); result != nil {
		return *result, true
	}
	return Result{}, false
}

func resultOf(results []Result, v codec.Value) *Result {
	for i := range results {
		if results[i].Type.Holds(v) {
			return &results[i]
		}
	}
	return nil
}

// Name returns what the Mcp-Name header says for the given params. It reports
// false if the row has no such header or the params are not the row's.
func (r Row) Name(params codec.Value) (string, bool) {
	if r.name == nil || !r.Params.Holds(params) || r.Params.isNil(params) {
		return "", false
	}
	return r.name(params), true
}

// String names the row: "ping at 2026-07-28 from the client".
func (r Row) String() string {
	return fmt.Sprintf("%s at %s from the %s", r.Method, r.Revision, r.Sender)
}

// A Sender is one side of a conversation.
type Sender string

// The senders.
const (
	Client Sender = "client"
	Server Sender = "server"
)

// Peer returns the other side.
func (s Sender) Peer() Sender {
	if s == Client {
		return Server
	}
	return Client
}

// A Kind says how a method travels.
type Kind string

const (
	// KindRequest is a frame with an id, which gets a response.
	KindRequest Kind = "request"
	// KindNotification is a frame without an id, which gets none.
	KindNotification Kind = "notification"
	// KindInputRequest is no frame: it travels inside an input-required
	// result, and its result inside the params of the retry.
	KindInputRequest Kind = "input-request"
)

// A Status says whether a method may be sent.
type Status string

// The statuses, which the package overview explains.
const (
	NotYet     Status = "not-yet"
	Active     Status = "active"
	Deprecated Status = "deprecated"
	Removed    Status = "removed"
	Outdated   Status = "outdated"
)

// A Capability is something that one side declares. The zero Capability demands nothing.
type Capability struct {
	Owner Sender
	Path  string // members of the owner's capabilities, joined by dots: "resources.subscribe"
}

// A Result is one of the results that a request may have.
type Result struct {
	Type Type
	// ShownBy is the member that marks the result, and Tag is its value. With
	// no Tag, the member's presence is the mark.
	ShownBy, Tag string
	// Asked, if not nil, reports whether a request's params ask for the
	// result, which answers no other request. Call it through [Result.Answers].
	Asked func(params codec.Value) bool
	// Capability and Extension are what the result needs beyond its row's.
	Capability Capability
	Extension  string
}

// Answers reports whether the result may answer a request with the given
// params, which may be nil.
func (r Result) Answers(params codec.Value) bool { return r.Asked == nil || r.Asked(params) }

// A Type is the Go type of some params, result or error data. The zero Type is none.
type Type struct{ info *typeInfo }

type typeInfo struct {
	name   string
	key    any         // a nil *V, which tells the type apart even if V is an interface
	zero   codec.Value // a nil V
	holds  func(codec.Value) bool
	decode func(*genrt.Decoder) codec.Value
}

// TypeOf describes V, a pointer to a generated struct or a generated union,
// given its name in the schema and its decoder.
func TypeOf[V codec.Value](name string, decode func(*genrt.Decoder) V) Type {
	var zero V
	return Type{&typeInfo{
		name:   name,
		key:    (*V)(nil),
		zero:   zero,
		holds:  func(v codec.Value) bool { _, ok := v.(V); return ok },
		decode: func(d *genrt.Decoder) codec.Value { return decode(d) },
	}}
}

// String returns the type's name in the schema, or "" for the zero Type.
func (t Type) String() string {
	if t.info == nil {
		return ""
	}
	return t.info.name
}

// Holds reports whether v has the type.
func (t Type) Holds(v codec.Value) bool { return t.info != nil && t.info.holds(v) }

func (t Type) isNil(v codec.Value) bool { return v == nil || t.Holds(v) && v == t.info.zero }

func is[V codec.Value](t Type) bool {
	if t.info == nil {
		return false
	}
	_, ok := t.info.key.(*V)
	return ok
}
