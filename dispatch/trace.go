package dispatch

import (
	"bytes"
	"slices"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A TraceContext is the W3C trace context in a request's _meta: traceparent,
// tracestate and baggage. It is an OpenTelemetry propagation.TextMapCarrier.
type TraceContext struct{ Meta *mcptypes.RequestMetaObject }

// Trace returns the request's trace context, for reading.
func (c *Call) Trace() TraceContext { return TraceContext{c.meta} }

func traceKeys() []string { return []string{"traceparent", "tracestate", "baggage"} }

// Get returns a key's value, or "" if it has none.
func (t TraceContext) Get(key string) string {
	if t.Meta == nil || !slices.Contains(traceKeys(), key) {
		return ""
	}
	return rawjson.Text(bytes.TrimSpace(t.Meta.Extra.Get(key)))
}

// Set sets one of the three keys, if there is a Meta. The protocol reserves no others.
func (t TraceContext) Set(key, value string) {
	if t.Meta != nil && slices.Contains(traceKeys(), key) {
		t.Meta.Extra.Set(key, genrt.AppendText(nil, value))
	}
}

// Keys returns the keys that have a value.
func (t TraceContext) Keys() []string {
	keys := []string{}
	for _, key := range traceKeys() {
		if t.Get(key) != "" {
			keys = append(keys, key)
		}
	}
	return keys
}
