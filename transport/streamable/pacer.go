package streamable

import (
	"context"
	"math/rand/v2"
	"time"
)

const (
	minReconnectDelay = 100 * time.Millisecond
	maxReconnectDelay = 30 * time.Second
	// steadyConnection is how long a connection must last for its end not to slow the next one.
	steadyConnection = time.Second
)

// A pacer spaces out the connections of one event stream, so that neither an
// outage nor a tiny retry field makes a busy loop.
type pacer struct {
	failures   int // the attempts in a row that opened no stream
	shortLived int // the connections in a row that ended at once
	started    time.Time
}

// wait waits before a connection, for at least what the server asked. It reports whether ctx let it.
func (p *pacer) wait(ctx context.Context, asked time.Duration) bool {
	const shortLivedDoublings, failureDoublings = 3, 9
	if time.Since(p.started) < steadyConnection {
		p.shortLived++
	} else {
		p.shortLived = 0
	}
	delay := minReconnectDelay << max(min(p.shortLived, shortLivedDoublings), min(p.failures, failureDoublings))
	delay = min(delay+rand.N(delay/2), maxReconnectDelay) // so that clients do not return all at once
	select {
	case <-time.After(max(delay, asked)):
		p.started = time.Now()
		return true
	case <-ctx.Done():
		return false
	}
}
