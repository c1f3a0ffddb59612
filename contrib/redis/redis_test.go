package mcpredis_test

import (
	"context"
	"errors"
	"testing"
	"time"

	mcpredis "github.com/mcpwire/mcpwire/contrib/redis"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/ext/tasks/storetest"
)

func TestStore(t *testing.T) {
	client := startRedis(t).dial(t)
	storetest.Run(t, func(t *testing.T, limits tasks.StoreLimits) tasks.Store {
		return mcpredis.NewStore(client, t.Name(), limits)
	})

	for _, key := range must(client.Keys(t.Context(), "*").Result()) {
		if must(client.PTTL(t.Context(), key).Result()) == -1 {
			t.Errorf("%s never expires", key)
		}
	}
	must(client.ConfigSet(t.Context(), "maxmemory", "1").Result())
	if err := mcpredis.NewStore(client, "full", tasks.StoreLimits{}).Create(t.Context(), "a", "", []byte("data"), time.Hour); !errors.Is(err, tasks.ErrFull) {
		t.Errorf("past maxmemory: %v", err)
	}
}

func TestSubscriptionEndsWhenItMayMissAMessage(t *testing.T) {
	for name, command := range map[string][]any{
		"dropped":   {"CLIENT", "KILL", "TYPE", "pubsub"},
		"silent":    {"CLIENT", "PAUSE", 2 * hangsAfter.Milliseconds()},
		"cancelled": nil,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := startRedis(t).dial(t)
			bus := mcpredis.NewBus(client, "a")
			bus.Timeout = 2 * time.Second
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			heard, ended := make(chan string, 4), make(chan error, 1)
			go func() {
				ended <- bus.Subscribe(ctx, func() { heard <- "ready" }, func(message []byte) { heard <- string(message) })
			}()
			next(t, "the subscription", heard)
			if command == nil {
				time.Sleep(bus.Timeout * 5 / 4) // a quiet channel is not a lost one
			}
			if err := errors.Join(mcpredis.NewBus(client, "b").Publish(ctx, []byte("another service's")), bus.Publish(ctx, []byte("\x00\xff"))); err != nil {
				t.Fatal(err)
			}
			if got := next(t, "the message", heard); got != "\x00\xff" {
				t.Errorf("heard %q", got)
			}
			if command == nil {
				cancel()
			} else {
				must(client.Do(ctx, command...).Result())
			}
			if err := next(t, "the end", ended); err == nil || errors.Is(err, context.Canceled) != (command == nil) {
				t.Errorf("it ended with %v", err)
			}
		})
	}
}
