package dispatch

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Feed is a client's subscription to changes.
type Feed struct {
	// Granted is the part of the filter that the server honours.
	Granted mcptypes.SubscriptionFilter

	handle func(ctx context.Context, method string, params codec.Value)
	ctx    context.Context
	stop   context.CancelCauseFunc
	topics topics // for the changes that do not name their feed

	acknowledge  sync.Once
	acknowledged chan struct{}
	done         chan struct{}
	err          error
}

// Listen subscribes to changes, and returns once the server has agreed. It uses
// subscriptions/listen, or with a legacy server resources/subscribe and the
// session's own notifications. The feed lasts until ctx is done or it is closed.
//
// The notifications reach handle in order, on the goroutine that reads them,
// so it must not wait for the server.
func (c *Client) Listen(ctx context.Context, filter mcptypes.SubscriptionFilter, handle func(ctx context.Context, method string, params codec.Value), opts ...RequestOption) (*Feed, error) {
	l, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	f := &Feed{handle: handle, acknowledged: make(chan struct{}), done: make(chan struct{})}
	f.ctx, f.stop = context.WithCancelCause(ctx)
	if l.modern() {
		req := newRequest(tables.MethodSubscriptionsListen, &mcptypes.SubscriptionsListenRequestParams{Notifications: filter}, opts)
		req.feed, f.topics = f, topicsOf(&filter, URIKey)
		go func() {
			_, err := c.exchange(f.ctx, l, req)
			f.finish(err)
		}()
	} else {
		f.Granted = grant(&filter, &l.Capabilities, l.Revision)
		f.topics = topicsOf(&f.Granted, URIKey)
		go func() { f.finish(c.followLegacy(l, f)) }()
	}
	return f.opened()
}

func (f *Feed) opened() (*Feed, error) {
	select {
	case <-f.acknowledged:
	case <-f.done:
	}
	failed := false
	f.acknowledge.Do(func() { failed = true })
	switch {
	case !failed:
		return f, nil
	case f.err == nil:
		return nil, errors.New("dispatch: the server ended the subscription without acknowledging it")
	}
	return nil, f.err
}

func (f *Feed) finish(err error) {
	if f.ctx.Err() != nil {
		err = context.Cause(f.ctx)
	}
	if err != errGraceful {
		f.err = err
	}
	f.stop(nil)
	close(f.done)
}

// Wait waits until the feed has ended. It returns nil if Close ended it, or
// the server did so gracefully. After any other end, changes may have been missed.
func (f *Feed) Wait() error {
	<-f.done
	return f.err
}

// Close ends the feed, and does not wait for the server to be told.
func (f *Feed) Close() { f.stop(errGraceful) }

// feed gives a notification to the feeds that it is for, and reports whether there are any.
func (c *Client) feed(m *jsonrpc.Message, params codec.Value) (taken bool) {
	l := c.link.Load()
	if l == nil {
		return false
	}
	if !l.modern() {
		return feedByTopic(l.legacyFeeds(), m.Method, params)
	}
	var meta mcptypes.NotificationMetaObject
	if meta.UnmarshalJSON(rawjson.Find(m.Params, keyMeta)) != nil || meta.SubscriptionID == nil {
		// Some servers leave the id out on a pipe. Dropping the change would be worse.
		return !c.carrier.HTTP() && feedByTopic(c.pending.feeds(), m.Method, params)
	}
	if w := c.pending.find(*meta.SubscriptionID); w != nil && w.request.feed != nil {
		w.request.feed.take(m.Method, params)
	}
	return true
}

func feedByTopic(feeds []*Feed, method string, params codec.Value) (taken bool) {
	t := topicOf(method, params, URIKey)
	for _, f := range feeds {
		if f.ctx.Err() == nil && (f.topics.has(t) || f.topics.hasParentOf(t)) {
			f.handle(f.ctx, method, params)
			taken = true
		}
	}
	return taken
}

func (f *Feed) take(method string, params codec.Value) {
	if ack, ok := params.(*mcptypes.SubscriptionsAcknowledgedNotificationParams); ok {
		f.acknowledge.Do(func() {
			f.Granted = ack.Notifications
			close(f.acknowledged)
		})
	} else if f.ctx.Err() == nil {
		f.handle(f.ctx, method, params)
	}
}

// followLegacy holds a feed's subscriptions until it ends.
func (c *Client) followLegacy(l *link, f *Feed) error {
	l.mu.Lock()
	l.feeds = append(l.feeds, f)
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		l.feeds = slices.DeleteFunc(l.feeds, func(other *Feed) bool { return other == f })
		l.mu.Unlock()
	}()
	var held []string
	defer func() { c.unwatch(l, held) }()
	for _, uri := range f.Granted.ResourceSubscriptions {
		if err := c.watch(f.ctx, l, uri); err != nil {
			return err
		}
		held = append(held, uri)
	}
	if c.ctx.Err() != nil {
		return ErrClosed
	}
	f.acknowledge.Do(func() { close(f.acknowledged) })
	<-f.ctx.Done()
	return nil
}

// watch subscribes to a URI, unless another feed has.
func (c *Client) watch(ctx context.Context, l *link, uri string) error {
	unlock, err := lock(ctx, l.changing)
	if err != nil {
		return err
	}
	defer unlock()
	if l.watched[uri] == 0 {
		if _, err := exchangeAs(ctx, c, l, tables.Subscribe, &mcptypes.SubscribeRequestParams{URI: uri}); err != nil {
			return err
		}
	}
	l.watched[uri]++
	return nil
}

// unwatch unsubscribes from the URIs that no feed wants any more.
func (c *Client) unwatch(l *link, uris []string) {
	unlock, err := lock(c.ctx, l.changing)
	if err != nil {
		return
	}
	defer unlock()
	for _, uri := range uris {
		l.watched[uri]--
		if l.watched[uri] > 0 {
			continue
		}
		delete(l.watched, uri)
		if err == nil && c.link.Load() == l {
			ctx, cancel := context.WithTimeout(c.ctx, bestEffortTimeout)
			_, err = exchangeAs(ctx, c, l, tables.Unsubscribe, &mcptypes.UnsubscribeRequestParams{URI: uri})
			cancel()
		}
	}
}

func (l *link) legacyFeeds() []*Feed {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.feeds)
}

func (l *link) endFeeds(cause error) {
	for _, f := range l.legacyFeeds() {
		f.stop(cause)
	}
}
