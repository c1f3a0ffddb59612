package dispatch_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestHandlerErrors(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		received := must(jsonrpc.Parse([]byte(failure(`"code":4001,"message":"theirs","data":1`)))).Error
		errs := map[string]error{
			"missing":   fmt.Errorf("wrapped: %w", &jsonrpc.Error{Code: tables.CodeResourceNotFound, Message: "gone", Data: json.RawMessage(`{"uri":"a:b"}`)}),
			"plain":     errors.New("disk full"),
			"received":  fmt.Errorf("upstream: %w", received),
			"forwarded": dispatch.Forward(fmt.Errorf("upstream: %w", received)),
			"bad data":  &jsonrpc.Error{Code: 7, Message: "kept", Data: json.RawMessage(`{`)},
		}
		wire, reported := collecting()
		c, _ := s.dial(t, newRouter(t, dispatch.Config{Wire: wire}, func(_ context.Context, _ *dispatch.Call, p *toolParams) (*toolResult, error) {
			if p.Name == "panic" {
				panic("a secret")
			}
			return nil, errs[p.Name]
		}), dispatch.ClientConfig{})
		fails := func(name string, code int64, message string) *jsonrpc.Error {
			_, err := callTool(t.Context(), c, name)
			return wantCode(t, err, code, message)
		}
		notFound := map[bool]int64{false: -32002, true: -32602}[s.modern()]
		wantEqual(t, string(fails("missing", notFound, "gone").Data), `{"uri":"a:b"}`)
		fails("plain", -32603, "disk full")
		wantEqual(t, string(fails("received", -32603, "theirs").Data), "")
		wantEqual(t, string(fails("forwarded", 4001, "theirs").Data), "1")
		wantEqual(t, len(reported), 0)

		wantEqual(t, fails("panic", -32603, "").Message, "internal error")
		wantError(t, next(t, reported), "a secret")
		fails("bad data", -32603, "kept")
		wantError(t, next(t, reported), "cannot be sent")
		fails("no result", -32603, "cannot be sent")
	})
}

func TestResultThatTheRevisionCannotCarry(t *testing.T) {
	audio := returning[*toolParams](&toolResult{Content: []mcptypes.ContentBlock{&mcptypes.AudioContent{Data: "AAAA", MIMEType: "audio/wav"}}}, nil)
	wire, reported := collecting()
	strict, _ := setting{rev: oldest}.dial(t, newRouter(t, dispatch.Config{Wire: wire}, audio), dispatch.ClientConfig{})
	_, err := callTool(t.Context(), strict, "t")
	wantCode(t, err, -32603, "/result/content/0")
	wantError(t, next(t, reported), "/result/content/0")

	logged := make(chan string, 1)
	wire = dispatch.WireConfig{Downgrade: true, OnDowngrade: func(_ context.Context, method string, to eras.Revision, changes []mcptypes.Change) {
		logged <- fmt.Sprint(method, " ", to, " ", changes[0].Pointer)
	}}
	lossy, _ := setting{rev: oldest}.dial(t, newRouter(t, dispatch.Config{Wire: wire}, audio), dispatch.ClientConfig{})
	wantEqual(t, strings.Contains(must(callTool(t.Context(), lossy, "t")), "audio/wav"), true)
	wantEqual(t, next(t, logged), "tools/call 2024-11-05 /content/0")
}

func TestDescription(t *testing.T) {
	config := changing()
	config.Info = mcptypes.Implementation{Name: "s", Version: "1", Title: new("S"), WebsiteURL: new("https://example.com"), Icons: []mcptypes.Icon{{Src: "data:,"}}}
	config.Instructions = "Be brief."
	everywhere(t, oldest, func(t *testing.T, s setting) {
		r := newRouter(t, config, interview) // nothing serves resources
		dispatch.Handle(r, tables.Complete, returning[*mcptypes.CompleteRequestParams](dispatch.CompletionPage(nil), nil))
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		server := must(c.Connect(t.Context()))
		want := `{"completions":{},"tools":{"listChanged":true}}`
		if s.rev == oldest {
			want = `{"tools":{"listChanged":true}}`
		}
		wantEqual(t, asJSON(&server.Capabilities), want)
		wantEqual(t, server.Instructions, "Be brief.")
		wantEqual(t, server.Info.Title != nil, s.rev >= eras.V20250618)
		wantEqual(t, server.Info.WebsiteURL != nil && len(server.Info.Icons) == 1, s.rev >= legacy)
	})
}

func TestNoChangesArePromisedWithoutAStream(t *testing.T) {
	s := newScript(t, newPublisher(t, changing()), dispatch.ConnOptions{Stateless: true})
	wantReply(t, s.serve(initialize(legacy)), 200, success(`"protocolVersion":"2025-11-25","capabilities":{"resources":{},"tools":{}},"serverInfo":{"name":"s","version":"1"}`))
	wantReply(t, s.serve(request("resources/subscribe", `"uri":"a:b"`)), 200, failure(`"code":-32601,"message":"method \"resources/subscribe\" is not served"`))
	wantReply(t, s.serve(request("logging/setLevel", `"level":"info"`)), 200, failure(`"code":-32601,"message":"method \"logging/setLevel\" is not served"`))
}

