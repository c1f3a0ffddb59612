package dispatch_test

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestOneInteractiveHandlerServesBothEras(t *testing.T) {
	everywhere(t, eras.V20250618, func(t *testing.T, s setting) {
		c, over := s.dial(t, newRouter(t, dispatch.Config{}, interview), dispatch.ClientConfig{})
		dispatch.Answer(c, tables.Elicit, echoForm)
		params := &toolParams{Name: "t"}
		result := must(dispatch.Do(t.Context(), c, tables.CallTool, params))
		wantEqual(t, result.Content[0].(*mcptypes.TextContent).Text, interviewed)
		wantEqual(t, over.count("tools/call"), map[bool]int{false: 1, true: 3}[s.modern()])
		wantEqual(t, asJSON(params), `{"name":"t"}`)
	})
}

func TestSamplingAndRoots(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c, _ := s.dial(t, newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			roots, err := dispatch.Ask(c, "roots", tables.ListRoots, nil)
			if err != nil {
				return nil, err
			}
			sample, err := dispatch.Ask(c, "sample", tables.CreateMessage, &mcptypes.CreateMessageRequestParams{MaxTokens: 9})
			if err != nil {
				return nil, err
			}
			return says("%s %s", roots.Roots[0].URI, sample.Model), nil
		}), dispatch.ClientConfig{})
		dispatch.Answer(c, tables.ListRoots, func(context.Context, *mcptypes.ListRootsRequestParams) (*mcptypes.ListRootsResult, error) {
			return &mcptypes.ListRootsResult{Roots: []mcptypes.Root{{URI: "file:///src"}}}, nil
		})
		dispatch.Answer(c, tables.CreateMessage, func(context.Context, *mcptypes.CreateMessageRequestParams) (*mcptypes.CreateMessageResult, error) {
			return &mcptypes.CreateMessageResult{Model: "m", Role: mcptypes.RoleAssistant, Content: []mcptypes.SamplingMessageContentBlock{&mcptypes.TextContent{}}}, nil
		})
		wantText(t, c, "t", "file:///src m")
	})
}

func TestUndeclaredKindsAreRefused(t *testing.T) {
	r := newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
		return nil, c.NeedInput(mcptypes.InputRequests{
			"a": &mcptypes.ElicitRequest{Params: form("declared")},
			"b": &mcptypes.ElicitRequest{Params: &mcptypes.ElicitRequestURLParams{URL: "https://example.com"}},
			"c": &mcptypes.CreateMessageRequest{Params: mcptypes.CreateMessageRequestParams{Tools: []mcptypes.Tool{}}},
			"d": &mcptypes.ListRootsRequest{},
		})
	})
	everywhere(t, legacy, func(t *testing.T, s setting) {
		c, over := s.dial(t, r, dispatch.ClientConfig{})
		dispatch.Answer(c, tables.Elicit, echoForm)
		_, err := callTool(t.Context(), c, "t")
		wantEqual(t, string(wantCode(t, err, -32021, "roots").Data), `{"requiredCapabilities":{"elicitation":{"url":{}},"sampling":{"tools":{}},"roots":{}}}`)
		wantEqual(t, over.count("elicitation/create"), 0)
	})
}

func TestURLElicitation(t *testing.T) {
	everywhere(t, legacy, func(t *testing.T, s setting) {
		c, _ := s.dial(t, newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			answer, err := c.Elicit("k", &mcptypes.ElicitRequestURLParams{URL: "https://example.com"})
			if err != nil {
				return nil, err
			}
			return says("%s", answer.Action), nil
		}), dispatch.ClientConfig{Capabilities: mcptypes.ClientCapabilities{Elicitation: &mcptypes.ElicitationCapability{URL: json.RawMessage("{}")}}})
		dispatch.Answer(c, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
			return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionDecline}, nil
		})
		wantText(t, c, "t", "decline")
	})
}

func TestRoundsAreLimited(t *testing.T) {
	everywhere(t, legacy, func(t *testing.T, s setting) {
		rounds := 0
		c, _ := s.dial(t, newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			rounds++
			return nil, c.NeedInput(nil)
		}), dispatch.ClientConfig{})
		_, err := callTool(t.Context(), c, "t")
		wantError(t, err, "still needs input after 10 rounds")
		wantEqual(t, rounds, 11)
	})
}

func TestOnlySomeMethodsAsk(t *testing.T) {
	everywhere(t, legacy, func(t *testing.T, s setting) {
		wire, _ := collecting()
		r := newRouter(t, dispatch.Config{Wire: wire}, nil)
		dispatch.Handle(r, tables.ListTools, func(_ context.Context, c *dispatch.Call, _ *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
			return nil, c.NeedInput(nil)
		})
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		_, err := dispatch.Do(t.Context(), c, tables.ListTools, nil)
		wantCode(t, err, -32603, "cannot ask for input")
	})
}

