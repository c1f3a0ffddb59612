package mcpotel

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"go.opentelemetry.io/otel/attribute"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// other is the conventions' value for what has no name of low cardinality.
const other = "_OTHER"

// clean bounds text that a peer chose. Exporters refuse a whole batch for bad UTF-8.
func clean(text string) string {
	const most = 1024
	return strings.ToValidUTF8(text[:min(len(text), most)], "\uFFFD")
}

// method keeps a peer from making a series of each method that it invents.
func method(r *dispatch.RequestInfo) string {
	if !r.Known && !r.Outgoing {
		return other
	}
	return clean(r.Method)
}

// commonAttributes are those of both spans and metrics.
func commonAttributes(r *dispatch.RequestInfo) []attribute.KeyValue {
	attrs := []attribute.KeyValue{attribute.String("mcp.method.name", method(r))}
	if r.Revision != "" {
		attrs = append(attrs, attribute.String("mcp.protocol.version", string(r.Revision)))
	}
	if r.Method == tables.MethodCallTool {
		attrs = append(attrs, attribute.String("gen_ai.operation.name", "execute_tool"))
	}
	if r.HTTP {
		return append(attrs, attribute.String("network.transport", "tcp"), attribute.String("network.protocol.name", "http"))
	}
	return append(attrs, attribute.String("network.transport", "pipe"))
}

// targetAttributes name the tool or prompt. A URI is no target, as there are too many.
func targetAttributes(r *dispatch.RequestInfo) []attribute.KeyValue {
	switch {
	case r.Name == "":
	case r.Method == tables.MethodCallTool:
		return []attribute.KeyValue{attribute.String("gen_ai.tool.name", clean(r.Name))}
	case r.Method == tables.MethodGetPrompt:
		return []attribute.KeyValue{attribute.String("gen_ai.prompt.name", clean(r.Name))}
	}
	return nil
}

// targetMayBeMadeUp reports a request that ended as one for an unknown tool or
// prompt does. Its name then stays out of the metrics and the span's name.
func targetMayBeMadeUp(r *dispatch.RequestInfo) bool {
	return !r.Outgoing && (r.Outcome == dispatch.OutcomeRefused || r.Response != nil && r.Response.Code == jsonrpc.CodeInvalidParams)
}

// spanAttributes have too many values for a metric.
func spanAttributes(r *dispatch.RequestInfo) (attrs []attribute.KeyValue) {
	if text, ok := r.ID.Text(); ok {
		attrs = append(attrs, attribute.String("jsonrpc.request.id", clean(text)))
	} else if !r.ID.IsZero() {
		attrs = append(attrs, attribute.String("jsonrpc.request.id", clean(r.ID.String())))
	}
	if r.Name != "" && strings.HasPrefix(r.Method, "resources/") {
		attrs = append(attrs, attribute.String("mcp.resource.uri", clean(r.Name)))
	}
	if id, _, _ := headers.Get(r.Header, headers.SessionID); id != "" {
		attrs = append(attrs, attribute.String("mcp.session.id", clean(id)))
	}
	return attrs
}

// failureAttributes returns nil unless the request failed.
func failureAttributes(r *dispatch.RequestInfo) []attribute.KeyValue {
	const errorType = attribute.Key("error.type")
	switch {
	case r.Response != nil:
		code := strconv.FormatInt(r.Response.Code, 10)
		return []attribute.KeyValue{errorType.String(code), attribute.String("rpc.response.status_code", code)}
	case r.Outcome == dispatch.OutcomeToolError:
		return []attribute.KeyValue{errorType.String("tool_error")}
	case r.Err == nil:
		return nil
	case r.Outcome == dispatch.OutcomeCancelled && r.Method == tables.MethodSubscriptionsListen:
		return nil // that is how a client unsubscribes
	case r.Outcome == dispatch.OutcomeCancelled:
		return []attribute.KeyValue{errorType.String("cancelled")}
	case errors.Is(r.Err, context.DeadlineExceeded):
		return []attribute.KeyValue{errorType.String("timeout")}
	}
	return []attribute.KeyValue{errorType.String(other)}
}

func statusDescription(r *dispatch.RequestInfo) string {
	switch {
	case r.Response != nil:
		return clean(r.Response.Message)
	case r.Err != nil:
		return clean(r.Err.Error())
	}
	return ""
}
