package mcpotel_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/baggage"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	mcpotel "github.com/mcpwire/mcpwire/contrib/otel"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A rig is an instrumented router, and what it and its clients have recorded.
type rig struct {
	t       *testing.T
	spans   *tracetest.SpanRecorder
	metrics *sdkmetric.ManualReader
	tracer  trace.Tracer
	wire    dispatch.WireConfig
	router  *dispatch.Router
}

func newRig(t *testing.T) *rig {
	g := &rig{t: t, spans: tracetest.NewSpanRecorder(), metrics: sdkmetric.NewManualReader()}
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(g.spans))
	hook, err := mcpotel.NewHook(mcpotel.Options{TracerProvider: provider, MeterProvider: sdkmetric.NewMeterProvider(sdkmetric.WithReader(g.metrics))})
	if err != nil {
		t.Fatal(err)
	}
	g.tracer, g.wire = provider.Tracer("test"), dispatch.WireConfig{Hooks: []dispatch.RequestHook{hook}}
	g.router = dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "s", Version: "1"}, Wire: g.wire})
	dispatch.Handle(g.router, tables.CallTool, func(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		switch p.Name {
		case "work":
			_, span := g.tracer.Start(ctx, "query for "+baggage.FromContext(ctx).Member("user").Value())
			span.End()
		case "ping":
			if _, err := dispatch.Do(ctx, c, tables.Ping, nil); err != nil {
				return nil, err
			}
		case "fail":
			return &mcptypes.CallToolResult{IsError: new(true)}, nil
		default:
			return nil, dispatch.Errorf(tables.CodeInvalidParams, "no such tool")
		}
		return new(mcptypes.CallToolResult), nil
	})
	dispatch.Handle(g.router, tables.ReadResource, func(context.Context, *dispatch.Call, *mcptypes.ReadResourceRequestParams) (*mcptypes.ReadResourceResult, error) {
		return new(mcptypes.ReadResourceResult), nil
	})
	return g
}

func (g *rig) dial(rev eras.Revision, overHTTP bool) *dispatch.Client {
	var carrier dispatch.Carrier
	if overHTTP {
		handler, err := streamable.NewHandler(g.router, streamable.Options{})
		if err != nil {
			g.t.Fatal(err)
		}
		site := httptest.NewServer(handler)
		g.t.Cleanup(site.Close)
		if carrier, err = streamable.NewCarrier(site.URL, streamable.CarrierOptions{}); err != nil {
			g.t.Fatal(err)
		}
	} else {
		carrier = overPipes(g.router)
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Revisions: []eras.Revision{rev}, Wire: g.wire})
	g.t.Cleanup(func() { client.Close() })
	return client
}

// span returns the one ended span of that kind and name.
func (g *rig) span(kind trace.SpanKind, name string) sdktrace.ReadOnlySpan {
	g.t.Helper()
	found := slices.DeleteFunc(g.spans.Ended(), func(s sdktrace.ReadOnlySpan) bool { return s.SpanKind() != kind || s.Name() != name })
	if len(found) != 1 {
		g.t.Fatalf("%d %s spans are named %q, want one", len(found), kind, name)
	}
	return found[0]
}

// series returns each series of a histogram as its count and its attributes.
func (g *rig) series(name string) (all []string) {
	var collected metricdata.ResourceMetrics
	if err := g.metrics.Collect(g.t.Context(), &collected); err != nil {
		g.t.Fatal(err)
	}
	for _, m := range collected.ScopeMetrics[0].Metrics {
		for _, point := range m.Data.(metricdata.Histogram[float64]).DataPoints {
			if m.Name == name && m.Unit == "s" && len(point.Bounds) == 14 {
				all = append(all, fmt.Sprint(point.Count, " ", text(point.Attributes.ToSlice())))
			}
		}
	}
	slices.Sort(all)
	return all
}

func text(attrs []attribute.KeyValue) string {
	set := attribute.NewSet(attrs...)
	return set.Encoded(attribute.DefaultEncoder())
}

func (g *rig) wantChain(spans ...sdktrace.ReadOnlySpan) {
	g.t.Helper()
	for i, child := range spans[1:] {
		if parent := spans[i].SpanContext(); child.Parent().SpanID() != parent.SpanID() || child.SpanContext().TraceID() != parent.TraceID() {
			g.t.Errorf("the %s span %q is no child of %q", child.SpanKind(), child.Name(), spans[i].Name())
		}
	}
}

func call(ctx context.Context, client *dispatch.Client, tool string) error {
	_, err := dispatch.Do(ctx, client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: tool})
	return err
}

