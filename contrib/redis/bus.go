package mcpredis

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/mcpwire/mcpwire/dispatch"
)

// A Bus is a [dispatch.Bus] on one channel of Redis's publish and subscribe.
type Bus struct {
	// Timeout is how long a subscription may be silent before it counts as lost. Redis
	// is pinged three times in that. It is 6 seconds unless changed before the Bus is used.
	Timeout time.Duration

	client  redis.UniversalClient
	channel string

	_ [0]func() // not comparable, so that it can gain any field
}

var _ dispatch.Bus = (*Bus)(nil)

// NewBus returns the bus of the service with the given name, which its replicas
// share. Channels ignore the number of the database, so only names keep services apart.
func NewBus(client redis.UniversalClient, service string) *Bus {
	return &Bus{Timeout: 6 * time.Second, client: client, channel: service + ":mcpwire:bus"}
}

// Publish implements [dispatch.Bus].
func (b *Bus) Publish(ctx context.Context, message []byte) error {
	if err := b.client.Publish(ctx, b.channel, message).Err(); err != nil {
		return fmt.Errorf("mcpredis: publishing to %s: %w", b.channel, err)
	}
	return nil
}

// Subscribe implements [dispatch.Bus].
func (b *Bus) Subscribe(ctx context.Context, ready func(), receive func(message []byte)) error {
	if b.Timeout < time.Millisecond {
		return fmt.Errorf("mcpredis: the bus's Timeout is %v, and must be a millisecond or more", b.Timeout)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	subscription := b.client.Subscribe(ctx, b.channel)
	go func() {
		defer subscription.Close() // which also interrupts a read
		cancel(b.keepPinging(ctx, subscription))
	}()
	cancel(b.relay(ctx, subscription, ready, receive))
	return fmt.Errorf("mcpredis: the subscription to %s: %w", b.channel, context.Cause(ctx))
}

// relay does not use PubSub.Channel, which hides that it has reconnected.
func (b *Bus) relay(ctx context.Context, subscription *redis.PubSub, ready func(), receive func([]byte)) error {
	for subscribed := false; ; {
		reply, err := subscription.ReceiveTimeout(ctx, b.Timeout)
		if err != nil {
			return err
		}
		switch reply := reply.(type) {
		case *redis.Message:
			receive([]byte(reply.Payload))
		case *redis.Subscription:
			if subscribed {
				return errors.New("the connection was replaced")
			}
			subscribed = true
			ready()
		}
	}
}

func (b *Bus) keepPinging(ctx context.Context, subscription *redis.PubSub) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(b.Timeout / 3):
		}
		if err := subscription.Ping(ctx); err != nil {
			return err
		}
	}
}
