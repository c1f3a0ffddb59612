package tasks

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/tables"
)

// followers are the listen streams that follow a Runner's tasks.
type followers struct {
	mu     sync.Mutex // held while notifying, which keeps the states in order
	byTask map[string]*followed
}

// A followed is a task that has followers. One goroutine watches it for all of them.
type followed struct {
	seen map[*dispatch.Subscription]int64 // the record.Changes that each knows of
	stop context.CancelFunc
}

func (r *Runner) subscribe(ctx context.Context, c *dispatch.Call, s *dispatch.Subscription) error {
	return grantIDs(c, s, func(id string) (bool, error) {
		rec, err := r.changeFor(ctx, c, id, readOnly)
		if errors.Is(err, ErrNotFound) {
			return false, nil
		}
		if err == nil && !rec.Task.Status.Terminal() {
			r.follow(c.Router(), s, rec)
		}
		return true, err
	})
}

// follow sends a subscriber each state of a task that comes after rec.
func (r *Runner) follow(router *dispatch.Router, s *dispatch.Subscription, rec *record) {
	fs, id := &r.followers, rec.Task.TaskID
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byTask[id]
	if f == nil {
		ctx, stop := context.WithCancel(context.Background())
		f = &followed{seen: map[*dispatch.Subscription]int64{}, stop: stop}
		if fs.byTask == nil {
			fs.byTask = map[string]*followed{}
		}
		fs.byTask[id] = f
		go r.relayChanges(ctx, router, f, rec)
	}
	f.seen[s] = rec.Changes
	context.AfterFunc(s.Context(), func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		delete(f.seen, s)
		if len(f.seen) == 0 {
			fs.remove(id, f)
		}
	})
}

// relayChanges passes on the changes that other replicas make. When it returns,
// the followers have been told that the task has ended or is gone, or their streams have ended.
func (r *Runner) relayChanges(ctx context.Context, router *dispatch.Router, f *followed, last *record) {
	fs, id := &r.followers, last.Task.TaskID
	err := r.waitUntil(ctx, router, id, readOnly, func(rec *record) bool {
		last = rec
		fs.notify(ctx, rec)
		return rec.Task.Status.Terminal()
	})
	if errors.Is(err, ErrNotFound) {
		gone := &record{Revision: last.Revision, Task: new(*last.Task), Changes: math.MaxInt64}
		last, err = gone, gone.fail(dispatch.Errorf(tables.CodeInternalError, "the task has expired, or the server has lost it"))
	}
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.remove(id, f)
	if err == nil {
		f.notify(ctx, last) // some may have joined since
		return
	}
	for s := range f.seen {
		s.End()
	}
}

// remove needs the lock.
func (fs *followers) remove(id string, f *followed) {
	f.stop()
	if fs.byTask[id] == f {
		delete(fs.byTask, id)
	}
}

func (fs *followers) notify(ctx context.Context, rec *record) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f := fs.byTask[rec.Task.TaskID]; f != nil {
		f.notify(ctx, rec)
	}
}

func (f *followed) notify(ctx context.Context, rec *record) {
	for s, seen := range f.seen {
		if seen >= rec.Changes {
			continue
		}
		f.seen[s] = rec.Changes
		if rec.Task.Status.Terminal() {
			f.seen[s] = math.MaxInt64
		}
		if dispatch.Notify(ctx, s, StatusChanged, rec.Task.AsNotification()) != nil {
			s.End() // so that its client knows to look again
		}
	}
}