func TestDirectRequest(t *testing.T) {
	everywhere(t, legacy, func(t *testing.T, s setting) {
		c, _ := s.dial(t, newRouter(t, dispatch.Config{}, func(ctx context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			answer, err := dispatch.Do(ctx, c, tables.Elicit, form("now"))
			if errors.Is(err, dispatch.ErrUnreachable) {
				return says("unreachable"), nil
			}
			if err == nil {
				_, err = dispatch.Do(ctx, c.Conn(), tables.Ping, nil)
			}
			return says("%s", asJSON(answer.GetContent())), err
		}), dispatch.ClientConfig{})
		dispatch.Answer(c, tables.Elicit, echoForm)
		wantText(t, c, "t", map[bool]string{false: `{"value":"NOW"}`, true: "unreachable"}[s.modern()])
	})
}

func TestAnAbandonedRequestCancelsItsAnswer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	causes := make(chan error, 1)
	c, _ := setting{rev: legacy}.dial(t, newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
		_, err := dispatch.Do(ctx, c, tables.Elicit, form("now"))
		return says("%v", err), nil
	}), dispatch.ClientConfig{})
	dispatch.Answer(c, tables.Elicit, func(ctx context.Context, _ mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
		cancel()
		<-ctx.Done()
		causes <- context.Cause(ctx)
		return nil, ctx.Err()
	})
	wantText(t, c, "t", "context canceled")
	wantEqual(t, next(t, causes), error(dispatch.ErrCancelled))
}

func remember(_ context.Context, c *dispatch.Call, p *toolParams) (*toolResult, error) {
	if c.State() == "" {
		c.SetState("noted \xff")
		return nil, c.NeedInput(nil)
	}
	return says("%q %q", c.State(), p.GetRequestState()), nil
}

func TestStateIsSealed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type user struct{}
		config := dispatch.Config{State: dispatch.StateConfig{TTL: time.Minute, Principal: func(ctx context.Context) string { return ctx.Value(user{}).(string) }}}
		c, _ := setting{modern, true}.dial(t, newRouter(t, config, remember), dispatch.ClientConfig{})
		try := func(as, name, arguments string, state *string) (*toolResult, error) {
			params := &toolParams{Name: name, Arguments: json.RawMessage(arguments), RequestState: state}
			return dispatch.Do(context.WithValue(t.Context(), user{}, as), c, tables.CallTool, params, dispatch.WithoutAnswering())
		}
		const arguments = `{"a":1,"b":2}`
		_, err := try("ann", "t", arguments, nil)
		interim, _ := errors.AsType[*tables.Interim](err)
		state := interim.Result.(*mcptypes.InputRequiredResult).RequestState
		result := must(try("ann", "t", `{"b":2,"a":1}`, state))
		wantEqual(t, result.Content[0].(*mcptypes.TextContent).Text, `"noted \xff" "noted \xff"`)

		refused := func(_ *toolResult, err error) { wantCode(t, err, -32602, "not what this server issued") }
		refused(try("bob", "t", arguments, state))
		refused(try("ann", "u", arguments, state))
		refused(try("ann", "t", `{"a":1,"b":3}`, state))
		refused(try("ann", "t", arguments, new("")))
		for i := 0; i < len(*state); i += 7 {
			changed := []byte(*state)
			changed[i] ^= 1
			refused(try("ann", "t", arguments, new(string(changed))))
		}
		time.Sleep(time.Minute + time.Second)
		_, err = try("ann", "t", arguments, state)
		wantCode(t, err, -32602, "expired")
	})
}

// A replica of the release before must open what this one seals, and the other way round.
func TestTheSealCoversOneSpellingOfTheCall(t *testing.T) {
	key := bytes.Repeat([]byte("k"), 32)
	c, _ := setting{modern, true}.dial(t, newRouter(t, dispatch.Config{State: dispatch.StateConfig{Keys: [][]byte{key}}}, remember), dispatch.ClientConfig{})
	_, err := dispatch.Do(t.Context(), c, tables.CallTool, &toolParams{Name: "t", Arguments: json.RawMessage(`{"b":["<",1.0],"\u0061":{}}`)}, dispatch.WithoutAnswering())
	interim, _ := errors.AsType[*tables.Interim](err)
	payload, signature, _ := strings.Cut(*interim.Result.(*mcptypes.InputRequiredResult).RequestState, ".")
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(`["requestState",null,"tools/call",{"arguments":{"a":{},"b":["\u003c",1.0]},"name":"t"},"` + payload + `"]`))
	wantEqual(t, signature, base64.RawURLEncoding.EncodeToString(mac.Sum(nil)))
}