func TestCacheHintsAndSharedResults(t *testing.T) {
	shared := map[string]*mcptypes.ListToolsResult{"": {}, "fresh": {TTLMs: new(int64(0)), Meta: &mcptypes.ResultMetaObject{}}}
	shared["fresh"].Meta.Extra.Set("com.acme/k", json.RawMessage("1"))
	before := asJSON(shared)
	r := newRouter(t, dispatch.Config{Cache: map[string]dispatch.CacheHint{tables.MethodListTools: {TTL: time.Minute, Scope: mcptypes.CacheScopePublic}}}, nil)
	dispatch.Handle(r, tables.ListTools, func(_ context.Context, _ *dispatch.Call, p *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
		return shared[p.GetCursor()], nil
	})
	s := newScript(t, r, sessionAt(legacy))
	wantReply(t, s.serve(request("tools/list", modernMeta)), 200, success(`"resultType":"complete","tools":[],"cacheScope":"public","ttlMs":60000,`+signature))
	wantReply(t, s.serve(request("tools/list", `"cursor":"fresh",`+modernMeta)), 200, success(`"resultType":"complete","tools":[],"cacheScope":"public","ttlMs":0,"_meta":{"com.acme/k":1,"io.modelcontextprotocol/serverInfo":{"name":"s","version":"1"}}`))
	wantReply(t, s.serve(request("tools/list", "")), 200, success(`"tools":[]`))
	wantReply(t, s.serve(request("tools/list", `"cursor":"fresh"`)), 200, success(`"tools":[],"_meta":{"com.acme/k":1}`))
	wantEqual(t, asJSON(shared), before)
}

func TestMiddlewareWrapsEveryMethod(t *testing.T) {
	r := newRouter(t, dispatch.Config{}, returning[*toolParams](says("ok"), nil))
	var seen []string
	for _, name := range []string{"a", "b"} {
		r.Use(func(next dispatch.Handler) dispatch.Handler {
			return func(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
				seen = append(seen, name+":"+c.Method())
				return next(ctx, c, params)
			}
		})
	}
	r.Fallback(returning[codec.Value, codec.Value](nil, nil))
	s := newScript(t, r, dispatch.ConnOptions{})
	s.serve(initialize(legacy))
	s.serve(request("tools/call", `"name":"t"`))
	wantReply(t, s.serve(request("acme/x", "")), 200, success(""))
	wantEqual(t, strings.Join(seen, " "), "a:initialize b:initialize a:tools/call b:tools/call a:acme/x b:acme/x")
}

func TestMistakesAreReported(t *testing.T) {
	for want, config := range map[string]dispatch.Config{
		`"2030-01-01" is not one of`: {Revisions: []eras.Revision{"2030-01-01"}},
		"has no cache hints":         {Cache: map[string]dispatch.CacheHint{"tools/lsit": {}}},
		"negative TTL":               {Cache: map[string]dispatch.CacheHint{tables.MethodListTools: {TTL: -1}}},
		"has 5 bytes":                {State: dispatch.StateConfig{Keys: [][]byte{[]byte("short")}}},
		"a limit is negative":        {Limits: dispatch.Limits{URIs: -1}},
	} {
		wantError(t, dispatch.NewRouter(nil, config).Err(), want)
	}
	r := newRouter(t, dispatch.Config{}, interview)
	dispatch.Handle(r, tables.CallTool, interview)
	dispatch.Handle(r, tables.ListTools, nil)
	dispatch.Handle(r, tables.ListRoots, returning[*mcptypes.ListRootsRequestParams](&mcptypes.ListRootsResult{}, nil))
	reply := newScript(t, r, sessionAt(legacy)).serve(request("ping", ""))
	for _, want := range []string{"tools/call has two handlers", "tools/list is nil", "lets a client send roots/list"} {
		wantError(t, r.Err(), want)
		wantCode(t, must(jsonrpc.Parse(reply.Frame)).Error, -32603, want)
	}
}

func TestProgressAndLogs(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		calls := make(chan *dispatch.Call, 2)
		config := dispatch.Config{Capabilities: mcptypes.ServerCapabilities{Logging: json.RawMessage("{}")}}
		c, _ := s.dial(t, newRouter(t, config, func(ctx context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			calls <- c
			err := errors.Join(c.Progress(ctx, 1, 2, "half"), c.Log(ctx, mcptypes.LoggingLevelInfo, "info"), c.Log(ctx, mcptypes.LoggingLevelError, "error"), c.Progress(ctx, 2, 2, ""))
			return says("%v", c.Progress(ctx, 2, 2, "")), err
		}), dispatch.ClientConfig{})
		var seen []string
		dispatch.Observe(c, tables.LoggingMessage, func(_ context.Context, p *mcptypes.LoggingMessageNotificationParams) {
			seen = append(seen, string(p.Data))
		})

		wantText(t, c, "t", "<nil>")
		wantEqual(t, strings.Join(seen, " "), map[bool]string{false: `"info" "error"`, true: ""}[s.modern()])
		seen = nil
		wantText(t, c, "t", "dispatch: progress must rise, but 2 follows 2", dispatch.WithLogLevel(mcptypes.LoggingLevelWarning),
			dispatch.WithProgress(func(p *mcptypes.ProgressNotificationParams) { seen = append(seen, fmt.Sprint(p.Progress)) }))
		wantEqual(t, strings.Join(seen, " "), `1 "error" 2`)
		<-calls
		wantEqual(t, errors.Is((<-calls).Progress(t.Context(), 3, 0, ""), dispatch.ErrClosed), true)
	})
}

