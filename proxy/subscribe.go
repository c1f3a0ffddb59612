package proxy

import (
	"context"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A relayedSubscription backs a client's subscription with one to the server, on one connection after another.
type relayedSubscription struct {
	proxy        *Proxy
	need         need
	subscription *dispatch.Subscription
	filter       mcptypes.SubscriptionFilter
	declared     *mcptypes.ClientCapabilities // nil for a legacy client
}

func (p *Proxy) subscribe(ctx context.Context, c *dispatch.Call, s *dispatch.Subscription) error {
	r := &relayedSubscription{proxy: p, need: p.needOf(ctx, c), subscription: s, filter: s.Granted}
	r.filter.Extra = s.Requested.Extra
	if !isLegacy(c.Revision()) {
		r.declared = c.ClientCapabilities()
	}
	defer context.AfterFunc(ctx, s.End)() // the client may give up before the server agrees
	conn, feed, err := r.listen()
	if err != nil {
		return p.errorFor(ctx, c, err)
	}
	s.Granted = feed.Granted
	go r.run(conn, feed)
	return nil
}

func (r *relayedSubscription) listen() (*connection, *dispatch.Feed, error) {
	p, s := r.proxy, r.subscription
	conn, err := p.pool.acquire(s.Context(), r.need)
	if err != nil {
		return nil, nil, err
	}
	defer p.pool.release(conn)
	defer time.AfterFunc(p.config.Timeout, s.End).Stop()
	feed, err := conn.client.Listen(s.Context(), r.filter, func(_ context.Context, method string, params codec.Value) {
		conn.group.tools.noteChange(method)
		p.notify(s, method, params)
	}, dispatch.WithCapabilities(r.declared))
	if err == nil {
		p.pool.change(func() { conn.subscriptions++ })
	}
	return conn, feed, err
}

// run ends the subscription when the server does. It outlasts a connection, which
// another client may have caused to be replaced, unless the next ones fail too.
func (r *relayedSubscription) run(conn *connection, feed *dispatch.Feed) {
	const firstPause, longestPause, steadyRun = 100 * time.Millisecond, 30 * time.Second, 10 * time.Second
	ctx := r.subscription.Context()
	defer r.subscription.End()
	for pause := firstPause; ; pause *= 2 {
		if feed != nil {
			began := time.Now()
			err := feed.Wait()
			r.proxy.pool.change(func() { conn.subscriptions-- })
			if err == nil && conn.ctx.Err() == nil {
				return
			}
			if time.Since(began) >= steadyRun {
				pause = firstPause
			}
		}
		if pause > longestPause {
			r.proxy.log.Error("ended a subscription, as the upstream server keeps failing")
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		var err error
		if conn, feed, err = r.listen(); err == nil {
			r.announceChanges(&feed.Granted)
		}
	}
}

// announceChanges has the client look again at all that may have changed unheard.
func (r *relayedSubscription) announceChanges(granted *mcptypes.SubscriptionFilter) {
	for _, change := range features.Changes {
		if change.AskedBy(granted) {
			r.proxy.notify(r.subscription, change.Method, new(mcptypes.NotificationParams))
		}
	}
	for _, uri := range granted.ResourceSubscriptions {
		r.proxy.notify(r.subscription, tables.MethodResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: uri})
	}
}
