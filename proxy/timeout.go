package proxy

import (
	"context"
	"errors"
	"time"

	"github.com/mcpwire/mcpwire/tables"
)

// pingTimeout is how long a server may stay silent, once a call has been given up and it has been pinged.
const pingTimeout = 10 * time.Second

var errTimeout = errors.New("the upstream server did not answer in time")

// expireOperations gives up those about which the server has been silent for too
// long, and not because it awaited an answer. It returns how soon another may be due.
func (conn *connection) expireOperations() time.Duration {
	timeout := conn.proxy.config.Timeout
	if conn.questions.Load() > 0 {
		return timeout
	}
	conn.proxy.pool.mu.Lock()
	defer conn.proxy.pool.mu.Unlock()
	next := timeout
	for _, op := range conn.operations {
		silence := time.Since(op.began)
		for _, last := range []*time.Time{op.lastProgress.Load(), conn.lastAnswer.Load()} {
			if last != nil {
				silence = min(silence, time.Since(*last))
			}
		}
		if silence >= timeout {
			op.cancel(errTimeout)
		} else {
			next = min(next, timeout-silence)
		}
	}
	return next
}

// replaceIfFrozen follows a call that was given up. It is no routine check, for a
// server that does one thing at a time answers no ping while it works.
func (conn *connection) replaceIfFrozen() {
	defer conn.pinging.Store(false)
	timeout, method := min(pingTimeout, conn.proxy.config.Timeout), tables.MethodPing
	if conn.modern() {
		method = tables.MethodDiscover
	}
	ctx, cancel := context.WithTimeout(conn.ctx, timeout)
	defer cancel()
	before := conn.frames.Load()
	if _, err := conn.client.Request(ctx, method, nil); errors.Is(err, context.DeadlineExceeded) && conn.frames.Load() == before {
		conn.proxy.log.Error("replacing the upstream server, which is frozen", "silent", timeout)
		conn.stop()
	}
}
