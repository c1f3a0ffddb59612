package dispatch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A streamReopener is a [Carrier] that can ask again for a session's stream of notifications.
type streamReopener interface {
	ReopenStream(ctx context.Context)
}

// listenLegacy holds a feed's subscriptions until the feed, the session or its stream ends.
func (c *Client) listenLegacy(l *link, s *listener) error {
	if err := c.ensureStream(s.ctx, l); err != nil {
		return err
	}
	granted := grant(&s.feed.filter, &l.Capabilities, l.Revision)
	s.topics = topicsOf(&granted, URIKey)
	if err := l.addListener(s); err != nil {
		return err
	}
	defer l.removeListener(s)
	var held []string
	defer func() { c.release(l, held) }()
	for _, uri := range granted.ResourceSubscriptions {
		if err := c.watch(s.ctx, l, uri); err != nil {
			return err
		}
		held = append(held, uri)
	}
	if l.ctx.Err() != nil {
		return fmt.Errorf("%w: %w", errNotSent, context.Cause(l.ctx))
	}
	s.markAcknowledged(granted)
	select {
	case <-s.ctx.Done():
	case <-l.ctx.Done():
		s.stop(context.Cause(l.ctx))
	}
	return nil
}

// ensureStream asks again for the session's stream if it was lost, for a feed would hear nothing without it.
func (c *Client) ensureStream(ctx context.Context, l *link) error {
	unlock, err := lock(ctx, l.subscribing)
	if err != nil {
		return err
	}
	defer unlock()
	carrier, able := c.carrier.(streamReopener)
	if able && l.forgetStreamError() {
		carrier.ReopenStream(ctx)
	}
	l.mu.Lock()
	err = l.streamErr
	l.mu.Unlock()
	if err != nil && c.dropIfStale(ctx, l) {
		return fmt.Errorf("%w: %w", errNotSent, context.Cause(l.ctx))
	}
	return err
}

// watch subscribes to a URI, unless another feed has.
func (c *Client) watch(ctx context.Context, l *link, uri string) error {
	unlock, err := lock(ctx, l.subscribing)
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

// release gives up a feed's URIs, but does not wait long: unwatch queues behind
// another feed's resources/subscribe, which the server may never answer.
func (c *Client) release(l *link, uris []string) {
	if len(uris) == 0 {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.unwatch(l, uris)
	}()
	select {
	case <-done:
	case <-time.After(bestEffortTimeout):
	}
}

// unwatch unsubscribes from the URIs that no feed wants any more.
func (c *Client) unwatch(l *link, uris []string) {
	unlock, err := lock(c.ctx, l.subscribing)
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
		if err == nil && l.ctx.Err() == nil {
			ctx, cancel := context.WithTimeout(c.ctx, bestEffortTimeout)
			_, err = exchangeAs(ctx, c, l, tables.Unsubscribe, &mcptypes.UnsubscribeRequestParams{URI: uri})
			cancel()
		}
	}
}

func (l *link) addListener(s *listener) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.streamErr == nil {
		l.listeners = append(l.listeners, s)
	}
	return l.streamErr
}

func (l *link) removeListener(s *listener) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.listeners = slices.DeleteFunc(l.listeners, func(other *listener) bool { return other == s })
}

func (l *link) legacyListeners() []*listener {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.listeners)
}

// loseStream ends the feeds, which would miss changes from here on. The session lives on.
func (l *link) loseStream(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streamErr = cause
	for _, s := range l.listeners {
		s.stop(cause)
	}
}

// afterGap tells the feeds that the session's stream is back, and may have lost changes.
func (l *link) afterGap() {
	l.idempotentTools.Clear()
	for _, s := range l.legacyListeners() {
		select {
		case s.gaps <- struct{}{}:
		default: // the feed has yet to hear of the last
		}
	}
}

// forgetStreamError reports whether there was one.
func (l *link) forgetStreamError() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	lost := l.streamErr != nil
	l.streamErr = nil
	return lost
}
