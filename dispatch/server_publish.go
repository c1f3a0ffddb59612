package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/sets/urikey"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A hub indexes the subscriptions by topic.
type hub struct {
	hooks   []func(context.Context, *Call, *Subscription) error
	streams atomic.Int64
	bytes   atomic.Int64 // see Router.reserve
	bus     *busMember   // nil unless the router has joined one

	mu             sync.RWMutex
	broadcastHooks map[string][]func(payload []byte)
	subscribers    map[topic]map[*Subscription]struct{}
}

// A topic is a change notification's method, with a URI's key if it is about one.
type topic struct{ method, uri string }

func isChange(method string) bool { return features.IsChange(method) }

// topics maps each topic that a filter selects to the filter's spellings of its URI.
type topics map[topic][]string

func (selected topics) has(t topic) bool {
	_, ok := selected[t]
	return ok
}

// hasParentOf reports whether t is about a sub-resource of a selected resource.
func (selected topics) hasParentOf(t topic) bool {
	const separators = "/?#"
	for parent := range selected {
		rest, ok := strings.CutPrefix(t.uri, parent.uri)
		if ok && rest != "" && parent.uri != "" && strings.ContainsAny(t.uri[len(parent.uri)-1:][:2], separators) {
			return true
		}
	}
	return false
}

func topicsOf(filter *mcptypes.SubscriptionFilter, uriKey func(string) string) topics {
	selected := topics{}
	for _, change := range features.Changes {
		if change.AskedBy(filter) {
			selected[topic{method: change.Method}] = nil
		}
	}
	for _, uri := range filter.ResourceSubscriptions {
		if t := (topic{tables.MethodResourceUpdated, uriKey(uri)}); !slices.Contains(selected[t], uri) {
			selected[t] = append(selected[t], uri)
		}
	}
	return selected
}

func topicOf(method string, params codec.Value, uriKey func(string) string) topic {
	if updated, ok := params.(*mcptypes.ResourceUpdatedNotificationParams); ok && updated != nil {
		return topic{method, uriKey(updated.URI)}
	}
	return topic{method: method}
}

func (h *hub) add(s *Subscription) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.subscribers == nil {
		h.subscribers = map[topic]map[*Subscription]struct{}{}
	}
	for t := range s.topics {
		if h.subscribers[t] == nil {
			h.subscribers[t] = map[*Subscription]struct{}{}
		}
		h.subscribers[t][s] = struct{}{}
	}
}

func (h *hub) remove(s *Subscription) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for t := range s.topics {
		delete(h.subscribers[t], s)
		if len(h.subscribers[t]) == 0 {
			delete(h.subscribers, t)
		}
	}
}

func (h *hub) subscribersOf(t topic) []*Subscription {
	h.mu.RLock()
	defer h.mu.RUnlock()
	subscribers := make([]*Subscription, 0, len(h.subscribers[t]))
	for s := range h.subscribers[t] {
		subscribers = append(subscribers, s)
	}
	return subscribers
}

// Publish tells every subscriber of either era that asked for it of a change:
// a core notification whose row has a Filter, such as [tables.ToolListChanged]
// or [tables.ResourceUpdated]. After [Router.JoinBus] that includes those of the
// other replicas. It waits for none of them, and fails only for a notification that is not valid.
func Publish[P codec.Value](ctx context.Context, r *Router, m tables.Notification[P], params P) error {
	return r.Publish(ctx, m.Method(), params)
}

// Publish is the function [Publish] without static types.
func (r *Router) Publish(ctx context.Context, method string, params codec.Value) error {
	if !isChange(method) {
		return fmt.Errorf("dispatch: no filter selects %s: send it with Subscription.Notify", peertext.Quote(method))
	}
	params, err := r.publishHere(ctx, method, params)
	if err != nil || r.hub.bus == nil {
		return err
	}
	return r.hub.bus.enqueueChange(method, params)
}

// publishHere tells this router's own subscribers, and returns the typed params.
func (r *Router) publishHere(ctx context.Context, method string, params codec.Value) (codec.Value, error) {
	t, params, err := r.change(r.newestWith(method, tables.Server), method, params)
	if err != nil {
		return nil, err
	}
	for _, s := range r.hub.subscribersOf(t) {
		r.sendOrReport(ctx, s, t, params)
	}
	return params, nil
}

func (r *Router) sendOrReport(ctx context.Context, s *Subscription, t topic, params codec.Value) {
	if err := s.sendChange(ctx, t, params); err != nil && !errors.Is(err, ErrClosed) {
		r.report(ctx, err)
	}
}

// newestWith returns the newest served revision in which a method is live, or else the newest.
func (r *Router) newestWith(method string, sender tables.Sender) eras.Revision {
	for _, rev := range slices.Backward(r.revisions) {
		if r.row(method, rev, sender).Live() {
			return rev
		}
	}
	return r.newest()
}

// change returns a change's topic and typed params. It checks them first, for
// a change that is not valid would match nobody, and be lost without a word.
func (r *Router) change(rev eras.Revision, method string, params codec.Value) (topic, codec.Value, error) {
	row := r.row(method, rev, tables.Server)
	params, err := typedParams(&row, params)
	if err == nil {
		_, err = row.AppendParams(nil, params)
	}
	return topicOf(method, params, r.config.URIKey), params, err
}

// URIKey returns a URI without its percent-encoding, so that two spellings of
// it are equal. The signs / ? # and % stay encoded where they were, since
// decoding them would name another resource.
func URIKey(uri string) string { return urikey.Of(uri) }
