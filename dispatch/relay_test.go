package dispatch_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// proxyTo returns a proxy in front of origin, which it calls at rev.
func proxyTo(t *testing.T, origin *dispatch.Router, rev eras.Revision) *dispatch.Router {
	upstream, _ := setting{rev: rev}.dial(t, origin, dispatch.ClientConfig{})
	r := newRouter(t, dispatch.Config{Info: mcptypes.Implementation{Name: "proxy"}, Describe: upstream.RelayDescription}, nil)
	r.Fallback(upstream.Relay)
	r.OnSubscribe(upstream.RelaySubscription)
	return r
}

// throughProxy runs test for every client, before a server of each era.
func throughProxy(t *testing.T, origin func(*testing.T) *dispatch.Router, test func(*testing.T, *dispatch.Router, *dispatch.Client)) {
	for _, rev := range []eras.Revision{legacy, modern} {
		t.Run("to "+string(rev), func(t *testing.T) {
			everywhere(t, oldest, func(t *testing.T, s setting) {
				server := origin(t)
				client, _ := s.dial(t, proxyTo(t, server, rev), dispatch.ClientConfig{})
				test(t, server, client)
			})
		})
	}
}

func TestRelayKeepsUnknownMembersProgressAndErrors(t *testing.T) {
	origin := func(t *testing.T) *dispatch.Router {
		return newRouter(t, dispatch.Config{}, func(ctx context.Context, c *dispatch.Call, p *toolParams) (*toolResult, error) {
			if p.Name != "t" {
				return nil, dispatch.Errorf(7, "no %s", p.Name)
			}
			result := says("done")
			result.Extra = p.Extra
			return result, c.Progress(ctx, 0.5, 0, "")
		})
	}
	throughProxy(t, origin, func(t *testing.T, _ *dispatch.Router, client *dispatch.Client) {
		params, reports := &toolParams{Name: "t"}, make(chan float64, 1)
		params.Extra.Set("x", []byte("[1.50,12345678901234567890123]"))
		result := must(dispatch.Do(t.Context(), client, tables.CallTool, params,
			dispatch.WithProgress(func(p *mcptypes.ProgressNotificationParams) { reports <- p.Progress })))
		wantEqual(t, result.Extra.Equal(params.Extra), true)
		wantEqual(t, next(t, reports), 0.5)
		_, err := callTool(t.Context(), client, "u")
		wantCode(t, err, 7, "no u")
	})
}

func TestRelayDescribesTheServerAndFollowsItsChanges(t *testing.T) {
	config := changing()
	config.Capabilities.Logging = []byte("{}")
	origin := func(t *testing.T) *dispatch.Router { return newPublisher(t, config) }
	throughProxy(t, origin, func(t *testing.T, origin *dispatch.Router, client *dispatch.Client) {
		server := must(client.Connect(t.Context()))
		wantEqual(t, server.Info.Name, "s")
		wantEqual(t, asJSON(server.Capabilities.Tools)+string(server.Capabilities.Logging), `{"listChanged":true}`)
		updates := make(chan string, 1)
		feed := must(client.Listen(t.Context(), mcptypes.SubscriptionFilter{ResourceSubscriptions: []string{"file:///a"}},
			func(_ context.Context, _ string, params codec.Value) {
				updates <- params.(*mcptypes.ResourceUpdatedNotificationParams).URI
			}))
		defer feed.Close()
		publishUpdate(t, origin, "file:///b")
		publishUpdate(t, origin, "file:///a")
		wantEqual(t, next(t, updates), "file:///a")
	})
}

func TestRelayPassesOnANeedForInput(t *testing.T) {
	everywhere(t, eras.V20250618, func(t *testing.T, s setting) {
		client, _ := s.dial(t, proxyTo(t, newRouter(t, dispatch.Config{}, interview), modern), dispatch.ClientConfig{})
		dispatch.Answer(client, tables.Elicit, echoForm)
		wantText(t, client, "t", interviewed)
	})
}

func TestRelayKeepsErrorsOfItsOwnHop(t *testing.T) {
	origin := newRouter(t, dispatch.Config{}, returning[*toolParams]((*toolResult)(nil), dispatch.Errorf(tables.CodeHeaderMismatch, "hop")))
	client, _ := setting{rev: modern}.dial(t, proxyTo(t, origin, modern), dispatch.ClientConfig{})
	_, err := callTool(t.Context(), client, "t")
	wantCode(t, err, tables.CodeInternalError, "hop")
}

func TestRequireInputKnowsTheModes(t *testing.T) {
	r := newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
		may := func(p mcptypes.ElicitRequestParams) bool {
			return c.RequireInput(mcptypes.InputRequests{"k": &mcptypes.ElicitRequest{Params: p}}) == nil
		}
		return says("%v %v", may(form("")), may(new(mcptypes.ElicitRequestURLParams))), nil
	})
	for declared, want := range map[string]string{
		"null": "false false", "{}": "true false", `{"url":{}}`: "false true", `{"form":{},"url":{}}`: "true true",
	} {
		var config dispatch.ClientConfig
		if declared != "null" {
			wantEqual(t, config.Capabilities.UnmarshalJSON(fmt.Appendf(nil, `{"elicitation":%s}`, declared)), nil)
		}
		client, _ := setting{rev: modern}.dial(t, r, config)
		wantText(t, client, "t", want)
	}
}
