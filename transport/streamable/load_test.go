package streamable

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
)

func TestManyClientsAtOnce(t *testing.T) {
	clients := testenv.Size(20, 200)
	s, ctx := newSite(t, dispatch.Config{}, Options{}), wiretest.Context(t)
	var connected, finished sync.WaitGroup
	connected.Add(clients)
	for i := range clients {
		rev := eras.All()[i%len(eras.All())]
		client := s.dial(rev)
		finished.Go(func() {
			own := fmt.Sprint("client ", i)
			err := wiretest.Call(ctx, client, "echo", own, own)
			connected.Done()
			if connected.Wait(); err == nil {
				err = wiretest.Converse(ctx, client, rev)
			}
			if closeErr := client.Close(); err != nil || closeErr != nil {
				t.Errorf("%s at %s: %v; closing: %v", own, rev, err, closeErr)
			}
		})
	}
	finished.Wait()
	s.awaitHanging(0)
	s.awaitSessions(0, 0)
}

// drop makes a request on a connection of its own, and resets that once the
// response has begun with the wanted status.
func (s *site) drop(status int, method, body string, header ...string) error {
	conn, err := net.Dial("tcp", s.http.Listener.Addr().String())
	if err != nil {
		return err
	}
	defer conn.Close()
	conn.(*net.TCPConn).SetLinger(0) // which also spares the machine's ports
	if err := newRequest(context.Background(), method, s.http.URL, body, header...).Write(conn); err != nil {
		return err
	}
	line, err := bufio.NewReaderSize(conn, 64).ReadString('\n')
	if !strings.Contains(line, fmt.Sprint(status)) {
		return fmt.Errorf("%s %.60s: got %q, %v, want %d", method, body, line, err, status)
	}
	return nil
}

