package convert

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema"
	"github.com/mcpwire/mcpwire/tables"
)

// resolve returns a definition's form, or nil. A name that from lacks is looked
// for in the other revisions: it may be another name for something that from
// has, and if not, decoding says when it came or went.
func resolve(name string, from eras.Revision) form {
	if f := genericForm(name, from); f != nil {
		return f
	}
	if f := tableForm(name); f != nil {
		return f
	}
	for _, rev := range slices.Backward(append(eras.All(), from)) {
		if _, ok := mcptypes.New(rev, name); ok {
			return valueForm(name, rev)
		}
	}
	return nil
}

// genericForm returns the form of a definition that spans methods, or nil.
func genericForm(name string, from eras.Revision) form {
	const request, notification, result, failure = jsonrpc.KindRequest, jsonrpc.KindNotification, jsonrpc.KindResult, jsonrpc.KindError
	switch name {
	case AnyMessage:
		return anyMessage
	case "JSONRPCRequest":
		return frameOf(request)
	case "JSONRPCNotification":
		return frameOf(notification)
	case "JSONRPCResultResponse":
		return frameOf(result)
	case "JSONRPCError", "JSONRPCErrorResponse":
		return frameOf(failure)
	case "JSONRPCResponse":
		if from < eras.V20251125 {
			return frameOf(result)
		}
		return frameOf(result, failure)
	case "JSONRPCBatchRequest":
		return batchOf(frameOf(request, notification))
	case "JSONRPCBatchResponse":
		return batchOf(frameOf(result, failure))
	case "Error":
		return errorShape{}.object
	case "Request":
		return calls{kind: request, open: true, base: true}.convert
	case "Notification":
		return calls{kind: notification, open: true, base: true}.convert
	case "PaginatedRequest":
		return calls{name: name, kind: request, admits: func(row tables.Row) bool { return row.Paged }}.convert
	case "ClientRequest":
		return sentBy(name, tables.Client, request)
	case "ServerRequest":
		return sentBy(name, tables.Server, request)
	case "ClientNotification":
		return sentBy(name, tables.Client, notification)
	case "ServerNotification":
		return sentBy(name, tables.Server, notification)
	case "ClientResult", "ServerResult":
		return anyResult
	case "InputResponse":
		return inputResponse
	}
	return nil
}

// tableForm returns the form of one method's or one error's definition, or nil.
func tableForm(name string) form {
	if name == "" {
		return nil
	}
	for row := range tables.Core().Rows() {
		switch name {
		case row.Definition:
			admits := func(other tables.Row) bool { return other.Method == row.Method }
			return calls{name: name, kind: frameKind(row), admits: admits}.convert
		case row.ResponseDefinition:
			return responseTo(row.Method, row.Sender)
		}
	}
	for _, rev := range eras.All() {
		for _, code := range tables.Core().ErrorCodes(rev) {
			if code.Definition == name && code.WholeResponse {
				return errorShape{code.Name}.response
			} else if code.Definition == name {
				return errorShape{code.Name}.object
			}
		}
	}
	return nil
}

// definitions lists the definitions of a revision that can be converted. They
// are only for a hint, so it returns none rather than an error.
func definitions(rev eras.Revision) []string {
	var doc struct {
		Definitions map[string]json.RawMessage `json:"$defs"`
	}
	if source, err := schema.Source(string(rev)); err != nil || json.Unmarshal(source, &doc) != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(doc.Definitions)), func(name string) bool {
		return resolve(name, rev) == nil // a mixin of our own
	})
}
