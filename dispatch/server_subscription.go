package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Subscription is one peer's request for change notifications: a subscriptions/listen,
// a legacy resources/subscribe, or the list changes that a legacy peer gets
// once it has initialized.
type Subscription struct {
	// Requested is the filter that the peer sent, or that its legacy request amounts to.
	Requested mcptypes.SubscriptionFilter
	// Granted is the part that the server's capabilities cover. A hook may
	// narrow it, or grant an extension's members by copying them to its Extra.
	Granted mcptypes.SubscriptionFilter

	stream *stream
	uri    string // of a legacy resources/subscribe
	ctx    context.Context
	stop   context.CancelFunc

	mu     sync.Mutex
	topics topics // fixed once the hooks have run
}

// OnSubscribe adds a hook that sees each subscription before it is
// acknowledged, and refuses it by returning an error.
func (r *Router) OnSubscribe(hook func(ctx context.Context, c *Call, s *Subscription) error) {
	if hook == nil {
		r.fail(errors.New("a subscription hook is nil"))
		return
	}
	r.hub.hooks = append(r.hub.hooks, hook)
}

// Context returns a context that is done once the subscription has ended or
// been refused. It has the values of the request's.
func (s *Subscription) Context() context.Context { return s.ctx }

// End ends the subscription. A listen request then gets its closing result.
func (s *Subscription) End() {
	if !s.stream.id.IsZero() {
		s.stream.end(errGraceful)
	}
	s.stop()
}

// Notify queues a notification for this subscriber alone, and does not wait.
// A core change is left out unless it was granted, or is about a sub-resource
// of one that was: a granted URI continued with /, ? or #. Any other method is
// sent, so its extension must check that the peer asked for it.
func (s *Subscription) Notify(ctx context.Context, method string, params codec.Value) error {
	if !features.IsChange(method) {
		return s.push(ctx, method, params)
	}
	t, params, err := s.stream.conn.router.change(s.stream.rev, method, params)
	if err != nil {
		return err
	}
	if granted := s.granted(); !granted.has(t) && granted.hasParentOf(t) {
		return s.push(ctx, method, params)
	}
	return s.sendChange(ctx, t, params)
}

func (s *Subscription) granted() topics {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.topics
}

// sendChange sends a change if it was granted, with the subscriber's own spellings of its URI.
func (s *Subscription) sendChange(ctx context.Context, t topic, params codec.Value) error {
	spellings, granted := s.granted()[t]
	updated, ok := params.(*mcptypes.ResourceUpdatedNotificationParams)
	if granted && !ok {
		return s.push(ctx, t.method, params)
	}
	for _, uri := range spellings {
		spelled := *updated
		spelled.URI = uri
		if err := s.push(ctx, t.method, &spelled); err != nil {
			return err
		}
	}
	return nil
}

func (s *Subscription) push(ctx context.Context, method string, params codec.Value) error {
	if s.ctx.Err() != nil {
		return ErrClosed
	}
	frame, err := s.stream.frame(ctx, method, params)
	if err != nil {
		return err
	}
	if err = s.stream.push(frame); err != errBacklog {
		return err
	}
	if !s.stream.id.IsZero() {
		s.stream.end(err) // so that the client knows to look again
	}
	return fmt.Errorf("%w, and lost a %s", err, method)
}

// frame stamps a notification with the stream's id, or with none for a legacy peer.
func (s *stream) frame(ctx context.Context, method string, params codec.Value) ([]byte, error) {
	params, err := withMeta(params, func(meta *mcptypes.NotificationMetaObject) { meta.SubscriptionID = nonZero(s.id) })
	if err != nil {
		return nil, err
	}
	return s.conn.router.notification(ctx, s.rev, method, params)
}

// grant returns the part of a filter that a revision has and the capabilities cover.
func grant(filter *mcptypes.SubscriptionFilter, c *mcptypes.ServerCapabilities, rev eras.Revision) (granted mcptypes.SubscriptionFilter) {
	declared, _ := c.MarshalJSON() // what does not encode declares nothing
	for _, change := range features.Changes {
		row, _ := tables.Core().Lookup(change.Method, rev, tables.Server)
		covered := row.Live()
		for need := range features.Needs(&row) {
			covered = covered && (need.Owner != tables.Server || need.In(declared))
		}
		switch {
		case !covered:
		case change.AskedBy(filter):
			*change.Flag(&granted) = new(true)
		case change.Method == tables.MethodResourceUpdated:
			granted.ResourceSubscriptions = slices.Clone(filter.ResourceSubscriptions)
		}
	}
	return granted
}

// startSubscription shows a subscription to the hooks and, if they agree, starts it.
func (r *Router) startSubscription(ctx context.Context, c *Call, on *stream, s *Subscription) error {
	s.stream = on
	size, err := r.reserve(c, s)
	if err != nil {
		return err
	}
	s.ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	detach := context.AfterFunc(on.ctx, s.stop)
	context.AfterFunc(s.ctx, func() {
		detach()
		r.hub.bytes.Add(-size)
	})
	started := false
	defer func() {
		if !started {
			s.stop()
		}
	}()
	s.index(r.config.URIKey) // a hook may start to notify
	for _, hook := range r.hub.hooks {
		if err := hook(ctx, c, s); err != nil {
			return err
		}
		s.index(r.config.URIKey)
	}
	r.hub.add(s)
	context.AfterFunc(s.ctx, func() { r.hub.remove(s) })
	started = true
	return nil
}

func (s *Subscription) index(uriKey func(string) string) {
	selected := topicsOf(&s.Granted, uriKey)
	s.mu.Lock()
	s.topics = selected
	s.mu.Unlock()
}

// reserve counts a subscription's memory against the router's limit.
func (r *Router) reserve(c *Call, s *Subscription) (size int64, err error) {
	const perURI = 512 // its entries in the indexes
	for _, uri := range s.Requested.ResourceSubscriptions {
		size += int64(perURI + len(uri))
	}
	if !s.stream.id.IsZero() {
		size += 2 * int64(len(c.rawParams)) // a listen request keeps its frame, and the params read from it
	}
	if limit := r.config.Limits.SubscriptionBytes; r.hub.bytes.Add(size) > int64(limit) && size > 0 {
		r.hub.bytes.Add(-size)
		return 0, Errorf(jsonrpc.CodeInvalidParams, "the server's subscriptions are too large: the limit is %d bytes in all", limit)
	}
	return size, nil
}

func (l *Limits) checkURIs(uris []string, held int) error {
	if held+len(uris) > l.URIs {
		return Errorf(jsonrpc.CodeInvalidParams, "too many resource subscriptions: the limit is %d", l.URIs)
	}
	for _, uri := range uris {
		if len(uri) > l.URIBytes {
			return Errorf(jsonrpc.CodeInvalidParams, "the URI %s is too long: the limit is %d bytes", peertext.Quote(uri), l.URIBytes)
		}
	}
	return nil
}
