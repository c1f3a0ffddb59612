package tasks

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/tables"
)

// maxWatched bounds the tasks in one filter.
const maxWatched = 1024

// Watchers are the listen streams of one router that follow tasks. They are
// safe for concurrent use.
type Watchers struct {
	visible func(ctx context.Context, c *dispatch.Call, id string) bool
	streams byTask[*dispatch.Subscription]
}

// Watch lets the router's clients name up to 1,024 tasks in a
// subscriptions/listen. It grants those for which visible says that they exist
// and that the caller may see them, and refuses a client that has not declared
// the extension.
func Watch(r *dispatch.Router, visible func(ctx context.Context, c *dispatch.Call, id string) bool) *Watchers {
	w := &Watchers{visible: visible}
	r.OnSubscribe(w.subscribe)
	return w
}

func (w *Watchers) subscribe(ctx context.Context, c *dispatch.Call, s *dispatch.Subscription) error {
	return grantIDs(c, s, func(id string) (bool, error) {
		if !w.visible(ctx, c, id) {
			return false, nil
		}
		context.AfterFunc(s.Context(), w.streams.add(id, s))
		return true, nil
	})
}

// grantIDs grants those of the tasks that a subscription names which follow accepts.
func grantIDs(c *dispatch.Call, s *dispatch.Subscription, follow func(id string) (bool, error)) error {
	ids, _, err := GetTaskIDs(c.Revision(), &s.Requested)
	switch {
	case err != nil:
		return dispatch.Errorf(tables.CodeInvalidParams, "%v", err)
	case len(ids) > maxWatched:
		return dispatch.Errorf(tables.CodeInvalidParams, "too many task ids: the limit is %d", maxWatched)
	case len(ids) == 0:
		return nil
	}
	if err := c.RequireExtension(Extension); err != nil {
		return err
	}
	slices.Sort(ids)
	granted := []string{}
	for _, id := range slices.Compact(ids) {
		ok, err := follow(id)
		if err != nil {
			return err
		}
		if ok {
			granted = append(granted, id)
		}
	}
	return SetTaskIDs(c.Revision(), &s.Granted, granted)
}

// Publish sends a task's present state to those who follow it. It waits for
// none of them, so call it under the task's lock to keep the states in order.
func (w *Watchers) Publish(ctx context.Context, t *DetailedTask) error {
	var errs []error
	for _, s := range w.streams.of(t.TaskID) {
		if err := dispatch.Notify(ctx, s, StatusChanged, t.AsNotification()); !errors.Is(err, dispatch.ErrClosed) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
