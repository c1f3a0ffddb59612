package streamable

import (
	"container/list"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
)

// A session is one legacy client's conversation.
type session struct {
	conn      *dispatch.Conn
	principal string
	stream    standaloneStream

	// The lock of the table guards these.
	id        string
	size      int           // see httpserver.DecodedSize
	users     int           // the requests and streams that are open
	idle      *list.Element // its place among the idle, while there are none
	idleSince time.Time
}

func newSession(r *dispatch.Router, principal string) *session {
	s := &session{principal: principal, stream: standaloneStream{frames: make(chan []byte), closed: make(chan struct{})}}
	s.conn = r.NewConn(dispatch.ConnOptions{Send: s.stream.send})
	return s
}

// close must be called once, and with no lock held: it runs the user's code.
func (s *session) close() {
	s.stream.close()
	s.conn.Close()
}

// sessions is the table of live sessions. It has no goroutine of its own.
type sessions struct {
	timeout time.Duration

	mu       sync.Mutex
	quota    *httpserver.Quota
	byID     map[string]*session
	idle     list.List   // of *session, the longest idle first
	sweeper  *time.Timer // nil unless it is set to run sweep
	draining bool
}

func newSessions(gate *httpserver.Gate, timeout time.Duration) *sessions {
	return &sessions{quota: gate.NewQuota(), timeout: timeout, byID: map[string]*session{}}
}

// change runs f under the lock, and then closes the sessions that it removed.
func (t *sessions) change(f func(remove func(*session))) {
	var removed []*session
	t.mu.Lock()
	f(func(s *session) {
		if t.byID[s.id] == s {
			delete(t.byID, s.id)
			t.quota.Add(s.principal, httpserver.Usage{Sessions: -1, Bytes: -s.size})
			t.markBusy(s)
			removed = append(removed, s)
		}
	})
	t.mu.Unlock()
	for _, s := range removed {
		s.close()
	}
}

func (t *sessions) markBusy(s *session) {
	if s.idle != nil {
		t.idle.Remove(s.idle)
		s.idle = nil
	}
}

func (t *sessions) longestIdle() *session { return t.idle.Front().Value.(*session) }

// add names a session and keeps it. The caller must then leave it.
func (t *sessions) add(s *session, size int) (refused *httpserver.Refusal) {
	more := httpserver.Usage{Sessions: 1, Bytes: size}
	t.change(func(remove func(*session)) {
		if t.draining {
			refused = httpserver.RefuseDraining()
			return
		}
		if refused = t.makeRoom(s.principal, more, remove); refused == nil {
			s.id, s.size, s.users = rand.Text(), size, 1
			t.byID[s.id] = s
			t.quota.Add(s.principal, more)
		}
	})
	return refused
}

// makeRoom removes idle sessions: the principal's own while it is over its limit, and then anybody's.
func (t *sessions) makeRoom(principal string, more httpserver.Usage, remove func(*session)) *httpserver.Refusal {
	if refused := t.quota.CheckSize(more.Bytes); refused != nil {
		return refused
	}
	refused := t.quota.CheckPrincipal(principal, more)
	for next := t.idle.Front(); refused != nil && next != nil; {
		s := next.Value.(*session)
		next = next.Next()
		if s.principal == principal {
			remove(s)
			refused = t.quota.CheckPrincipal(principal, more)
		}
	}
	if refused != nil {
		return refused
	}
	for t.quota.CheckTotal(more) != nil && t.idle.Len() > 0 {
		remove(t.longestIdle())
	}
	return t.quota.CheckTotal(more)
}

// join returns the principal's session of that id, which the caller must leave, or nil.
func (t *sessions) join(id, principal string) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byID[id]
	if s == nil || s.principal != principal {
		return nil
	}
	s.users++
	t.markBusy(s)
	return s
}

func (t *sessions) leave(s *session) {
	t.change(func(remove func(*session)) {
		switch s.users--; {
		case s.users > 0, t.byID[s.id] != s:
		case t.draining:
			remove(s)
		default:
			s.idle, s.idleSince = t.idle.PushBack(s), time.Now()
			t.scheduleSweep()
		}
	})
}

func (t *sessions) end(s *session) {
	t.change(func(remove func(*session)) { remove(s) })
}

func (t *sessions) scheduleSweep() {
	if t.sweeper == nil && t.idle.Len() > 0 {
		t.sweeper = time.AfterFunc(t.timeout-time.Since(t.longestIdle().idleSince), t.sweep)
	}
}

// sweep ends the sessions that have been idle too long.
func (t *sessions) sweep() {
	t.change(func(remove func(*session)) {
		for t.idle.Len() > 0 && time.Since(t.longestIdle().idleSince) >= t.timeout {
			remove(t.longestIdle())
		}
		t.sweeper = nil
		t.scheduleSweep()
	})
}

// drain ends the idle sessions now, and each of the others as it becomes idle.
func (t *sessions) drain() {
	var busy []*session
	t.change(func(remove func(*session)) {
		t.draining = true
		for t.idle.Len() > 0 {
			remove(t.longestIdle())
		}
		if t.sweeper != nil {
			t.sweeper.Stop()
		}
		busy = slices.Collect(maps.Values(t.byID))
	})
	for _, s := range busy {
		s.conn.Drain()
	}
}