func TestATraceCrossesEveryTransportAndRevision(t *testing.T) {
	for _, rev := range eras.All() {
		for overHTTP, network := range map[bool]string{false: "network.transport=pipe", true: "network.protocol.name=http,network.transport=tcp"} {
			g := newRig(t)
			user, _ := baggage.Parse("user=ann")
			ctx, root := g.tracer.Start(baggage.ContextWithBaggage(t.Context(), user), "root")
			if err := call(ctx, g.dial(rev, overHTTP), "work"); err != nil {
				t.Fatal(err)
			}
			root.End()
			sent, served := g.span(trace.SpanKindClient, "tools/call work"), g.span(trace.SpanKindServer, "tools/call work")
			g.wantChain(g.span(trace.SpanKindInternal, "root"), sent, served, g.span(trace.SpanKindInternal, "query for ann"))

			want := "gen_ai.operation.name=execute_tool,gen_ai.tool.name=work,jsonrpc.request.id=2,mcp.method.name=tools/call,mcp.protocol.version=" + string(rev) + "," + network
			if got := text(sent.Attributes()); got != want || sent.Status().Code != codes.Unset {
				t.Errorf("\n got %s, %v\nwant %s", got, sent.Status(), want)
			}
			if got := text(served.Attributes()); strings.Contains(got, "mcp.session.id=") != (overHTTP && rev.Era() == eras.Legacy) {
				t.Errorf("at %s the server's span has %s", rev, got)
			}
			series := "1 " + strings.Replace(want, "jsonrpc.request.id=2,", "", 1)
			for _, name := range []string{"mcp.client.operation.duration", "mcp.server.operation.duration"} {
				if got := g.series(name); !slices.Contains(got, series) {
					t.Errorf("%s has %q, want %s", name, got, series)
				}
			}
		}
	}
}

func TestAServersRequestContinuesTheTrace(t *testing.T) {
	g := newRig(t)
	if err := call(t.Context(), g.dial(eras.V20251125, false), "ping"); err != nil {
		t.Fatal(err)
	}
	g.wantChain(g.span(trace.SpanKindServer, "tools/call ping"), g.span(trace.SpanKindClient, "ping"), g.span(trace.SpanKindServer, "ping"))
}

func TestFailures(t *testing.T) {
	g := newRig(t)
	client := g.dial(eras.V20260728, false)
	if failed, missing := call(t.Context(), client, "fail"), call(t.Context(), client, "missing"); failed != nil || missing == nil {
		t.Fatalf("got %v and %v", failed, missing)
	}
	for _, c := range []struct {
		kind                         trace.SpanKind
		name, attribute, description string
	}{
		{trace.SpanKindClient, "tools/call fail", "error.type=tool_error", ""},
		{trace.SpanKindServer, "tools/call fail", "error.type=tool_error", ""},
		{trace.SpanKindClient, "tools/call missing", "rpc.response.status_code=-32602", "no such tool"},
		{trace.SpanKindServer, "tools/call", "error.type=-32602", "no such tool"},
	} {
		span := g.span(c.kind, c.name)
		if got := text(span.Attributes()); !strings.Contains(got, c.attribute) || span.Status() != (sdktrace.Status{Code: codes.Error, Description: c.description}) {
			t.Errorf("the %s span %q has %s and %v", c.kind, c.name, got, span.Status())
		}
	}
}

func TestAPeerCannotMultiplyTheSeries(t *testing.T) {
	g := newRig(t)
	conn := g.router.NewConn(dispatch.ConnOptions{Session: &dispatch.Session{Revision: eras.V20251125}})
	defer conn.Close()
	for i := range 50 {
		for _, rest := range []string{`"made/up%d"`, `"tools/call","params":{"name":"tool%d"}`, `"resources/read","params":{"uri":"file:///%d"}`} {
			conn.Serve(t.Context(), dispatch.Inbound{Frame: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":`+rest+`}`, i)})
		}
	}
	got := g.series("mcp.server.operation.duration")
	if len(got) != 3 || !strings.HasPrefix(got[0], "50 error.type=-32601,mcp.method.name=_OTHER,") {
		t.Errorf("got %q", got)
	}
	if last := g.spans.Ended()[149]; last.Name() != "resources/read" || !strings.Contains(text(last.Attributes()), "mcp.resource.uri=file:///49") {
		t.Errorf("the last span is %q with %s", last.Name(), text(last.Attributes()))
	}
}

func TestARefusedRequestHasItsSendersParentAndLinksTheTransports(t *testing.T) {
	g := newRig(t)
	conn := g.router.NewConn(dispatch.ConnOptions{})
	defer conn.Close()
	ctx, post := g.tracer.Start(t.Context(), "POST")
	defer post.End()
	const parent = "00-11111111111111111111111111111111-2222222222222222-01"
	conn.Serve(ctx, dispatch.Inbound{Frame: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{"traceparent":"` + parent + `"}}}`)})
	span := g.span(trace.SpanKindServer, "tools/list")
	if span.Parent().SpanID().String() != "2222222222222222" || len(span.Links()) != 1 || !span.Links()[0].SpanContext.Equal(post.SpanContext()) {
		t.Errorf("the parent is %s, and the links are %v", span.Parent().SpanID(), span.Links())
	}
}
