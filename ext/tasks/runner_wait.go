package tasks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
)

// waitUntil applies an edit to a task now, whenever it has changed, and at intervals,
// until done accepts it. It gives up on a store that has failed for a whole lease.
func (r *Runner) waitUntil(ctx context.Context, router *dispatch.Router, id string, apply edit, done func(*record) bool) error {
	woken := make(chan struct{}, 1)
	defer r.waiters.add(id, woken)()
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

// wake has each waitUntil of a task look at it again.
func (r *Runner) wake(id string) {
	for _, woken := range r.waiters.of(id) {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
}
