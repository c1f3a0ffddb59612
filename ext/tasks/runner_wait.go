package tasks

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
)

// waitUntil applies an edit to a task now, whenever it has changed, and at intervals,
// until done accepts it. It gives up on a store that has failed for a whole lease.
func (r *Runner) waitUntil(ctx context.Context, router *dispatch.Router, id string, apply edit, done func(*record) bool) error {
	woken, stop := r.waiters.add(id)
	defer stop()
	ticker := time.NewTicker(r.checkInterval())
	defer ticker.Stop()
	lastLoaded := time.Now()
	for {
		switch rec, err := r.change(ctx, router, id, apply); {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil && done(rec):
			return nil
		case err == nil:
			lastLoaded = time.Now()
		case errors.Is(err, ErrNotFound):
			return err
		case time.Since(lastLoaded) > r.config.Lease:
			err = fmt.Errorf("the store has failed for %v: %w", r.config.Lease, err)
			report(ctx, router, id, err)
			return err
		}
		select {
		case <-woken:
		case <-ticker.C:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// waiters are the goroutines that wait for a task to change.
type waiters struct {
	mu     sync.Mutex
	byTask map[string]map[chan struct{}]bool
}

func (w *waiters) add(id string) (woken <-chan struct{}, remove func()) {
	waiter := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byTask == nil {
		w.byTask = map[string]map[chan struct{}]bool{}
	}
	if w.byTask[id] == nil {
		w.byTask[id] = map[chan struct{}]bool{}
	}
	w.byTask[id][waiter] = true
	return waiter, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.byTask[id], waiter)
		if len(w.byTask[id]) == 0 {
			delete(w.byTask, id)
		}
	}
}

func (w *waiters) wake(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for waiter := range w.byTask[id] {
		select {
		case waiter <- struct{}{}:
		default:
		}
	}
}
