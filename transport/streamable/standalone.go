package streamable

import (
	"context"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
)

// reconnectWindow is how long frames wait for a GET stream that is likely to
// come: the first after initialize, or the next after one has ended.
const reconnectWindow = 2 * time.Second

// A standaloneStream passes the frames that belong to no request to a session's GET stream.
type standaloneStream struct {
	frames chan []byte // unbuffered, and read by the stream
	closed chan struct{}

	mu         sync.Mutex
	current    *httpserver.Response // of the open stream, or nil
	endCurrent func()               // ends that stream
	expected   time.Time            // until when another may be expected
}

// send is a [dispatch.SendFunc].
func (s *standaloneStream) send(ctx context.Context, frame []byte) error {
	for wait := s.waitTime(); wait > 0; wait = s.waitTime() {
		select {
		case s.frames <- frame:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-s.closed:
			return dispatch.ErrUnreachable
		case <-time.After(wait):
		}
	}
	return dispatch.ErrUnreachable
}

func (s *standaloneStream) waitTime() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		return reconnectWindow
	}
	return time.Until(s.expected)
}

func (s *standaloneStream) expectGET() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expected = time.Now().Add(reconnectWindow)
}

// serve writes the frames to out until ctx is done, which end brings about.
func (s *standaloneStream) serve(ctx context.Context, end func(), out *httpserver.Response) {
	s.attach(out, end)
	defer s.detach(out)
	out.Comment()
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.closed:
			return
		case frame := <-s.frames:
			if out.Send(ctx, frame) != nil {
				return
			}
		}
	}
}

// attach ends any older stream, for a client asks anew when it thinks that one dead.
func (s *standaloneStream) attach(out *httpserver.Response, end func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.endCurrent()
	}
	s.current, s.endCurrent = out, end
}

func (s *standaloneStream) detach(out *httpserver.Response) {
	s.expectGET()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == out {
		s.current, s.endCurrent = nil, nil
	}
}

func (s *standaloneStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.closed)
	if s.current != nil {
		s.endCurrent() // it may be held up in a write
	}
}
