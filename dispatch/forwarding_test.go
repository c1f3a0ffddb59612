package dispatch_test

import (
	"context"
	"errors"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestUntypedAskRefusesAtOnceAndGoesOn(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		r := newRouter(t, dispatch.Config{}, func(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			for method, want := range map[string]int64{
				tables.MethodCreateMessage: tables.CodeMissingRequiredClientCapability,
				tables.MethodListRoots:     tables.CodeMethodNotFound, // the params are not its own
				"acme/ask":                 tables.CodeMethodNotFound,
			} {
				_, err := c.Ask("refused", method, new(mcptypes.CreateMessageRequestParams))
				if rpc, ok := errors.AsType[*jsonrpc.Error](err); !ok || rpc.Code != want {
					t.Errorf("%s: got %v, want the code %d", method, err, want)
				}
			}
			answer, err := c.Ask("roots", tables.MethodListRoots, new(mcptypes.ListRootsRequestParams))
			if err != nil {
				return nil, err
			}
			return says("%s", answer.(*mcptypes.ListRootsResult).Roots[0].URI), nil
		})
		client, _ := s.dial(t, r, dispatch.ClientConfig{})
		dispatch.Answer(client, tables.ListRoots, func(context.Context, *mcptypes.ListRootsRequestParams) (*mcptypes.ListRootsResult, error) {
			return &mcptypes.ListRootsResult{Roots: []mcptypes.Root{{URI: "file:///a"}}}, nil
		})
		result, err := dispatch.Do(t.Context(), client, tables.CallTool, &toolParams{Name: "t"})
		if err != nil || result.Content[0].(*mcptypes.TextContent).Text != "file:///a" {
			t.Errorf("got %v, %v", result, err)
		}
	})
}

func TestFallbackObserverTakesOnlyUnclaimedNotifications(t *testing.T) {
	config := dispatch.Config{Capabilities: mcptypes.ServerCapabilities{Logging: []byte("{}")}}
	r := newRouter(t, config, func(ctx context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
		told := errors.Join(c.Log(ctx, mcptypes.LoggingLevelError, 1), c.Notify(ctx, "acme/x", nil))
		_, asked := c.Request(ctx, "acme/x", nil)
		return says("done"), errors.Join(told, asked)
	})
	client, _ := setting{legacy, false}.dial(t, r, dispatch.ClientConfig{})
	seen := make(chan string, 8)
	dispatch.Observe(client, tables.LoggingMessage, func(context.Context, *mcptypes.LoggingMessageNotificationParams) { seen <- "log" })
	client.FallbackObserver(func(_ context.Context, method string, _ codec.Value) { seen <- "told " + method })
	client.Fallback(func(_ context.Context, method string, _ codec.Value) (codec.Value, error) {
		seen <- "asked " + method
		return nil, nil
	})
	if _, err := dispatch.Do(t.Context(), client, tables.CallTool, &toolParams{Name: "t"}); err != nil {
		t.Fatal(err)
	}
	close(seen)
	for _, want := range []string{"log", "told acme/x", "asked acme/x", ""} {
		if got := <-seen; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
