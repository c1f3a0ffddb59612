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
	j.queued = sync.OnceValues(func() ([]byte, error) {
		if before != nil {
			_, _ = before() // the outcome is kept for its own job
		}
		return j.handle(j.task.ctx)
	})
	conn.lastQueued = j.queued
}

func (j *Job) handleInTurn() ([]byte, error) {
	if j.queued != nil {
		return j.queued()
	}
	return j.handle(j.task.ctx)
}
