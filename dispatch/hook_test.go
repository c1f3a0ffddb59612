package dispatch_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// summarizing returns a hook that puts a line on each finished request in the channel.
func summarizing() (dispatch.RequestHook, chan string) {
	lines := make(chan string, 64)
	return dispatch.RequestHook{Done: func(_ context.Context, r *dispatch.RequestInfo) {
		line := fmt.Sprint(r.Method, " ", r.Name, " ", r.Revision, " ", r.Outcome, " ", r.Duration)
		if r.Response != nil {
			line += fmt.Sprint(" ", r.Response.Code)
		}
		if r.Outgoing {
			line = "sent " + line
		}
		lines <- strings.Join(strings.Fields(line), " ")
	}}, lines
}

func misbehave(ctx context.Context, c *dispatch.Call, p *toolParams) (*toolResult, error) {
	switch p.Name {
	case "slow":
		time.Sleep(time.Second)
	case "flagged":
		return &toolResult{IsError: new(true)}, nil
	case "plain":
		return nil, errors.New("open /srv/secret: denied")
	case "meant":
		return nil, fmt.Errorf("/srv/secret: %w", dispatch.Errorf(tables.CodeInvalidParams, "no such note"))
	case "quoted":
		return says("%s", c.ErrorText(ctx, errors.New("open /srv/secret: denied"))), nil
	case "unsendable":
		return &toolResult{StructuredContent: []byte("/srv/secret")}, nil
	case "panic":
		panic("/srv/secret")
	case "ask":
		return nil, c.NeedInput(nil)
	case "hang":
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return says("done"), nil
}

func TestAHookSeesEachReceivedRequestOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hook, lines := summarizing()
		wire, _ := collecting()
		wire.Hooks = []dispatch.RequestHook{hook}
		s := newScript(t, newRouter(t, dispatch.Config{Wire: wire}, misbehave), dispatch.ConnOptions{})
		tool := func(name string) string { return request("tools/call", `"name":"`+name+`",`+modernMeta) }
		for _, c := range [][2]string{
			{tool("slow"), "tools/call slow 2026-07-28 ok 1s"},
			{tool("flagged"), "tools/call flagged 2026-07-28 tool_error 0s"},
			{tool("ask"), "tools/call ask 2026-07-28 input_required 0s"},
			{tool("plain"), "tools/call plain 2026-07-28 error 0s -32603"},
			{tool("unsendable"), "tools/call unsendable 2026-07-28 error 0s -32603"},
			{tool("panic"), "tools/call panic 2026-07-28 error 0s -32603"},
			{request("tools/call", modernMeta), "tools/call 2026-07-28 refused 0s -32602"},
			{request("ping", modernMeta), "ping 2026-07-28 refused 0s -32601"},
			{request("tools/list", ""), "tools/list refused 0s -32602"},
			{`{`, "refused 0s -32700"},
			{initialize(legacy), "initialize 2025-11-25 ok 0s"},
			{request("resources/subscribe", `"uri":"file:///a"`), "resources/subscribe file:///a 2025-11-25 error 0s -32601"},
		} {
			s.serve(c[0])
			wantEqual(t, next(t, lines), c[1])
		}
		go s.serve(tool("hang"))
		time.Sleep(time.Minute)
		s.serve(notification("notifications/cancelled", `"requestId":1`))
		wantEqual(t, next(t, lines), "tools/call hang 2026-07-28 cancelled 1m0s")
		synctest.Wait()
		wantEqual(t, len(lines), 0)
	})
}

func TestALegacyRequestOfSeveralRoundsIsSeenOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hook, lines := summarizing()
		r := newRouter(t, dispatch.Config{Wire: dispatch.WireConfig{Hooks: []dispatch.RequestHook{hook}}}, interview)
		c, _ := setting{rev: legacy}.dial(t, r, dispatch.ClientConfig{})
		dispatch.Answer(c, tables.Elicit, echoForm)
		wantText(t, c, "t", interviewed)
		const asked = "sent elicitation/create 2025-11-25 ok 0s"
		for _, want := range []string{"initialize 2025-11-25 ok 0s", asked, asked, asked, "tools/call t 2025-11-25 ok 0s"} {
			wantEqual(t, next(t, lines), want)
		}
		wantEqual(t, len(lines), 0)
	})
}

