package stdio

import (
	"sync"
	"sync/atomic"
	"time"
)

// stallTimeout is how long reading waits for a worker when none has finished.
const stallTimeout = 100 * time.Millisecond

// workers bound the handlers that run at once.
//
// While they are busy but making progress, start waits, which slows a peer that
// sends faster than it is served. Once they have stalled it queues instead, up
// to the router's own limit: they may be waiting for an answer or a
// cancellation that is further down the pipe.
type workers struct {
	slots   chan struct{}
	stalled atomic.Bool

	mu      sync.Mutex
	closed  bool // idle has been called
	running sync.WaitGroup
}

// spawn runs work outside the bound.
func (w *workers) spawn(work func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		go work() // a WaitGroup must not start anew while it is waited for
	} else {
		w.running.Go(work)
	}
}

// idle returns a channel that is closed once the work started so far is over.
func (w *workers) idle() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	idle := make(chan struct{})
	go func() {
		w.running.Wait()
		close(idle)
	}()
	return idle
}

func (w *workers) start(work func()) {
	queued := !w.reserve()
	w.spawn(func() {
		if queued {
			w.slots <- struct{}{}
		}
		work()
		w.stalled.Store(false)
		<-w.slots
	})
}

func (w *workers) reserve() bool {
	select {
	case w.slots <- struct{}{}:
		return true
	default:
	}
	if w.stalled.Load() {
		return false
	}
	select {
	case w.slots <- struct{}{}:
		return true
	case <-time.After(stallTimeout):
		w.stalled.Store(true)
		return false
	}
}
