// Package tap watches the traffic between a client and a server without changing
// it, and records or checks it on a goroutine of its own.
package tap

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	// maxFrame is the most that is kept of one line, body or event.
	maxFrame = codec.DefaultMaxBytes
	// maxQueued bounds the records that wait. One that is alone may be larger.
	maxQueued = 32 << 20
	// recordOverhead is about what a record takes beside its data.
	recordOverhead = 512
)

// Options say what a [Recorder] does with what it sees.
type Options struct {
	// Connection names the recorded conversation.
	Connection string
	// Out is given each record's line, unless it is nil.
	Out io.Writer
	// Log is given each record, unless it is nil.
	Log *check.Log
	// OnError is told of the first failure of Out, and of that of Log.
	OnError func(error)
}

// A Recorder takes records without ever waiting. If they come faster than they
// are written and checked, it leaves some out, and the next says how many.
type Recorder struct {
	opts      Options
	exchanges atomic.Int64
	wake      chan struct{}
	done      chan struct{}

	// Only run uses these.
	line               []byte
	writeErr, checkErr error // the first of each

	mu      sync.Mutex
	queue   []check.Record
	bytes   int
	dropped int // since the last record
	lost    int // in all
	closed  bool
}

// NewRecorder returns a recorder, which the caller must close.
func NewRecorder(opts Options) *Recorder {
	r := &Recorder{opts: opts, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go r.run()
	return r
}

func sizeOf(record *check.Record) int {
	size := len(record.Data) + recordOverhead
	for name, values := range record.Header {
		for _, value := range values {
			size += len(name) + len(value)
		}
	}
	return size
}

// add keeps the record, with its data and header.
func (r *Recorder) add(record check.Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	size := sizeOf(&record)
	if r.closed || r.bytes > 0 && r.bytes+size > maxQueued {
		r.dropped++
		return
	}
	r.bytes += size
	r.enqueue(record)
}

// enqueue needs the lock.
func (r *Recorder) enqueue(record check.Record) {
	record.Time, record.Connection, record.Dropped = time.Now(), r.opts.Connection, r.dropped
	r.lost += r.dropped
	r.queue, r.dropped = append(r.queue, record), 0
	r.signal()
}

func (r *Recorder) signal() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// skip counts a record that could not be made.
func (r *Recorder) skip() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropped++
}

func (r *Recorder) run() {
	defer close(r.done)
	for closed := false; !closed; {
		<-r.wake
		r.mu.Lock()
		records := r.queue
		r.queue, closed = nil, r.closed
		r.mu.Unlock()
		for i := range records {
			r.write(&records[i])
			r.check(&records[i])
			r.mu.Lock()
			r.bytes -= sizeOf(&records[i])
			r.mu.Unlock()
			records[i] = check.Record{} // which frees its data
		}
	}
	if r.opts.Log != nil {
		r.report("checking", r.opts.Log.End())
	}
}

func (r *Recorder) write(record *check.Record) {
	if r.opts.Out == nil || r.writeErr != nil {
		return
	}
	r.line, r.writeErr = record.AppendLine(r.line[:0])
	if r.writeErr == nil {
		_, r.writeErr = r.opts.Out.Write(r.line) // whole, so that several processes can append to one file
	}
	r.report("recording has stopped", r.writeErr)
}

func (r *Recorder) check(record *check.Record) {
	if r.opts.Log == nil {
		return
	}
	if err := r.opts.Log.Add(*record); r.checkErr == nil {
		r.checkErr = err
		r.report("checking", err)
	}
}

func (r *Recorder) report(what string, err error) {
	if err != nil {
		r.opts.OnError(fmt.Errorf("%s: %w", what, err))
	}
}

// ErrUnfinished says that a recorder was still at work when Close gave up.
var ErrUnfinished = errors.New("the last records were not written or checked in time")

// Close waits for the records that remain, for the timeout at most. Its error
// says what the recording lacks.
func (r *Recorder) Close(timeout time.Duration) error {
	r.mu.Lock()
	if r.dropped > 0 {
		r.enqueue(check.Record{Sender: tables.Client})
	}
	lost := r.lost
	r.closed = true
	r.mu.Unlock()
	r.signal()
	select {
	case <-r.done:
	case <-time.After(timeout):
		return ErrUnfinished
	}
	if lost > 0 {
		return fmt.Errorf("%d of the records were left out: they came too fast, or were too long or unreadable", lost)
	}
	return nil
}