func TestAHookSeesEachRequestOfAClientOnce(t *testing.T) {
	everywhere(t, legacy, func(t *testing.T, s setting) {
		synctest.Test(t, func(t *testing.T) {
			hook, lines := summarizing()
			wire, _ := collecting()
			r := newRouter(t, dispatch.Config{Wire: wire}, func(ctx context.Context, c *dispatch.Call, p *toolParams) (*toolResult, error) {
				if p.Name != "form" {
					return misbehave(ctx, c, p)
				}
				_, err := c.Elicit("k", form("?"))
				return says("done"), err
			})
			c, _ := s.dial(t, r, dispatch.ClientConfig{Wire: dispatch.WireConfig{Hooks: []dispatch.RequestHook{hook}}})
			dispatch.Answer(c, tables.Elicit, echoForm)
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(time.Minute, cancel)
			for _, name := range []string{"slow", "flagged", "meant", "form", "hang"} {
				_, _ = dispatch.Do(ctx, c, tables.CallTool, &toolParams{Name: name}) // the hook's lines have the outcome
			}
			opening, asking := "sent initialize @ ok 0s", "elicitation/create @ ok 0s"
			if s.modern() {
				opening, asking = "sent server/discover @ ok 0s", "sent tools/call form @ input_required 0s"
			}
			for _, want := range []string{
				opening, "sent tools/call slow @ ok 1s", "sent tools/call flagged @ tool_error 0s", "sent tools/call meant @ error 0s -32602",
				asking, "sent tools/call form @ ok 0s", "sent tools/call hang @ cancelled 59s",
			} {
				wantEqual(t, next(t, lines), strings.Replace(want, "@", string(s.rev), 1))
			}
			synctest.Wait()
			wantEqual(t, len(lines), 0)
		})
	})
}

func TestAHeaderThatDiffersFromItsArgumentIsARefusal(t *testing.T) {
	hook, lines := summarizing()
	config := dispatch.Config{Wire: dispatch.WireConfig{Hooks: []dispatch.RequestHook{hook}}}
	config.FindTool = func(context.Context, *dispatch.Call, string) (*mcptypes.Tool, error) {
		return &mcptypes.Tool{Name: "t", InputSchema: []byte(`{"properties":{"a":{"type":"string","x-mcp-header":"A"}}}`)}, nil
	}
	newScript(t, newRouter(t, config, misbehave), dispatch.ConnOptions{Stateless: true}).serve(
		request("tools/call", `"name":"t","arguments":{"a":"x"},`+modernMeta), "Mcp-Protocol-Version", string(modern), "Mcp-Method", "tools/call", "Mcp-Name", "t")
	if got := next(t, lines); !strings.Contains(got, " refused ") || !strings.HasSuffix(got, "-32020") {
		t.Errorf("got %s", got)
	}
}

func TestHooksNestAndSurviveAPanic(t *testing.T) {
	type key struct{}
	var order []string
	naming := func(name string) dispatch.RequestHook {
		return dispatch.RequestHook{
			Start: func(ctx context.Context, _ *dispatch.RequestInfo) context.Context {
				return context.WithValue(ctx, key{}, name)
			},
			Done: func(ctx context.Context, _ *dispatch.RequestInfo) { order = append(order, ctx.Value(key{}).(string)) },
		}
	}
	wire, reported := collecting()
	wire.Hooks = []dispatch.RequestHook{naming("outer"), {Done: func(context.Context, *dispatch.RequestInfo) { panic("oops") }}, naming("inner")}
	s := newScript(t, newRouter(t, dispatch.Config{Wire: wire}, func(ctx context.Context, _ *dispatch.Call, _ *toolParams) (*toolResult, error) {
		return says("%s", ctx.Value(key{})), nil
	}), sessionAt(legacy))
	wantReply(t, s.serve(request("tools/call", `"name":"t"`)), 200, success(`"content":[{"type":"text","text":"inner"}]`))
	wantEqual(t, fmt.Sprint(order), "[inner outer]")
	wantError(t, next(t, reported), "oops")
}

func TestHideErrors(t *testing.T) {
	wire, reported := collecting()
	wire.HideErrors = true
	s := newScript(t, newRouter(t, dispatch.Config{Wire: wire}, misbehave), sessionAt(legacy))
	hidden := failure(`"code":-32603,"message":"internal error"`)
	for _, c := range []struct{ tool, reply, report string }{
		{"plain", hidden, "/srv/secret"},
		{"unsendable", hidden, "cannot be sent"},
		{"panic", hidden, "/srv/secret"},
		{"quoted", success(`"content":[{"type":"text","text":"internal error"}]`), "/srv/secret"},
	} {
		wantReply(t, s.serve(request("tools/call", `"name":"`+c.tool+`"`)), 200, c.reply)
		wantError(t, next(t, reported), c.report)
	}
	wantReply(t, s.serve(request("tools/call", `"name":"meant"`)), 200, failure(`"code":-32602,"message":"no such note"`))
	wantEqual(t, len(reported), 0)
}

func TestAClientHidesErrorsToo(t *testing.T) {
	wire, reported := collecting()
	wire.HideErrors = true
	c, over := setting{rev: legacy}.dial(t, newRouter(t, dispatch.Config{}, interview), dispatch.ClientConfig{Wire: wire})
	dispatch.Answer(c, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
		return nil, errors.New("/home/secret")
	})
	_, err := callTool(t.Context(), c, "t")
	wantError(t, err, "internal error")
	wantError(t, next(t, reported), "/home/secret")
	wantEqual(t, over.count("secret"), 0)
}
