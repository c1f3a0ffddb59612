package proxy

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
)

const (
	// notifyTimeout is how long a peer may take to read a notification.
	notifyTimeout = 5 * time.Second
	// outboxBytes bounds the notifications that wait for one client of a shared connection.
	outboxBytes = 8 << 20
)

var errBacklog = errors.New("the client does not read fast enough")

// An outbox sends one operation's notifications in order, on a goroutine that runs
// only while some wait. So a client that does not read holds up nobody else.
type outbox struct {
	mu      sync.Mutex
	bytes   int
	waiting []notification
	drained chan struct{} // nil unless the goroutine runs
}

type notification struct {
	size int
	send func()
}

// notify passes on a notification to the operation's current call.
func (op *operation) notify(method string, params codec.Value) {
	const overhead = 256
	p, c := op.conn.proxy, op.call.Load()
	if c == nil {
		p.log.dropped(method, errNoRecipient)
		return
	}
	send := func() { p.notify(c, method, params) }
	if !op.conn.shared() {
		send() // the session holds up only itself, and loses nothing
		return
	}
	text, _ := codec.Marshal(c.Revision(), params) // if that fails, sending says so
	if !op.outbox.add(notification{len(text) + overhead, send}) {
		p.log.dropped(method, errBacklog)
	}
}

func (p *Proxy) notify(to dispatch.Notifier, method string, params codec.Value) {
	ctx, cancel := context.WithTimeout(context.Background(), notifyTimeout)
	defer cancel()
	if err := to.Notify(ctx, method, params); err != nil && !errors.Is(err, dispatch.ErrCancelled) {
		p.log.dropped(method, err)
	}
}

// add reports whether there was room.
func (o *outbox) add(n notification) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.bytes > 0 && o.bytes+n.size > outboxBytes {
		return false
	}
	o.bytes += n.size
	o.waiting = append(o.waiting, n)
	if o.drained == nil {
		o.drained = make(chan struct{})
		go o.drain()
	}
	return true
}

func (o *outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.waiting) > 0 {
		next := o.waiting[0]
		o.waiting[0], o.waiting = notification{}, o.waiting[1:]
		o.mu.Unlock()
		next.send()
		o.mu.Lock()
		o.bytes -= next.size
	}
	close(o.drained)
	o.drained = nil
}

// flush waits until all has been sent, so that a response does not overtake it.
func (o *outbox) flush(ctx context.Context) {
	o.mu.Lock()
	drained := o.drained
	o.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-ctx.Done():
		}
	}
}