func TestCancellationReachesTheHandler(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		ctx, cancel := context.WithCancel(t.Context())
		causes := make(chan error, 1)
		c, over := s.dial(t, newRouter(t, dispatch.Config{}, func(ctx context.Context, _ *dispatch.Call, _ *toolParams) (*toolResult, error) {
			cancel()
			<-ctx.Done()
			causes <- context.Cause(ctx)
			return says("late"), nil
		}), dispatch.ClientConfig{})
		_, err := callTool(ctx, c, "t")
		wantEqual(t, err, context.Canceled)
		if cause := next(t, causes); !s.http {
			wantEqual(t, cause, error(dispatch.ErrCancelled))
		}
		c.Close()
		wantEqual(t, over.count("late"), 0)
		wantEqual(t, over.count("notifications/cancelled") == 0, s.http && s.modern())
	})
}

func TestRunningRequests(t *testing.T) {
	r := newRouter(t, dispatch.Config{Limits: dispatch.Limits{Calls: 1}}, func(ctx context.Context, _ *dispatch.Call, _ *toolParams) (*toolResult, error) {
		return nil, ctx.Err()
	})
	s, call := newScript(t, r, sessionAt(legacy)), request("tools/call", `"name":"t"`)
	job := s.conn.Accept(t.Context(), dispatch.Inbound{Frame: []byte(call)})
	wantReply(t, s.serve(call), 200, failure(`"code":-32600,"message":"a request with this id is still running"`))
	wantReply(t, s.serve(`{"jsonrpc":"2.0","id":"1","method":"ping"}`), 200, `{"jsonrpc":"2.0","id":"1","error":{"code":-32603,"message":"too many requests at once: the limit is 1"}}`)
	s.serve(notification("notifications/cancelled", `"requestId":1`)) // before the handler has begun
	wantReply(t, job.Run(), 200, "")
	wantReply(t, s.serve(request("ping", "")), 200, success(""))
}

func TestTraceContext(t *testing.T) {
	const parent = "00-11111111111111111111111111111111-2222222222222222-01"
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c, _ := s.dial(t, newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			return says("%v %s", c.Trace().Keys(), c.Trace().Get("traceparent")), nil
		}), dispatch.ClientConfig{InjectTrace: func(_ context.Context, carrier dispatch.TraceContext) {
			carrier.Set("traceparent", parent)
			carrier.Set("baggage", `k="v"`)
		}})
		wantText(t, c, "t", "[traceparent baggage] "+parent)
	})
}

// An extension may take over a method's name with types of its own, as tasks do.
func TestOneNameWithTwoTypes(t *testing.T) {
	like, _ := tables.Core().Lookup(tables.MethodListTools, modern, tables.Client)
	table := must(tables.Core().With(tables.RowSpec{
		Revisions: []eras.Revision{modern},
		Row:       tables.Row{Method: tables.MethodListTasks, Sender: tables.Client, Kind: tables.KindRequest, Status: tables.Active, Params: like.Params, Extension: "com.acme/x"},
		Results:   like.Results(),
	}))
	const theirs = tables.Request[*mcptypes.PaginatedRequestParams, *mcptypes.ListToolsResult](tables.MethodListTasks)
	r := newRouterOf(t, table, dispatch.Config{}, nil)
	dispatch.Handle(r, tables.ListTasks, returning[*mcptypes.PaginatedRequestParams](&mcptypes.ListTasksResult{}, nil))
	dispatch.Handle(r, theirs, returning[*mcptypes.PaginatedRequestParams](&mcptypes.ListToolsResult{}, nil))
	serve := func(conn *dispatch.Conn, frame string) string {
		return string(conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(frame)}).Frame)
	}
	conn := r.NewConn(dispatch.ConnOptions{})
	defer conn.Close()
	const extension = `{"extensions":{"com.acme/x":{}}}`
	for _, c := range [][2]string{
		{initialize(legacy), `"capabilities":{"tasks":{"list":{}}}`},
		{request("server/discover", modernMeta), `"capabilities":` + extension},
		{request("tasks/list", ""), `{"tasks":[]}`},
		{request("tasks/list", strings.Replace(modernMeta, "{}", extension, 1)), `"tools":[]`},
	} {
		if got := serve(conn, c[0]); !strings.Contains(got, c[1]) {
			t.Errorf("%s gave %s, without %s", c[0], got, c[1])
		}
	}
}
