package dispatch_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestProbeAndFallback(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		r := newRouter(t, dispatch.Config{Revisions: []eras.Revision{s.rev}}, returning[*toolParams](says("ok"), nil))
		var over carrier = newPipe(t, r)
		if s.http {
			over = newWeb(t, r)
		}
		c := newClient(t, over, dispatch.ClientConfig{})
		wantText(t, c, "t", "ok")
		wantEqual(t, must(c.Connect(t.Context())).Revision, s.rev)
		wantEqual(t, over.count(`"method":"server/discover"`), 1)
		wantEqual(t, over.count(`"method":"initialize"`) == 0, s.modern())
	})
}

func TestASilentServerIsLegacy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		over := newPipe(t, newRouter(t, dispatch.Config{}, nil))
		over.ignore = tables.MethodDiscover
		wantEqual(t, must(newClient(t, over, dispatch.ClientConfig{}).Connect(t.Context())).Revision, legacy)
		wantEqual(t, over.count("cancelled"), 0)
	})
}

// A canned carrier answers every request with one frame.
type canned struct {
	frame   string
	methods []string
}

func (*canned) Start(func([]byte), func(error)) {}
func (*canned) HTTP() bool                      { return true }
func (*canned) Close() error                    { return nil }

func (c *canned) Send(_ context.Context, out dispatch.Outbound) error {
	c.methods = append(c.methods, out.Method)
	if c.frame != "" {
		out.Receive([]byte(c.frame))
	}
	return nil
}

func TestWhatStopsAFallback(t *testing.T) {
	const refusal = `{"jsonrpc":"2.0","id":null,"error":{"message":"no",`
	for _, c := range []struct{ frame, methods, message string }{
		{refusal + `"code":-32022,"data":{"requested":"x","supported":["2099-01-01"]}}}`, "server/discover", `the server speaks "2099-01-01"`},
		{refusal + `"code":-32020}}`, "server/discover", "-32020"},
		{refusal + `"code":-32000}}`, "server/discover initialize", "-32000"},
		{"", "server/discover initialize", "ended without a response"},
	} {
		over := &canned{frame: c.frame}
		_, err := newClient(t, over, dispatch.ClientConfig{}).Connect(t.Context())
		wantError(t, err, c.message)
		wantEqual(t, strings.Join(over.methods, " "), c.methods)
	}
}

func TestNoCommonRevision(t *testing.T) {
	c, _ := setting{rev: oldest}.dial(t, newRouter(t, dispatch.Config{Revisions: []eras.Revision{legacy}}, nil), dispatch.ClientConfig{})
	_, err := c.Connect(t.Context())
	wantError(t, err, `the server offers "2025-11-25"`)
}

func TestALostSessionIsOpenedAgain(t *testing.T) {
	c, over := setting{legacy, true}.dial(t, newRouter(t, dispatch.Config{}, returning[*toolParams](says("ok"), nil)), dispatch.ClientConfig{})
	wantText(t, c, "t", "ok")
	over.Close()
	wantText(t, c, "t", "ok")
	wantEqual(t, over.count(`"method":"initialize"`), 2)
}

func TestARemovedMethodIsNotSent(t *testing.T) {
	c, over := setting{rev: modern}.dial(t, newRouter(t, dispatch.Config{}, nil), dispatch.ClientConfig{})
	_, err := dispatch.Do(t.Context(), c, tables.Ping, nil)
	wantCode(t, err, -32601, "removed in 2026-07-28")
	wantEqual(t, over.count("ping"), 0)
}

