package streamable

import (
	"context"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
)

// reconnectWindow is how long frames wait for a GET stream that is likely to
// come: the first after initialize, or the next after one has ended.
const reconnectWindow = 2 * time.Second

// An outlet passes the frames that belong to no request to a session's GET stream.
type outlet struct {
	frames chan []byte // unbuffered, and read by the stream
	closed chan struct{}

	mu       sync.Mutex
	holder   *response // of the open stream, or nil
	evict    func()    // ends that stream
	expected time.Time // until when another may be expected
}

// send is a [dispatch.SendFunc].
func (o *outlet) send(ctx context.Context, frame []byte) error {
	for wait := o.patience(); wait > 0; wait = o.patience() {
		select {
		case o.frames <- frame:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-o.closed:
			return dispatch.ErrUnreachable
		case <-time.After(wait):
		}
	}
	return dispatch.ErrUnreachable
}

func (o *outlet) patience() time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.holder != nil {
		return reconnectWindow
	}
	return time.Until(o.expected)
}

func (o *outlet) expect() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.expected = time.Now().Add(reconnectWindow)
}

// hold writes the frames to out until ctx is done, which end brings about.
func (o *outlet) hold(ctx context.Context, end func(), out *response) {
	o.attach(out, end)
	defer o.detach(out)
	out.comment()
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.closed:
			return
		case frame := <-o.frames:
			if out.send(ctx, frame) != nil {
				return
			}
		}
	}
}

// attach ends any older stream, for a client asks anew when it thinks that one dead.
func (o *outlet) attach(out *response, end func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.holder != nil {
		o.evict()
	}
	o.holder, o.evict = out, end
}

func (o *outlet) detach(out *response) {
	o.expect()
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.holder == out {
		o.holder, o.evict = nil, nil
	}
}

func (o *outlet) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	close(o.closed)
	if o.holder != nil {
		o.evict() // it may be held up in a write
	}
}
