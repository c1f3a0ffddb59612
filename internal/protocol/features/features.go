// Package features holds what the schemas and facts say beyond a table's rows, so
// that no other package keeps a list which a new revision would leave stale.
// Its variables are generated, and must not be changed.
package features

import (
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Change is a notification that a subscription's filter asks for.
type Change struct {
	Method string
	// Flag finds the filter's member. It is nil if that is no boolean.
	Flag func(*mcptypes.SubscriptionFilter) **bool
}

// IsChange reports whether a method is one of [Changes].
func IsChange(method string) bool {
	return slices.ContainsFunc(Changes, func(c Change) bool { return c.Method == method })
}

// AskedBy reports whether a filter has the change's flag set.
func (c Change) AskedBy(filter *mcptypes.SubscriptionFilter) bool {
	return c.Flag != nil && *c.Flag(filter) != nil && **c.Flag(filter)
}

// An Input is a kind of input request.
type Input struct {
	Method string
	wrap   func(params codec.Value) mcptypes.InputRequest
	unwrap func(mcptypes.InputRequest) (params codec.Value, ok bool)
}

// NewInputRequest returns the input request with a method and params, or nil if there is none.
func NewInputRequest(method string, params codec.Value) mcptypes.InputRequest {
	for _, in := range Inputs {
		if in.Method == method {
			return in.wrap(params)
		}
	}
	return nil
}

// SplitInputRequest undoes [NewInputRequest]. The method is empty for a request of no known kind.
func SplitInputRequest(request mcptypes.InputRequest) (method string, params codec.Value) {
	for _, in := range Inputs {
		if params, ok := in.unwrap(request); ok {
			return in.Method, params
		}
	}
	return "", nil
}

// A List is a client's request that needs no argument and lists what the server has.
type List struct {
	Method    string
	Items     string // the member of the result that holds them
	Extension string // empty for the core
}

// A Mark says that a result with all of some members answers a method.
type Mark struct {
	Members []string
	Method  string
	Caller  tables.Sender
}

// GuessMethod returns the method that a result's members show it to answer, and who calls that, or "".
func GuessMethod(result []byte) (method string, caller tables.Sender) {
	has := map[string]bool{}
	for name := range rawjson.Members(result) {
		has[string(name)] = true
	}
	for _, mark := range Marks {
		if !slices.ContainsFunc(mark.Members, func(name string) bool { return !has[name] }) {
			return mark.Method, mark.Caller
		}
	}
	return "", ""
}