func TestClientMirrorsArguments(t *testing.T) {
	tool := func(name, header string) mcptypes.Tool {
		return mcptypes.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string","x-mcp-header":"` + header + `"}}}`)}
	}
	tools := []mcptypes.Tool{tool("météo", "City"), tool("broken", "no token")}
	config := dispatch.Config{FindTool: func(context.Context, *dispatch.Call, string) (*mcptypes.Tool, error) { return &tools[0], nil }}
	r := newRouter(t, config, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
		return says("%s", c.Header()["Mcp-Param-City"]), nil
	})
	dispatch.Handle(r, tables.ListTools, returning[*mcptypes.PaginatedRequestParams](&mcptypes.ListToolsResult{Tools: tools}, nil))
	wire, reported := collecting()
	c, over := setting{modern, true}.dial(t, r, dispatch.ClientConfig{Wire: wire})
	call := func(opts ...dispatch.RequestOption) {
		result := must(dispatch.Do(t.Context(), c, tables.CallTool, &toolParams{Name: "météo", Arguments: json.RawMessage(`{"city":"a\r\nb"}`)}, opts...))
		wantEqual(t, result.Content[0].(*mcptypes.TextContent).Text, "[=?base64?YQ0KYg==?=]")
	}
	call(dispatch.WithBindings(must(headers.Compile(tools[0].InputSchema))))
	wantEqual(t, over.count("-32020"), 0)
	call() // is refused, and has the client list the tools
	call()
	wantEqual(t, over.count("-32020"), 1)
	wantEqual(t, len(must(dispatch.Do(t.Context(), c, tables.ListTools, nil)).Tools), 1)
	wantError(t, next(t, reported), `dropped the tool "broken"`)
}

func TestPages(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		following := map[string]*string{"null": new(""), `""`: new("last"), `"loop"`: new("loop")}
		r := newRouter(t, dispatch.Config{}, nil)
		dispatch.Handle(r, tables.ListPrompts, func(_ context.Context, _ *dispatch.Call, p *mcptypes.PaginatedRequestParams) (*mcptypes.ListPromptsResult, error) {
			return &mcptypes.ListPromptsResult{Prompts: []mcptypes.Prompt{{Name: asJSON(p.Cursor)}}, NextCursor: following[asJSON(p.Cursor)]}, nil
		})
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		walk := func(params *mcptypes.PaginatedRequestParams) (seen string) {
			for page, err := range dispatch.Pages(t.Context(), c, tables.ListPrompts, params) {
				if err != nil {
					return seen + err.Error()
				}
				seen += page.Prompts[0].Name + " "
			}
			return seen
		}
		wantEqual(t, walk(nil), map[bool]string{true: `null "" "last" `, false: "null "}[s.modern()])
		wantEqual(t, walk(&mcptypes.PaginatedRequestParams{Cursor: new("loop")}), `"loop" "loop" dispatch: prompts/list cannot go on from the cursor "loop"`)
	})
}

func TestNotificationHandler(t *testing.T) {
	r, roots := newRouter(t, dispatch.Config{}, nil), make(chan int)
	dispatch.HandleNotification(r, tables.RootsListChanged, func(ctx context.Context, c *dispatch.Call, _ *mcptypes.NotificationParams) error {
		result, err := dispatch.Do(ctx, c, tables.ListRoots, nil)
		roots <- len(result.Roots)
		return err
	})
	c, _ := setting{rev: legacy}.dial(t, r, dispatch.ClientConfig{})
	dispatch.Answer(c, tables.ListRoots, func(context.Context, *mcptypes.ListRootsRequestParams) (*mcptypes.ListRootsResult, error) {
		return &mcptypes.ListRootsResult{Roots: []mcptypes.Root{{URI: "file:///"}}}, nil
	})
	wantEqual(t, dispatch.Notify(t.Context(), c, tables.RootsListChanged, nil), nil)
	wantEqual(t, next(t, roots), 1)
}

// gateway forwards all that it has no handler for.
func gateway(t *testing.T, upstream *dispatch.Client) *dispatch.Router {
	r := newRouter(t, dispatch.Config{Describe: func(ctx context.Context, _ *dispatch.Call, d *dispatch.Description) error {
		server, err := upstream.Connect(ctx)
		*d = server.Description
		return err
	}}, nil)
	r.Fallback(func(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
		result, err := upstream.Request(ctx, c.Method(), params, dispatch.WithoutAnswering(), dispatch.WithCapabilities(c.ClientCapabilities()),
			dispatch.WithProgress(func(p *mcptypes.ProgressNotificationParams) {
				wantEqual(t, dispatch.Notify(ctx, c, tables.Progress, p), nil)
			}))
		return result, dispatch.Forward(err)
	})
	return r
}

