package tasks

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"
)

// smallTask is the size up to which a task may always grow, so that one whose
// result finds no room can still say so.
const smallTask = 4 << 10

// A MemoryStore is a [Store] for one process. The zero value is ready to use.
// Set its fields before that.
type MemoryStore struct {
	Limits StoreLimits
	// MaxBytes bounds the data of all tasks. The default is 256 MiB.
	MaxBytes int

	mu      sync.Mutex
	byID    map[string]*memoryTask
	byOwner map[string]int
	bytes   int
}

type memoryTask struct {
	data    []byte
	version int64
}

// Create implements [Store].
func (s *MemoryStore) Create(_ context.Context, id, owner string, data []byte, ttl time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch limits := s.Limits.OrDefaults(); {
	case s.byID[id] != nil:
		return nil
	case len(s.byID) >= limits.Tasks:
		return fmt.Errorf("%w: it holds %d tasks", ErrFull, limits.Tasks)
	case owner != "" && s.byOwner[owner] >= limits.TasksPerOwner:
		return fmt.Errorf("%w: it holds %d tasks of this owner", ErrFull, limits.TasksPerOwner)
	}
	if err := s.checkRoom(len(data)); err != nil {
		return err
	}
	if s.byID == nil {
		s.byID, s.byOwner = map[string]*memoryTask{}, map[string]int{}
	}
	s.byID[id] = &memoryTask{bytes.Clone(data), 1}
	s.byOwner[owner]++
	s.bytes += len(data)
	time.AfterFunc(ttl, func() { s.forget(id, owner) })
	return nil
}

func (s *MemoryStore) checkRoom(more int) error {
	if limit := cmp.Or(s.MaxBytes, 256<<20); more > 0 && s.bytes+more > limit {
		return fmt.Errorf("%w: its limit is %d bytes", ErrFull, limit)
	}
	return nil
}

func (s *MemoryStore) forget(id, owner string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bytes -= len(s.byID[id].data)
	delete(s.byID, id)
	s.byOwner[owner]--
	if s.byOwner[owner] == 0 {
		delete(s.byOwner, owner)
	}
}

// Load implements [Store].
func (s *MemoryStore) Load(_ context.Context, id string) (data []byte, version int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	task := s.byID[id]
	if task == nil {
		return nil, 0, ErrNotFound
	}
	return task.data, task.version, nil
}

// Update implements [Store].
func (s *MemoryStore) Update(_ context.Context, id string, version int64, data []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	task := s.byID[id]
	switch {
	case task == nil:
		return ErrNotFound
	case task.version != version:
		return ErrConflict
	}
	more := len(data) - len(task.data)
	if err := s.checkRoom(more); err != nil && len(data) > smallTask {
		return err
	}
	task.data, task.version = bytes.Clone(data), version+1
	s.bytes += more
	return nil
}
