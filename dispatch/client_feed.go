package dispatch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Feed is a client's subscription to changes.
type Feed struct {
	// Granted is the part of the filter that the server honoured when the feed began.
	Granted mcptypes.SubscriptionFilter

	filter  mcptypes.SubscriptionFilter
	options []RequestOption
	handle  func(ctx context.Context, method string, params codec.Value)

	ctx  context.Context
	stop context.CancelCauseFunc
	done chan struct{}
	err  error
}

// feedOptions are the parts of a request that concern [Client.Listen] only.
type feedOptions struct {
	resubscribe  bool
	resubscribed func(ctx context.Context, granted mcptypes.SubscriptionFilter)
	endError     bool
}

// WithResubscribe has a feed subscribe again, with back-off, whenever its
// subscription ends or is lost. Each attempt that fails goes to OnError.
//
// Changes may have been missed meanwhile, so resubscribed is then called, unless
// it is nil. It may call the server, to fetch afresh what the feed is about. It is
// also called when a legacy session's stream is back after a gap that it cannot replay.
func WithResubscribe(resubscribed func(ctx context.Context, granted mcptypes.SubscriptionFilter)) RequestOption {
	return func(r *request) { r.feed.resubscribe, r.feed.resubscribed = true, resubscribed }
}

// WithFeedEndError has [Feed.Wait] return [ErrFeedEnded] if the server ends the
// feed gracefully, so that nil always means [Feed.Close].
func WithFeedEndError() RequestOption { return func(r *request) { r.feed.endError = true } }

const (
	errFeedClosed constantError = "dispatch: the feed was closed"

	// resubscribeTimeout keeps a server that never answers from holding up a feed for good.
	resubscribeTimeout = time.Minute
)

// Listen subscribes to changes, and returns once the server has agreed. It uses
// subscriptions/listen, or with a legacy server resources/subscribe and the
// session's own notifications. The feed lasts until ctx is done, it is closed,
// or, without [WithResubscribe], the subscription ends.
//
// The notifications reach handle in order, on the goroutine that reads them,
// so it must not wait for the server.
func (c *Client) Listen(ctx context.Context, filter mcptypes.SubscriptionFilter, handle func(ctx context.Context, method string, params codec.Value), opts ...RequestOption) (*Feed, error) {
	filter.ResourceSubscriptions = slices.Clone(filter.ResourceSubscriptions)
	f := &Feed{filter: filter, options: slices.Clone(opts), handle: handle, done: make(chan struct{})}
	f.ctx, f.stop = context.WithCancelCause(ctx)
	first, err := c.subscribe(f.ctx, f)
	if err != nil {
		f.stop(nil)
		return nil, err
	}
	f.Granted = first.granted
	go c.runFeed(f, first, newRequest("", nil, opts).feed)
	return f, nil
}

func (c *Client) runFeed(f *Feed, current *listener, opts feedOptions) {
	defer close(f.done)
	defer f.stop(nil)
	var err error
	for quickEnds := 0; current != nil; {
		began := time.Now()
		c.awaitEnd(current, opts)
		err = forCaller(current.err)
		if !opts.resubscribe {
			break
		}
		// A server that ends each subscription at once is asked about twice a second.
		if quickEnds = min(quickEnds+1, 3); time.Since(began) >= time.Second {
			quickEnds = 0
		}
		current, err = c.resubscribe(f, quickEnds)
		if current != nil {
			c.tellResubscribed(f.ctx, opts, current.granted)
		}
	}
	if f.ctx.Err() != nil {
		err = context.Cause(f.ctx)
	}
	if err != errFeedClosed && (err != ErrFeedEnded || opts.endError) {
		f.err = err
	}
}

// awaitEnd waits for a subscription to end, and meanwhile passes on its gaps.
func (c *Client) awaitEnd(s *listener, opts feedOptions) {
	for {
		select {
		case <-s.done:
			return
		case <-s.gaps:
			c.tellResubscribed(s.feed.ctx, opts, s.granted)
		}
	}
}

func (c *Client) tellResubscribed(ctx context.Context, opts feedOptions, granted mcptypes.SubscriptionFilter) {
	if opts.resubscribed == nil {
		return
	}
	var reported error
	defer c.recoverPanic(ctx, tables.MethodSubscriptionsListen, &reported)
	opts.resubscribed(ctx, granted)
}

// resubscribe tries until it succeeds, or the feed or the client is closed.
func (c *Client) resubscribe(f *Feed, failures int) (*listener, error) {
	for ; ; failures++ {
		if err := c.sleep(f.ctx, backOff(failures)); err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(f.ctx, resubscribeTimeout)
		next, err := c.subscribe(ctx, f)
		cancel()
		if err == nil {
			return next, nil
		}
		if f.ctx.Err() == nil && c.ctx.Err() == nil {
			c.report(f.ctx, fmt.Errorf("dispatch: subscribing again: %w", err))
		}
	}
}

// Wait waits until the feed has ended. It returns nil if Close ended it. It does
// so too if the server ended it gracefully, unless the feed has [WithFeedEndError].
// After any other end, changes may have been missed.
func (f *Feed) Wait() error {
	<-f.done
	return f.err
}

// Close ends the feed, and does not wait for the server to be told.
func (f *Feed) Close() { f.stop(errFeedClosed) }
