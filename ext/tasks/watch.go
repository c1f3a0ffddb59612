package tasks

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/tables"
)

// maxWatched bounds the tasks in one filter.
const maxWatched = 1024

// Watchers are the listen streams of one router that follow tasks. They are
// safe for concurrent use.
type Watchers struct {
	visible func(ctx context.Context, c *dispatch.Call, id string) bool

	mu     sync.Mutex
	byTask map[string]map[*dispatch.Subscription]bool
}

// Watch lets the router's clients name up to 1,024 tasks in a
// subscriptions/listen. It grants those for which visible says that they exist
// and that the caller may see them, and refuses a client that has not declared
// the extension.
func Watch(r *dispatch.Router, visible func(ctx context.Context, c *dispatch.Call, id string) bool) *Watchers {
	w := &Watchers{visible: visible, byTask: map[string]map[*dispatch.Subscription]bool{}}
	r.OnSubscribe(w.subscribe)
	return w
}

func (w *Watchers) subscribe(ctx context.Context, c *dispatch.Call, s *dispatch.Subscription) error {
	return grantIDs(c, s, func(id string) (bool, error) {
		if !w.visible(ctx, c, id) {
			return false, nil
		}
		w.add(s, id)
		context.AfterFunc(s.Context(), func() { w.remove(s, id) })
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

func (w *Watchers) add(s *dispatch.Subscription, id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byTask[id] == nil {
		w.byTask[id] = map[*dispatch.Subscription]bool{}
	}
	w.byTask[id][s] = true
}

func (w *Watchers) remove(s *dispatch.Subscription, id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.byTask[id], s)
	if len(w.byTask[id]) == 0 {
		delete(w.byTask, id)
	}
}

// Publish sends a task's present state to those who follow it. It waits for
// none of them, so call it under the task's lock to keep the states in order.
func (w *Watchers) Publish(ctx context.Context, t *DetailedTask) error {
	w.mu.Lock()
	followers := slices.Collect(maps.Keys(w.byTask[t.TaskID]))
	w.mu.Unlock()
	var errs []error
	for _, s := range followers {
		if err := dispatch.Notify(ctx, s, StatusChanged, t.AsNotification()); !errors.Is(err, dispatch.ErrClosed) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