// fetch is like expect, but keeps nothing until the test ends.
func (s *site) fetch(status int, method, body string, header ...string) (session []string, err error) {
	resp, err := s.http.Client().Do(newRequest(context.Background(), method, s.http.URL, body, header...))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if got, _ := httputil.DumpResponse(resp, true); resp.StatusCode != status {
		return nil, fmt.Errorf("%s %.60s: got %s, want %d", method, body, got, status)
	}
	return []string{headers.SessionID, resp.Header.Get(headers.SessionID)}, nil
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// churn runs visit many times, and checks that the process is then as it was.
func (s *site) churn(visit func(i int) error) {
	const warmUp, lanes = 200, 2
	const allowance = 16 * 10_000 // bytes: at the full size, less than anything kept for each visit
	visits := testenv.Size(500, 10_000)
	if testing.Short() {
		visits = min(visits, 1000)
	}
	var open atomic.Int64 // the Conns that served a message and are not closed
	s.Router.Use(func(next dispatch.Handler) dispatch.Handler {
		return func(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
			open.Add(1)
			c.Conn().AfterClose(func() { open.Add(-1) })
			return next(ctx, c, params)
		}
	})
	s.http.Start()
	goroutines := runtime.NumGoroutine()
	run := func(n int) int64 {
		var running sync.WaitGroup
		for lane := range lanes {
			running.Go(func() {
				for i := lane; i < n && !s.t.Failed(); i += lanes {
					if err := visit(i); err != nil {
						s.t.Error(err)
					}
				}
			})
		}
		running.Wait()
		s.awaitSessions(0, 0)
		wiretest.Eventually(s.t, "every Conn and goroutine has ended", func() bool {
			s.http.Client().CloseIdleConnections()
			return open.Load() == 0 && runtime.NumGoroutine() <= goroutines
		})
		return liveHeap()
	}
	before := run(warmUp)
	growth := run(visits) - before
	s.t.Logf("the heap grew by %d bytes", growth)
	if growth > allowance {
		s.t.Errorf("want at most %d", allowance)
	}
}

func TestDroppedConnectionsLeaveNothing(t *testing.T) {
	s := unstartedSite(t, dispatch.Config{}, Options{})
	s.churn(func(i int) error {
		switch i % 5 {
		case 0, 1:
			return s.drop(200, "POST", listenFrame, modernHeaders("subscriptions/listen")...)
		case 2:
			return s.drop(200, "POST", modernHangFrame, modernHeaders("tools/call", headers.Name, "hang")...)
		}
		return s.inSession(func(session []string) error {
			if i%5 == 3 {
				return s.drop(200, "GET", "", session...)
			}
			return s.drop(200, "POST", legacyCall("hang"), session...)
		})
	})
}

// inSession opens a session, uses it and deletes it.
func (s *site) inSession(use func(session []string) error) error {
	session, err := s.fetch(200, "POST", initializeFrame)
	if err == nil {
		err = use(session)
	}
	if err == nil {
		_, err = s.fetch(204, "DELETE", "", session...)
	}
	return err
}

func TestRefusedOriginsLeaveNothing(t *testing.T) {
	s := unstartedSite(t, dispatch.Config{}, Options{})
	s.churn(func(i int) error {
		_, err := s.fetch(403, "POST", initializeFrame, "Origin", fmt.Sprintf("https://%d.example", i))
		return err
	})
}

func TestDeletedSessionsLeaveNothing(t *testing.T) {
	s := unstartedSite(t, dispatch.Config{}, Options{})
	s.churn(func(int) error {
		return s.inSession(func(session []string) error {
			_, err := s.fetch(202, "POST", initializedFrame, session...) // which subscribes it to changes
			return err
		})
	})
}

func TestShutdownWithStreamsOpen(t *testing.T) {
	s, ctx := newSite(t, dispatch.Config{}, Options{}), wiretest.Context(t)
	s.http.Config.RegisterOnShutdown(s.handler.Drain)
	listen := s.open("POST", listenFrame, modernHeaders("subscriptions/listen")...)
	stream := s.open("GET", "", s.begin()...)
	asking := s.open("POST", legacyCall("ask"), s.begin()...)
	working := s.open("POST", legacyCall("hang"), s.begin()...)
	s.open("POST", legacyCall("hang"), s.begin()...).Body.Close()
	s.awaitHanging(2)

	stopped := make(chan error)
	go func() { stopped <- s.http.Config.Shutdown(ctx) }()
	readAll(t, stream)
	awaitLine(t, listen, `"result"`)
	awaitLine(t, asking, `"error"`)
	s.awaitHanging(1)
	close(s.Release)
	awaitLine(t, working, "released")
	must(t, <-stopped)
	s.awaitSessions(0, 0)

	w := httptest.NewRecorder()
	if s.handler.ServeHTTP(w, newRequest(ctx, "POST", s.http.URL, initializeFrame)); w.Code != 503 {
		t.Errorf("a drained handler answered %d", w.Code)
	}
}

// roundRobin returns the URL of a proxy to two replicas, each with its key for sealing state.
func roundRobin(t *testing.T, keys ...string) string {
	var targets []*url.URL
	for _, key := range keys {
		state := dispatch.StateConfig{Keys: [][]byte{[]byte(strings.Repeat(key, 32))}}
		target, err := url.Parse(newSite(t, dispatch.Config{State: state}, Options{Stateless: true}).http.URL)
		must(t, err)
		targets = append(targets, target)
	}
	var turn atomic.Int64
	reverse := &httputil.ReverseProxy{
		Transport: new(http.Transport),
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(targets[int(turn.Add(1))%len(targets)]) },
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex() // or a stream that starts at once may be cut off
		reverse.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestReplicasBehindARoundRobinProxy(t *testing.T) {
	ctx, shared := wiretest.Context(t), roundRobin(t, "a", "a")
	dial := func(url string, revisions ...eras.Revision) *dispatch.Client {
		return wiretest.NewClient(t, carrierTo(t, url, CarrierOptions{}), revisions...)
	}
	must(t, wiretest.Call(ctx, dial(shared), "ask", "", "decline"))
	must(t, wiretest.Count(ctx, dial(shared, legacy)))

	// This shows that the retry does reach the other replica.
	if err := wiretest.Call(ctx, dial(roundRobin(t, "a", "b")), "ask", "", "decline"); err == nil || !strings.Contains(err.Error(), "requestState") {
		t.Errorf("with different keys: got %v", err)
	}
}
