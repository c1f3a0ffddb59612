package tasks_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/ext/tasks/storetest"
)

func TestMemoryStore(t *testing.T) {
	storetest.Run(t, func(_ *testing.T, limits tasks.StoreLimits) tasks.Store { return &tasks.MemoryStore{Limits: limits} })
}

func TestMemoryStoreBoundsItsBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, store := t.Context(), &tasks.MemoryStore{MaxBytes: 10000}
		succeeds(t, store.Create(ctx, "a", "", make([]byte, 9990), time.Second))
		succeeds(t, store.Create(ctx, "b", "", make([]byte, 10), time.Hour))
		for _, err := range []error{store.Create(ctx, "c", "", []byte("x"), time.Hour), store.Update(ctx, "b", 1, make([]byte, 5000))} {
			if !errors.Is(err, tasks.ErrFull) {
				t.Errorf("got %v", err)
			}
		}
		succeeds(t, store.Update(ctx, "b", 1, make([]byte, 500))) // enough to say that it failed
		time.Sleep(2 * time.Second)
		succeeds(t, store.Update(ctx, "b", 2, make([]byte, 10000)))
	})
}
