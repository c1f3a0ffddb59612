package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A legacyStream is a legacy Conn's subscriptions, which share one stream.
type legacyStream struct {
	lists atomic.Bool // list-change notifications are already subscribed

	mu     sync.Mutex // held while the subscriptions change
	stream *stream    // nil until the first
	uris   []*Subscription
}

func (conn *Conn) legacyStream() *legacyStream {
	conn.mu.Lock()
	defer conn.mu.Unlock()
	if conn.legacy == nil {
		conn.legacy = new(legacyStream)
	}
	return conn.legacy
}

// startSubscription starts a subscription. A goroutine runs only while its frames wait.
func (l *legacyStream) startSubscription(ctx context.Context, c *Call, s *Subscription) error {
	conn := c.conn
	if l.stream == nil {
		on, err := conn.openStream(context.Background(), c.Revision(), jsonrpc.ID{}, func(on *stream) { go conn.deliver(on) })
		if err != nil {
			return err
		}
		l.stream = on
		conn.deliver(on)
	}
	return conn.router.startSubscription(ctx, c, l.stream, s)
}

func (conn *Conn) deliver(on *stream) {
	for err := on.flush(on.ctx, conn.send); err != nil && on.ctx.Err() == nil; err = on.flush(on.ctx, conn.send) {
		if !errors.Is(err, ErrUnreachable) { // a legacy HTTP client need not listen
			conn.router.report(on.ctx, fmt.Errorf("dispatch: lost a change notification: %w", err))
		}
	}
}

func (r *Router) subscribeToLists(ctx context.Context, c *Call, held heldChanges) (err error) {
	defer r.recoverPanic(ctx, c.Method(), &err)
	d, err := r.describe(ctx, c)
	if err != nil {
		return err
	}
	var all mcptypes.SubscriptionFilter
	for _, change := range features.Changes {
		if change.Flag != nil && r.row(change.Method, c.Revision(), tables.Server).Live() {
			*change.Flag(&all) = new(true)
		}
	}
	s := &Subscription{Requested: all, Granted: grant(&all, &d.Capabilities, c.Revision())}
	l := c.conn.legacyStream()
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(topicsOf(&s.Granted, r.config.URIKey)) == 0 {
		return nil
	}
	if err := l.startSubscription(ctx, c, s); err != nil {
		return err
	}
	held.forward(s)
	return nil
}

func (r *Router) checkSubscribable(ctx context.Context, c *Call) error {
	d, err := r.describe(ctx, c)
	if err == nil && (!d.Capabilities.Resources.GetSubscribe() || !c.conn.reachable() || c.session == nil) {
		return notServed(c.Method(), c.route.row)
	}
	return err
}

func (r *Router) subscribe(ctx context.Context, c *Call, p *mcptypes.SubscribeRequestParams) (*mcptypes.EmptyResult, error) {
	if err := r.checkSubscribable(ctx, c); err != nil {
		return nil, err
	}
	l := c.conn.legacyStream()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.uris = slices.DeleteFunc(l.uris, func(s *Subscription) bool { return s.ctx.Err() != nil })
	if slices.ContainsFunc(l.uris, func(s *Subscription) bool { return s.uri == p.URI }) {
		return nil, nil
	}
	s := &Subscription{uri: strings.Clone(p.URI)} // so as to keep nothing else of the request
	s.Requested.ResourceSubscriptions, s.Granted.ResourceSubscriptions = []string{s.uri}, []string{s.uri}
	if err := r.config.Limits.checkURIs(s.Requested.ResourceSubscriptions, len(l.uris)); err != nil {
		return nil, err
	}
	if err := l.startSubscription(ctx, c, s); err != nil {
		return nil, err
	}
	if len(s.Granted.ResourceSubscriptions) == 0 { // there is no acknowledgement to say so
		s.End()
		return nil, Errorf(jsonrpc.CodeInvalidParams, "the URI %s cannot be subscribed to", peertext.Quote(p.URI))
	}
	l.uris = append(l.uris, s)
	return nil, nil
}

// unsubscribe ends the subscription with that spelling, or else those to the same resource.
func (r *Router) unsubscribe(ctx context.Context, c *Call, p *mcptypes.UnsubscribeRequestParams) (*mcptypes.EmptyResult, error) {
	if err := r.checkSubscribable(ctx, c); err != nil {
		return nil, err
	}
	l := c.conn.legacyStream()
	l.mu.Lock()
	defer l.mu.Unlock()
	exact, key := slices.ContainsFunc(l.uris, func(s *Subscription) bool { return s.uri == p.URI }), r.config.URIKey(p.URI)
	l.uris = slices.DeleteFunc(l.uris, func(s *Subscription) bool {
		ends := s.uri == p.URI || !exact && r.config.URIKey(s.uri) == key
		if ends {
			s.End()
		}
		return ends
	})
	return nil, nil
}