// The first release sealed these, for no user and two centuries, with the first answer in them.
func TestStateOfTheFirstReleaseOpens(t *testing.T) {
	config := dispatch.Config{State: dispatch.StateConfig{Keys: [][]byte{bytes.Repeat([]byte("k"), 32)}}}
	c, _ := setting{modern, true}.dial(t, newRouter(t, config, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
		first, err := dispatch.Ask(c, "first", tables.Elicit, form("asked again"))
		if err != nil {
			return nil, err
		}
		return says("%q %s", c.State(), asJSON(first.Content)), nil
	}), dispatch.ClientConfig{})
	dispatch.Answer(c, tables.Elicit, echoForm)
	for _, sealed := range []struct{ tool, state, want string }{
		{"text", "eyJ2ZXJzaW9uIjoxLCJleHBpcmVzIjo4MTA1NDE1NzI5ODgzLCJzdGF0ZSI6Im5vdGVkIiwiYW5zd2VycyI6eyJmaXJzdCI6eyJhY3Rpb24iOiJhY2NlcHQiLCJjb250ZW50Ijp7InZhbHVlIjoiQURBIn19fX0.YirtwwcaIjlTFCFl1gx9AqPmUAVMaH-SFqUhc3Tl-OM", `"noted" {"value":"ADA"}`},
		{"bytes", "eyJ2ZXJzaW9uIjoxLCJleHBpcmVzIjo4MTA1NDE1NzI5ODgzLCJhbnN3ZXJzIjp7ImZpcnN0Ijp7ImFjdGlvbiI6ImFjY2VwdCIsImNvbnRlbnQiOnsidmFsdWUiOiJBREEifX19LCJyYXdTdGF0ZSI6ImJtOTBaV1FnL3c9PSJ9.WP-qR3Wv690ViKzEPhsvyRbUR7iqPfCHvibYpTYuAtQ", `"noted \xff" {"value":"ADA"}`},
	} {
		params := &toolParams{Name: sealed.tool, Arguments: json.RawMessage(`{"b":["<é",1.0],"\u0061":{}}`), RequestState: &sealed.state}
		result := must(dispatch.Do(t.Context(), c, tables.CallTool, params, dispatch.WithoutAnswering()))
		wantEqual(t, result.Content[0].(*mcptypes.TextContent).Text, sealed.want)
	}
}

func TestReplicasShareStateByKey(t *testing.T) {
	replica := func(keys ...[]byte) *dispatch.Router {
		return newRouter(t, dispatch.Config{State: dispatch.StateConfig{Keys: keys}}, interview)
	}
	older, newer := bytes.Repeat([]byte("o"), 32), bytes.Repeat([]byte("n"), 32)
	c := newClient(t, newWeb(t, replica(older, newer), replica(newer, older)), dispatch.ClientConfig{})
	dispatch.Answer(c, tables.Elicit, echoForm)
	wantText(t, c, "t", interviewed)

	c = newClient(t, newWeb(t, replica(), replica()), dispatch.ClientConfig{})
	dispatch.Answer(c, tables.Elicit, echoForm)
	_, err := callTool(t.Context(), c, "t")
	wantCode(t, err, -32602, "requestState")
}

func TestALegacyPeerCannotSupplyState(t *testing.T) {
	s := newScript(t, newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, p *toolParams) (*toolResult, error) {
		return says("%d", len(c.State())+len(p.GetRequestState())+len(p.InputResponses)), nil
	}), sessionAt(legacy))
	wantReply(t, s.serve(request("tools/call", `"name":"t","requestState":"admin","inputResponses":{"k":{}}`)), 200, success(`"content":[{"type":"text","text":"0"}]`))
}

func TestAnswersAreChecked(t *testing.T) {
	s := newScript(t, newRouter(t, dispatch.Config{}, interview), dispatch.ConnOptions{})
	retry := func(responses string) string {
		meta := strings.Replace(modernMeta, "{}", `{"elicitation":{}}`, 1)
		return string(s.serve(request("tools/call", `"name":"t","inputResponses":{`+responses+`},`+meta)).Frame)
	}
	const accepted = `{"action":"accept"}`
	again := retry(`"first":` + accepted + `,"stray":{"x":1}`)
	wantEqual(t, strings.Contains(again, `"inputRequests":{"second"`), true)
	wantEqual(t, strings.Contains(retry(`"first":{"action":"shrug"}`), `"code":-32602,"message":"the input response \"first\" is not valid`), true)
}
