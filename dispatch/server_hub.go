package dispatch

import (
	"context"
	"sync"
	"sync/atomic"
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
