package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/tables"
)

// Publish tells every subscriber of either era that asked for it of a change:
// a core notification whose row has a Filter, such as [tables.ToolListChanged]
// or [tables.ResourceUpdated]. After [Router.JoinBus] that includes those of the
// other replicas. It waits for none of them, and fails only for a notification that is not valid.
func Publish[P codec.Value](ctx context.Context, r *Router, m tables.Notification[P], params P) error {
	return r.Publish(ctx, m.Method(), params)
}

// Publish is the function [Publish] without static types.
func (r *Router) Publish(ctx context.Context, method string, params codec.Value) error {
	if !features.IsChange(method) {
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
