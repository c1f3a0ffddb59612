package sse

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
)

// maxUnwritten is how many replies may wait for the client to read before its next requests wait too.
const maxUnwritten = 64

// A session is one client's stream, and the conversation on it.
type session struct {
	id        string
	principal string
	conn      *dispatch.Conn
	stream    *httpserver.Response
	unwritten chan struct{} // a semaphore

	ctx context.Context // done once the stream is to end
	end context.CancelFunc

	// The lock of the table guards these.
	size  int // see httpserver.DecodedSize
	users int // the frames that are not yet answered
}

func newSession(ctx context.Context, r *dispatch.Router, stream *httpserver.Response, principal string) *session {
	s := &session{id: rand.Text(), principal: principal, stream: stream, unwritten: make(chan struct{}, maxUnwritten)}
	s.ctx, s.end = context.WithCancel(ctx)
	s.conn = r.NewConn(dispatch.ConnOptions{Send: s.send})
	return s
}

func (s *session) close() {
	s.end()
	s.conn.Close()
}

// send is a [dispatch.SendFunc]. A stream that has failed ends the session.
func (s *session) send(ctx context.Context, frame []byte) error {
	err := s.stream.Send(ctx, frame)
	if errors.Is(err, dispatch.ErrUnreachable) {
		s.end()
	}
	return err
}

func (s *session) reply(frame []byte) {
	s.unwritten <- struct{}{}
	s.send(s.ctx, frame) // there is nobody to tell if the client has gone
	<-s.unwritten
}

// awaitReader keeps replies from piling up, for the router no longer counts them.
func (s *session) awaitReader() {
	s.unwritten <- struct{}{}
	<-s.unwritten
}

// sessions is the table of live sessions.
type sessions struct {
	mu       sync.Mutex
	byID     map[string]*session
	quota    *httpserver.Quota
	draining bool
}

func (t *sessions) add(s *session) *httpserver.Refusal {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.draining {
		return httpserver.RefuseDraining()
	}
	refused := t.reserve(s, httpserver.Usage{Sessions: 1})
	if refused == nil {
		t.byID[s.id] = s
	}
	return refused
}

// reserve needs the lock.
func (t *sessions) reserve(s *session, more httpserver.Usage) *httpserver.Refusal {
	refused := cmp.Or(t.quota.CheckSize(s.size+more.Bytes), t.quota.CheckPrincipal(s.principal, more), t.quota.CheckTotal(more))
	if refused == nil {
		t.quota.Add(s.principal, more)
		s.size += more.Bytes
	}
	return refused
}

func (t *sessions) remove(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byID, s.id)
	t.quota.Add(s.principal, httpserver.Usage{Sessions: -1, Bytes: -s.size})
}

// resize counts the memory that a session keeps of its initialize.
func (t *sessions) resize(s *session, size int) *httpserver.Refusal {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[s.id] != s {
		return nil // its stream has ended
	}
	return t.reserve(s, httpserver.Usage{Bytes: size - s.size})
}

// join returns the principal's session of that id, which the caller must leave.
func (t *sessions) join(id, principal string) (*session, *httpserver.Refusal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byID[id]
	switch {
	case t.draining:
		return nil, httpserver.RefuseDraining()
	case s == nil || s.principal != principal:
		return nil, httpserver.Refuse(http.StatusNotFound, "the session is unknown or has ended: open a new stream")
	}
	s.users++
	return s, nil
}

// hold joins once more a session that the caller has joined.
func (t *sessions) hold(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.users++
}

func (t *sessions) leave(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.users--
	if t.draining && s.users == 0 {
		s.end()
	}
}

// drain ends the idle sessions now, and each of the others as it becomes idle.
func (t *sessions) drain() {
	t.mu.Lock()
	t.draining = true
	open := slices.Collect(maps.Values(t.byID))
	t.mu.Unlock()
	for _, s := range open {
		t.hold(s)
		s.conn.Drain()
		t.leave(s)
	}
}
