package dispatch

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Require returns the error for a missing client capability unless the client
// declared all of the given ones, such as "roots" or "sampling.tools".
func (c *Call) Require(capabilities ...string) error {
	var needs []features.Capability
	for _, capability := range capabilities {
		needs = append(needs, features.Capability{Owner: tables.Client, Path: capability})
	}
	return require(c.ClientCapabilities(), needs)
}

// RequireExtension is like [Call.Require] for the extension with the given identifier.
func (c *Call) RequireExtension(id string) error {
	return require(c.ClientCapabilities(), []features.Capability{{Owner: tables.Client, Extension: id}})
}

// RequireInput is like [Call.Require] for all that the client must have declared
// to be asked these. It asks nothing. The router checks what a call asks, so this
// is for choosing between questions, or for a task that will ask later.
func (c *Call) RequireInput(requests mcptypes.InputRequests) error {
	needs, err := c.inputCapabilities(requests)
	if err != nil {
		return err
	}
	return require(c.ClientCapabilities(), needs)
}

// requireForFilter refuses a filter that asks for the notifications of an
// extension which the client must declare, and has not.
func (c *Call) requireForFilter(filter *mcptypes.SubscriptionFilter) error {
	if filter.Extra.Len() == 0 {
		return nil
	}
	r := c.conn.router
	var needs []features.Capability
	for _, method := range r.table.Methods() {
		if row := r.row(method, c.Revision(), tables.Server); row.Live() && row.Filter != "" && asksForAny(filter.Extra.Get(row.Filter)) {
			needs = append(needs, clientNeeds(&row)...)
		}
	}
	return require(c.ClientCapabilities(), needs)
}

// asksForAny reports whether a filter's member is true, or a list that is not empty.
func asksForAny(member []byte) bool {
	for range rawjson.Items(member) {
		return true
	}
	return string(member) == "true"
}

func (c *Call) inputCapabilities(requests mcptypes.InputRequests) (needs []features.Capability, err error) {
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		method, params, err := splitInputRequest(key, requests[key])
		if err != nil {
			return nil, err
		}
		row := c.conn.router.row(method, c.Revision(), tables.Server)
		required := requiredCapabilities(&row, params, c.ClientCapabilities())
		if err := checkRevisionHas(&row, required, c.ClientCapabilities()); err != nil {
			return nil, err
		}
		needs = append(needs, required...)
	}
	return needs, nil
}

// checkAskable fails unless the client can be sent a request with these params.
func checkAskable(row *tables.Row, params codec.Value, declared *mcptypes.ClientCapabilities) error {
	needs := requiredCapabilities(row, params, declared)
	if err := checkRevisionHas(row, needs, declared); err != nil {
		return err
	}
	return require(declared, needs)
}

// checkRevisionHas fails if it is the revision that lacks a method, or the
// capability for its params: then the client is not to blame, and cannot mend it.
func checkRevisionHas(row *tables.Row, needs []features.Capability, declared *mcptypes.ClientCapabilities) error {
	if !row.Live() && !isVendor(row) {
		return Errorf(jsonrpc.CodeInternalError, "%s", notServed(row.Method, *row).Message)
	}
	for _, later := range features.ParamsNeeds {
		if row.Revision < later.Since && slices.Contains(needs, later.Capability) && require(declared, []features.Capability{later.Capability}) != nil {
			return Errorf(jsonrpc.CodeInternalError, "%s is not available at %s: it arrives in %s", later.Capability, row.Revision, later.Since)
		}
	}
	return nil
}

func require(declared *mcptypes.ClientCapabilities, needs []features.Capability) error {
	if len(needs) == 0 {
		return nil
	}
	text, err := declared.MarshalJSON()
	if err != nil {
		return err
	}
	var missing []byte
	var names []string
	for _, need := range needs {
		if !need.In(text) && !need.In(missing) {
			missing, names = need.AddTo(missing), append(names, need.String())
		}
	}
	if missing == nil {
		return nil
	}
	rpc := Errorf(tables.CodeMissingRequiredClientCapability, "the client did not declare the capability %s", list(names))
	rpc.Data = rawjson.With(nil, missing, "requiredCapabilities")
	return rpc
}

// clientNeeds returns what a client must declare for a row.
func clientNeeds(row *tables.Row) (needs []features.Capability) {
	for need := range features.Needs(row) {
		if need.Owner == tables.Client {
			needs = append(needs, need)
		}
	}
	return needs
}

// requiredCapabilities returns what a client must declare before it is sent a
// message. The params may need a part of the row's capability.
func requiredCapabilities(row *tables.Row, params codec.Value, declared *mcptypes.ClientCapabilities) []features.Capability {
	needs := clientNeeds(row)
	if !features.HasParamsNeeds(row.Method) || isNil(params) {
		return needs
	}
	// What does not encode is refused later, with its cause.
	paramsText, _ := genrt.MarshalJSON(params)
	declaredText, _ := declared.MarshalJSON()
	if need, ok := features.NeedOfParams(row.Method, paramsText, declaredText); ok {
		needs = slices.DeleteFunc(needs, func(c features.Capability) bool { return strings.HasPrefix(need.Capability.Path, c.Path+".") })
		needs = append(needs, need.Capability)
	}
	return needs
}
