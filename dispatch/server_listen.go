package dispatch

import (
	"context"
	"errors"

	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// listen serves subscriptions/listen, and returns when the stream has ended.
func (r *Router) listen(ctx context.Context, c *Call, p *mcptypes.SubscriptionsListenRequestParams) (*mcptypes.SubscriptionsListenResult, error) {
	if err := r.config.Limits.checkURIs(p.Notifications.ResourceSubscriptions, 0); err != nil {
		return nil, err
	}
	if err := c.requireForFilter(&p.Notifications); err != nil {
		return nil, err
	}
	d, err := r.describe(ctx, c)
	if err != nil {
		return nil, err
	}
	woken := make(chan struct{}, 1)
	on, err := c.conn.openStream(ctx, c.Revision(), c.id, func(*stream) {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return nil, err
	}
	defer on.end(ErrClosed)
	if bus := r.hub.bus; bus != nil {
		if err := bus.endOnLoss(on); err != nil {
			return nil, err
		}
	}
	s := &Subscription{Requested: p.Notifications, Granted: grant(&p.Notifications, &d.Capabilities, c.Revision())}
	if err := r.startSubscription(ctx, c, on, s); err != nil {
		return nil, err
	}
	ack, err := on.frame(ctx, tables.MethodSubscriptionsAcknowledged, &mcptypes.SubscriptionsAcknowledgedNotificationParams{Notifications: s.Granted})
	if err == nil {
		err = on.relay(ctx, c.sendNotification, ack, woken)
	}
	if !errors.Is(err, errGraceful) {
		return nil, err
	}
	return &mcptypes.SubscriptionsListenResult{Meta: mcptypes.SubscriptionsListenResultMetaObject{SubscriptionID: c.id}}, nil
}

// relay sends the acknowledgement and then the stream's frames, and returns why
// it ended. A graceful end leaves a moment for the frames that still wait.
func (s *stream) relay(ctx context.Context, send SendFunc, ack []byte, woken <-chan struct{}) error {
	sending, abort := context.WithCancel(ctx)
	defer abort()
	defer context.AfterFunc(s.ctx, func() {
		grace, cancel := context.WithTimeout(sending, bestEffortTimeout)
		defer cancel()
		<-grace.Done()
		abort()
	})()
	err := send(sending, ack)
	for err == nil {
		ended := s.ctx.Err() != nil
		if err = s.flush(sending, send); ended {
			break
		}
		if err == nil {
			select {
			case <-woken:
			case <-s.ctx.Done():
			}
		}
	}
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	return err
}
