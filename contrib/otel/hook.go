// Package mcpotel records the requests of a [dispatch.Router] or a
// [dispatch.Client] as OpenTelemetry spans and metrics, by that project's
// semantic conventions for MCP. The trace context travels in each request's
// _meta, so a trace crosses stdio as well as HTTP.
//
// It is a module of its own, so that only its users depend on OpenTelemetry.
package mcpotel

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcpwire/mcpwire/dispatch"
)

const scope = "github.com/mcpwire/mcpwire/contrib/otel"

// Options adjust [NewHook]. A field that is zero takes its default.
type Options struct {
	// TracerProvider and MeterProvider default to the global ones.
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
	// Propagator writes and reads the trace context. The default is W3C Trace
	// Context and Baggage, the only formats that _meta has keys for.
	Propagator propagation.TextMapPropagator
	// Attributes are added to every span and measurement. They are for what only
	// the program knows, such as server.address.
	Attributes []attribute.KeyValue
}

// NewHook returns a hook for [dispatch.WireConfig.Hooks]. One suits any number
// of routers and clients.
//
// A request that is sent gets a client span and counts in
// mcp.client.operation.duration. One that is received gets a server span and
// counts in mcp.server.operation.duration. That holds for a server's requests to
// a legacy client too.
func NewHook(opts Options) (dispatch.RequestHook, error) {
	meter := cmp.Or(opts.MeterProvider, otel.GetMeterProvider()).Meter(scope)
	sent, errSent := newDuration(meter, "mcp.client.operation.duration", "Time from sending an MCP request to its response.")
	received, errReceived := newDuration(meter, "mcp.server.operation.duration", "Time from receiving an MCP request to its result.")
	if err := errors.Join(errSent, errReceived); err != nil {
		return dispatch.RequestHook{}, err
	}
	h := &hook{
		tracer:     cmp.Or(opts.TracerProvider, otel.GetTracerProvider()).Tracer(scope),
		propagator: opts.Propagator,
		attributes: slices.Clone(opts.Attributes),
		sent:       sent,
		received:   received,
	}
	if h.propagator == nil {
		h.propagator = propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})
	}
	return dispatch.RequestHook{Start: h.start, Done: h.done}, nil
}

func newDuration(meter metric.Meter, name, description string) (metric.Float64Histogram, error) {
	return meter.Float64Histogram(name, metric.WithDescription(description), metric.WithUnit("s"),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300))
}

type hook struct {
	tracer         trace.Tracer
	propagator     propagation.TextMapPropagator
	attributes     []attribute.KeyValue
	sent, received metric.Float64Histogram
}

func (h *hook) start(ctx context.Context, r *dispatch.RequestInfo) context.Context {
	attributes := trace.WithAttributes(slices.Concat(h.attributes, commonAttributes(r), targetAttributes(r), spanAttributes(r))...)
	name := method(r)
	if len(targetAttributes(r)) > 0 {
		name += " " + clean(r.Name)
	}
	if r.Outgoing {
		ctx, _ = h.tracer.Start(ctx, name, attributes, trace.WithSpanKind(trace.SpanKindClient))
		h.propagator.Inject(ctx, r.Trace)
		return ctx
	}
	// The sender's span is the parent. The transport's, such as otelhttp's, is then linked.
	ambient := trace.SpanContextFromContext(ctx)
	ctx = h.propagator.Extract(ctx, r.Trace)
	var links []trace.Link
	if ambient.IsValid() && !ambient.Equal(trace.SpanContextFromContext(ctx)) {
		links = []trace.Link{{SpanContext: ambient}}
	}
	ctx, _ = h.tracer.Start(ctx, name, attributes, trace.WithSpanKind(trace.SpanKindServer), trace.WithLinks(links...))
	return ctx
}

func (h *hook) done(ctx context.Context, r *dispatch.RequestInfo) {
	span, failure := trace.SpanFromContext(ctx), failureAttributes(r)
	measured := slices.Concat(h.attributes, commonAttributes(r), failure)
	if targetMayBeMadeUp(r) {
		span.SetName(method(r))
	} else {
		measured = append(measured, targetAttributes(r)...)
	}
	if len(failure) > 0 {
		span.SetAttributes(failure...)
		span.SetStatus(codes.Error, statusDescription(r))
	}
	span.End()

	histogram := h.received
	if r.Outgoing {
		histogram = h.sent
	}
	histogram.Record(ctx, r.Duration.Seconds(), metric.WithAttributes(measured...))
}