func TestForwarding(t *testing.T) {
	origin := newRouter(t, dispatch.Config{Instructions: "from upstream"}, func(ctx context.Context, c *dispatch.Call, p *toolParams) (*toolResult, error) {
		if p.Name == "ask" {
			return interview(ctx, c, p)
		}
		return &toolResult{Extra: p.Extra}, c.Progress(ctx, 1, 0, "")
	})
	origin.Fallback(func(_ context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
		var p struct{ N json.RawMessage }
		if raw, ok := params.(*dispatch.Raw); !ok || json.Unmarshal(*raw, &p) != nil || p.N == nil {
			return nil, dispatch.Errorf(4002, "no %s", c.Method())
		}
		return new(dispatch.Raw(`{"n":` + string(p.N) + `}`)), nil
	})
	for _, back := range []setting{{oldest, false}, {legacy, true}, {modern, false}} {
		t.Run("to "+string(back.rev), func(t *testing.T) {
			upstream, _ := back.dial(t, origin, dispatch.ClientConfig{})
			everywhere(t, oldest, func(t *testing.T, front setting) {
				c, _ := front.dial(t, gateway(t, upstream), dispatch.ClientConfig{})
				dispatch.Answer(c, tables.Elicit, echoForm)
				wantEqual(t, must(c.Connect(t.Context())).Instructions, "from upstream")

				params, reports := &toolParams{Name: "t"}, 0
				params.Extra.Set("acme", json.RawMessage("1.50"))
				result := must(dispatch.Do(t.Context(), c, tables.CallTool, params, dispatch.WithProgress(func(*mcptypes.ProgressNotificationParams) { reports++ })))
				wantEqual(t, string(result.Extra.Get("acme")), "1.50")
				wantEqual(t, reports, 1)

				echoed := string(*must(c.Request(t.Context(), "acme/echo", new(dispatch.Raw(`{"n":1e400}`)))).(*dispatch.Raw))
				wantEqual(t, echoed, map[bool]string{false: `{"n":1e400}`, true: `{"n":1e400,"resultType":"complete",` + signature + `}`}[front.modern()])
				_, err := c.Request(t.Context(), tables.MethodListPrompts, nil)
				wantCode(t, err, 4002, "no prompts/list")
				if back.modern() && front.rev >= eras.V20250618 {
					wantText(t, c, "ask", interviewed)
				}
			})
		})
	}
}

func TestAReceivedInterimIsNotPassedOffAsOurs(t *testing.T) {
	upstream, _ := setting{rev: modern}.dial(t, newRouter(t, dispatch.Config{}, remember), dispatch.ClientConfig{})
	c, _ := setting{rev: modern}.dial(t, newRouter(t, dispatch.Config{}, func(ctx context.Context, _ *dispatch.Call, p *toolParams) (*toolResult, error) {
		return dispatch.Do(ctx, upstream, tables.CallTool, p, dispatch.WithoutAnswering())
	}), dispatch.ClientConfig{})
	_, err := callTool(t.Context(), c, "t")
	wantCode(t, err, -32603, "InputRequiredResult")
}

func TestClientRefusesWhatItCannotAnswer(t *testing.T) {
	s := newScript(t, newRouter(t, dispatch.Config{}, nil), dispatch.ConnOptions{})
	over := &spy{direct: direct{conn: s.conn}, responses: make(chan string, 1)}
	must(newClient(t, over, dispatch.ClientConfig{Revisions: []eras.Revision{legacy}}).Connect(t.Context()))
	for frame, code := range map[string]int64{
		request("roots/list", ""):                             -32601,
		request("tools/list", ""):                             -32601,
		request("elicitation/create", ""):                     -32602,
		`{"jsonrpc":"2.0","id":1,"method":"ping","params":7}`: -32600,
	} {
		over.receive([]byte(frame))
		wantCode(t, must(jsonrpc.Parse([]byte(next(t, over.responses)))).Error, code, "")
	}
}

// A spy keeps the client's responses from the server.
type spy struct {
	direct
	responses chan string
}

func (s *spy) Send(ctx context.Context, out dispatch.Outbound) error {
	if out.Method != "" {
		return s.direct.Send(ctx, out)
	}
	s.responses <- string(out.Frame)
	return nil
}
