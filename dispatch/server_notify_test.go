package dispatch_test

import (
	"context"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func raw(text string) *dispatch.Raw { return new(dispatch.Raw(text)) }

func TestOneSubscriberHearsOfSubResources(t *testing.T) {
	everywhere(t, eras.V20241105, func(t *testing.T, s setting) {
		r, subscriptions := newPublisher(t, changing()), make(chan *dispatch.Subscription, 1)
		r.OnSubscribe(func(_ context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
			if len(s.Granted.ResourceSubscriptions) > 0 {
				subscriptions <- s
			}
			return nil
		})
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		_, changes, err := listen(t, c, watching("file:///a%20b"))
		wantEqual(t, err, nil)
		subscription := next(t, subscriptions)
		for _, uri := range []string{"file:///a bc", "file:///", "file:///a b/c", "file:///a%20b#d", "file:///a b"} {
			wantEqual(t, subscription.Notify(t.Context(), tables.MethodResourceUpdated, raw(`{"uri":"`+uri+`"}`)), nil)
		}
		for _, want := range []string{"file:///a b/c", "file:///a%20b#d", "file:///a%20b"} {
			wantEqual(t, next(t, changes), want)
		}
		wantError(t, dispatch.Notify(t.Context(), subscription, tables.ResourceUpdated, nil), "/params")
	})
}

func TestRawLogsAndProgressFollowTheRules(t *testing.T) {
	everywhere(t, eras.V20241105, func(t *testing.T, s setting) {
		config := dispatch.Config{Capabilities: mcptypes.ServerCapabilities{Logging: []byte("{}")}}
		r := newRouter(t, config, func(ctx context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			wantEqual(t, c.Notify(ctx, tables.MethodProgress, raw(`{"progressToken":"unasked","progress":1}`)), nil)
			wantEqual(t, c.Notify(ctx, tables.MethodLoggingMessage, raw(`{"level":"debug","data":1}`)), nil)
			if !s.modern() {
				wantEqual(t, c.Conn().Notify(ctx, tables.MethodLoggingMessage, raw(`{"level":"debug","data":2}`)), nil)
			}
			return says("done"), c.Notify(ctx, tables.MethodLoggingMessage, raw(`{"level":"error","data":3}`))
		})
		c, _ := s.dial(t, r, dispatch.ClientConfig{LogLevel: mcptypes.LoggingLevelError})
		heard := make(chan string, 4)
		c.Fallback(func(_ context.Context, _ string, params codec.Value) (codec.Value, error) {
			heard <- asJSON(params)
			return nil, nil
		})
		wantText(t, c, "any", "done")
		wantEqual(t, next(t, heard), `{"data":3,"level":"error"}`)
	})
}
