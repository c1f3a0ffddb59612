package convert

import (
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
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
		if _, ok := shipped.New(rev, name); ok {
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
		return calls{name: name, kind: request, open: true, admits: func(row tables.Row) bool { return row.Paged }}.convert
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
	for row := range shipped.Table().Rows() {
		switch name {
		case row.Definition:
			return calls{name: name, kind: frameKind(row), admits: definedAs(name)}.convert
		case row.ResponseDefinition:
			return responseTo(row.Method, row.Sender)
		}
	}
	for _, rev := range eras.All() {
		for _, code := range shipped.Table().ErrorCodes(rev) {
			if code.Definition == name && code.WholeResponse {
				return errorShape{code.Name}.response
			} else if code.Definition == name {
				return errorShape{code.Name}.object
			}
		}
	}
	return nil
}

// definedAs admits the methods that have the definition in some revision. There
// can be two, as an extension may reuse a name that the core has dropped.
func definedAs(name string) func(tables.Row) bool {
	methods := map[string]bool{}
	for row := range shipped.Table().Rows() {
		methods[row.Method] = methods[row.Method] || row.Definition == name
	}
	return func(row tables.Row) bool { return methods[row.Method] }
}

// definitions lists the definitions of a revision, and of the extensions, that
// can be converted. They are only for a hint, so it returns fewer rather than an error.
func definitions(rev eras.Revision) (names []string) {
	collect := func(source []byte, _ error) {
		for name := range rawjson.Members(rawjson.Find(source, "$defs")) {
			if resolve(string(name), rev) != nil { // else a mixin of our own
				names = append(names, string(name))
			}
		}
	}
	collect(schema.Source(string(rev)))
	for _, extension := range schema.Extensions() {
		collect(schema.ExtensionSource(extension))
	}
	return names
}
