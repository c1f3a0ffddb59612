package dispatch

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A stream queues change notifications for one reader, so that publishing
// never waits: a subscriptions/listen request, or a whole legacy Conn.
type stream struct {
	conn *Conn
	rev  eras.Revision
	id   jsonrpc.ID // of the listen request; zero for a legacy Conn
	ctx  context.Context
	stop context.CancelCauseFunc
	// wake is called when frames wait and nothing is flushing them.
	wake func()

	mu       sync.Mutex
	frames   [][]byte
	flushing bool
	ended    bool
}

const (
	errGraceful constantError = "dispatch: the server ended the subscription"
	errBacklog  constantError = "dispatch: the subscriber is too far behind"
)

// openStream returns a stream that the caller must end. Until the caller's
// first flush, frames only wait.
func (conn *Conn) openStream(ctx context.Context, rev eras.Revision, id jsonrpc.ID, wake func(*stream)) (*stream, error) {
	r := conn.router
	if limit := r.config.Limits.Streams; r.hub.streams.Add(1) > int64(limit) {
		r.hub.streams.Add(-1)
		return nil, Errorf(jsonrpc.CodeInvalidParams, "the server has too many subscribers: the limit is %d", limit)
	}
	s := &stream{conn: conn, rev: rev, id: id, flushing: true}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	s.wake = func() { wake(s) }
	conn.mu.Lock()
	drained := conn.drained
	if conn.streams == nil {
		conn.streams = map[*stream]struct{}{}
	}
	conn.streams[s] = struct{}{}
	conn.mu.Unlock()
	if drained {
		s.end(errGraceful)
	}
	return s, nil
}

func (s *stream) end(cause error) {
	s.mu.Lock()
	if !s.ended {
		// Under the lock, so that no caller returns before the slot is free.
		s.ended = true
		s.stop(cause)
		s.conn.router.hub.streams.Add(-1)
	}
	s.mu.Unlock()
	s.conn.mu.Lock()
	delete(s.conn.streams, s)
	s.conn.mu.Unlock()
}

// push queues a frame. A full queue first drops its duplicates, which say nothing new.
func (s *stream) push(frame []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return ErrClosed
	}
	if limit := s.conn.router.config.Limits.Backlog; len(s.frames) >= limit {
		s.frames = slices.DeleteFunc(s.frames, func(other []byte) bool { return bytes.Equal(frame, other) })
		if len(s.frames) >= limit {
			s.frames = lastOfEach(s.frames)
		}
		if len(s.frames) >= limit {
			return errBacklog
		}
	}
	s.frames = append(s.frames, frame)
	if !s.flushing {
		s.flushing = true
		s.wake()
	}
	return nil
}

func lastOfEach(frames [][]byte) [][]byte {
	left := map[string]int{}
	for _, frame := range frames {
		left[string(frame)]++
	}
	kept := frames[:0]
	for _, frame := range frames {
		if left[string(frame)]--; left[string(frame)] == 0 {
			kept = append(kept, frame)
		}
	}
	clear(frames[len(kept):])
	return kept
}

// next returns the oldest frame, or nil once the flush is over.
func (s *stream) next() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flushing = len(s.frames) > 0
	if !s.flushing {
		s.frames = nil
		return nil
	}
	frame := s.frames[0]
	s.frames[0], s.frames = nil, s.frames[1:]
	return frame
}

// flush sends the waiting frames, and stops at the first that fails.
func (s *stream) flush(ctx context.Context, send SendFunc) error {
	for frame := s.next(); frame != nil; frame = s.next() {
		if err := send(ctx, frame); err != nil {
			return err
		}
	}
	return nil
}
