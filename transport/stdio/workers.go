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

	// A goroutine that has done its work waits for more, since a new one would
	// spend longer on growing its stack than most calls take.
	more   chan func()
	spares atomic.Int32 // the goroutines that wait

	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
}

// maxSpares is how many goroutines stay after a burst.
const maxSpares = 16

// newWorkers returns workers that the caller must close.
func newWorkers(limit int) *workers {
	return &workers{slots: make(chan struct{}, limit), more: make(chan func())}
}

// spawn runs work outside the bound.
func (w *workers) spawn(work func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		go work() // a WaitGroup must not start anew while it is waited for
		return
	}
	select {
	case w.more <- work:
	default:
		w.running.Go(func() { w.runFrom(work) })
	}
}

func (w *workers) runFrom(first func()) {
	for work := first; work != nil; work = w.awaitMore() {
		work()
	}
}

// awaitMore returns nil if the goroutine is not needed.
func (w *workers) awaitMore() func() {
	defer w.spares.Add(-1)
	if w.spares.Add(1) > maxSpares {
		return nil
	}
	return <-w.more
}

// close ends the goroutines as they finish their work.
func (w *workers) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.closed = true
		close(w.more)
	}
}

// idle closes w, and returns a channel that is closed once the work started so far is over.
func (w *workers) idle() <-chan struct{} {
	w.close()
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
