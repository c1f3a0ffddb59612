package dispatch

import "sync"

// queue orders a job's handler after those queued before it, as an unsubscribe
// must follow its subscribe. They may wait for the peer, so they cannot run
// before the next frame is accepted. A job runs those ahead of it that have not
// started, for they may be waiting for the very worker that it holds.
func (j *Job) queue() {
	conn := j.call.conn
	conn.mu.Lock()
	defer conn.mu.Unlock()
	before := conn.lastQueued
	j.handleOnce = sync.OnceFunc(func() {
		if before != nil {
			before()
		}
		j.handle()
	})
	conn.lastQueued = j.handleOnce
}
