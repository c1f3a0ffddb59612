package tasks

import (
	"maps"
	"slices"
	"sync"
)

// A byTask holds those who wait for each task's changes. It is safe for concurrent use.
type byTask[T comparable] struct {
	mu   sync.Mutex
	sets map[string]map[T]bool
}

func (b *byTask[T]) add(id string, member T) (remove func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sets == nil {
		b.sets = map[string]map[T]bool{}
	}
	if b.sets[id] == nil {
		b.sets[id] = map[T]bool{}
	}
	b.sets[id][member] = true
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.sets[id], member)
		if len(b.sets[id]) == 0 {
			delete(b.sets, id)
		}
	}
}

func (b *byTask[T]) of(id string) []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Keys(b.sets[id]))
}
