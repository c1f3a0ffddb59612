package tasks

import (
	"cmp"
	"context"
	"time"
)

// A Store keeps tasks for a [Runner], as bytes that it need not understand.
// Replicas that share a Store share their tasks. It must be safe for concurrent
// use, and package storetest tests one.
type Store interface {
	// Create stores a task at version 1, and forgets it after ttl. The owner, which
	// may be empty, is for limits only. Past a limit the error wraps [ErrFull].
	// An id that it has already is a repeated call, which does nothing.
	Create(ctx context.Context, id, owner string, data []byte, ttl time.Duration) error
	// Load returns a task, or [ErrNotFound]. The caller does not change the data.
	Load(ctx context.Context, id string) (data []byte, version int64, err error)
	// Update replaces a task's data and adds 1 to its version, in one step, if it
	// still has the given version. Otherwise it returns [ErrConflict] or [ErrNotFound].
	Update(ctx context.Context, id string, version int64, data []byte) error
}

// The errors of a [Store].
const (
	ErrNotFound constantError = "tasks: no such task"
	ErrConflict constantError = "tasks: the task has changed since it was loaded"
	ErrFull     constantError = "tasks: the store is full"
)

// StoreLimits bound a [Store]. A task counts until it expires, even after it has
// ended. A field that is zero takes its default.
type StoreLimits struct {
	Tasks         int // in all; 16,384
	TasksPerOwner int // of each owner that has a name; 1,024
}

// OrDefaults returns the limits with their defaults filled in.
func (l StoreLimits) OrDefaults() StoreLimits {
	return StoreLimits{Tasks: cmp.Or(l.Tasks, 16384), TasksPerOwner: cmp.Or(l.TasksPerOwner, 1024)}
}
