package dispatch

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A listener is one subscription of a feed, which lasts no longer than the connection or session.
type listener struct {
	feed    *Feed
	topics  topics                      // for the changes that do not name their subscription
	granted mcptypes.SubscriptionFilter // set once acknowledged is closed

	ctx  context.Context
	stop context.CancelCauseFunc

	acknowledge  sync.Once
	acknowledged chan struct{}
	gaps         chan struct{} // holds a value if changes may have been lost, though the subscription lives
	done         chan struct{}
	err          error // why it ended, once done is closed
}

// subscribe returns once the server has agreed. ctx bounds only that wait.
func (c *Client) subscribe(ctx context.Context, f *Feed) (s *listener, err error) {
	err = c.withRetries(ctx, &request{method: tables.MethodSubscriptionsListen, idempotent: true}, func(l *link) error {
		s = c.startListener(l, f)
		return s.awaitAcknowledgment(ctx)
	})
	return s, err
}

func (c *Client) startListener(l *link, f *Feed) *listener {
	s := &listener{feed: f, acknowledged: make(chan struct{}), gaps: make(chan struct{}, 1), done: make(chan struct{})}
	s.ctx, s.stop = context.WithCancelCause(f.ctx)
	run := c.listenLegacy
	if l.modern() {
		run = c.listenModern
	}
	go func() {
		defer close(s.done)
		s.stop(run(l, s))
		s.err = context.Cause(s.ctx)
	}()
	return s
}

func (c *Client) listenModern(l *link, s *listener) error {
	req := newRequest(tables.MethodSubscriptionsListen, &mcptypes.SubscriptionsListenRequestParams{Notifications: s.feed.filter}, s.feed.options)
	req.listener, s.topics = s, topicsOf(&s.feed.filter, URIKey)
	_, err := c.exchange(s.ctx, l, req)
	return cmp.Or(err, error(ErrFeedEnded))
}

func (s *listener) awaitAcknowledgment(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { s.acknowledge.Do(func() { s.stop(context.Cause(ctx)) }) })()
	select {
	case <-s.acknowledged:
	case <-s.done:
	}
	s.acknowledge.Do(func() {}) // so that a late acknowledgment changes nothing
	select {
	case <-s.acknowledged:
		return nil
	default:
	}
	if s.err == ErrFeedEnded {
		return errors.New("dispatch: the server ended the subscription without acknowledging it")
	}
	return s.err
}

func (s *listener) markAcknowledged(granted mcptypes.SubscriptionFilter) {
	s.acknowledge.Do(func() {
		s.granted = granted
		close(s.acknowledged)
	})
}

// feed gives a notification to the feeds that it is for, and reports whether there are any.
func (c *Client) feed(m *incoming, params codec.Value) (taken bool) {
	if !m.link.modern() {
		return feedByTopic(m.link.legacyListeners(), m.Method, params)
	}
	var meta mcptypes.NotificationMetaObject
	if meta.UnmarshalJSON(rawjson.Find(m.Params, keyMeta)) != nil || meta.SubscriptionID == nil {
		// Some servers leave the id out on a pipe. Dropping the change would be worse.
		return !c.carrier.HTTP() && feedByTopic(c.pending.listeners(), m.Method, params)
	}
	if w := c.pending.find(*meta.SubscriptionID); w != nil && w.request.listener != nil {
		w.request.listener.take(m.Method, params)
	}
	return true
}

func feedByTopic(listeners []*listener, method string, params codec.Value) (taken bool) {
	t := topicOf(method, params, URIKey)
	for _, s := range listeners {
		if s.ctx.Err() == nil && (s.topics.has(t) || s.topics.hasParentOf(t)) {
			s.take(method, params)
			taken = true
		}
	}
	return taken
}

func (s *listener) take(method string, params codec.Value) {
	if ack, ok := params.(*mcptypes.SubscriptionsAcknowledgedNotificationParams); ok {
		s.markAcknowledged(ack.Notifications)
	} else if s.ctx.Err() == nil {
		s.feed.handle(s.feed.ctx, method, params)
	}
}
