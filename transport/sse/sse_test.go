package sse

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
	"github.com/mcpwire/mcpwire/transport/internal/media"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

const initializeFrame = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`

// A site is a handler on loopback, whose users are named by the header User.
type site struct {
	*wiretest.Server
	t       *testing.T
	handler *Handler
	http    *httptest.Server
}

func newSite(t *testing.T, opts Options) *site {
	s := &site{Server: wiretest.NewServer(dispatch.Config{}), t: t}
	var err error
	s.handler, err = NewHandler(s.Router, opts)
	must(t, err)
	s.http = serve(t, func(w http.ResponseWriter, r *http.Request) {
		s.handler.ServeHTTP(w, r.WithContext(authctx.WithPrincipal(r.Context(), r.Header.Get("User"))))
	})
	return s
}

func serve(t *testing.T, h http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(h)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func dial(t *testing.T, url string, revisions ...eras.Revision) *dispatch.Client {
	carrier, err := NewCarrier(url, CarrierOptions{})
	must(t, err)
	return wiretest.NewClient(t, carrier, revisions...)
}

// expect makes a request with headers as names and values in turn, and checks its status.
func (s *site) expect(status int, method, query, body string, header ...string) *bufio.Reader {
	s.t.Helper()
	r, _ := http.NewRequestWithContext(wiretest.Context(s.t), method, s.http.URL+query, strings.NewReader(body))
	r.Header.Set("Content-Type", media.JSON)
	for pair := range slices.Chunk(header, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	r.Host = r.Header.Get("Host")
	resp, err := s.http.Client().Do(r)
	must(s.t, err)
	s.t.Cleanup(func() { resp.Body.Close() })
	if resp.StatusCode != status {
		s.t.Fatalf("%s %s %.60s %q: got %d, want %d", method, query, body, header, resp.StatusCode, status)
	}
	return bufio.NewReader(resp.Body)
}

// nextData returns the data of a stream's next event, or "" at its end.
func nextData(stream *bufio.Reader) string {
	for {
		line, err := stream.ReadString('\n')
		if data, ok := strings.CutPrefix(line, "data: "); ok || err != nil {
			return strings.TrimSpace(data)
		}
	}
}

func (s *site) awaitSessions(n int) {
	s.t.Helper()
	wiretest.Eventually(s.t, fmt.Sprintf("there are %d sessions", n), func() bool {
		s.handler.sessions.mu.Lock()
		defer s.handler.sessions.mu.Unlock()
		whole := httpserver.Usage{Sessions: s.handler.gate.MaxSessions, Bytes: s.handler.gate.SessionBytes}
		return len(s.handler.sessions.byID) == n && (n > 0 || s.handler.sessions.quota.CheckTotal(whole) == nil)
	})
}

func TestEveryRevision(t *testing.T) {
	s := newSite(t, Options{})
	for _, rev := range eras.All() {
		client := dial(t, s.http.URL, rev)
		if err := wiretest.Converse(wiretest.Context(t), client, rev); err != nil {
			t.Errorf("%s: %v", rev, err)
		}
		must(t, client.Close())
		s.awaitSessions(0)
	}
}

func TestRefusals(t *testing.T) {
	s := newSite(t, Options{MaxBytes: 1000, MaxSessions: 1})
	s.expect(403, "GET", "", "", "Origin", "https://other.example")
	s.expect(403, "GET", "", "", "Host", "other.example")
	s.expect(406, "GET", "", "", "Accept", "text/html")
	s.expect(405, "DELETE", "", "")
	stream := s.expect(200, "GET", "?tenant=a", "", "User", "ada")
	endpoint := nextData(stream)
	if !strings.HasSuffix(endpoint, "&tenant=a") {
		t.Errorf("the endpoint %q has lost the query", endpoint)
	}
	s.expect(503, "GET", "", "")
	s.expect(400, "POST", "", initializeFrame, "User", "ada")
	s.expect(404, "POST", "?sessionId=unknown", initializeFrame, "User", "ada")
	s.expect(404, "POST", endpoint, initializeFrame, "User", "bob")
	s.expect(403, "POST", endpoint, initializeFrame, "User", "ada", "Origin", "https://other.example")
	s.expect(415, "POST", endpoint, initializeFrame, "User", "ada", "Content-Type", "text/plain")
	s.expect(413, "POST", endpoint, initializeFrame+strings.Repeat(" ", 1000), "User", "ada")
	s.expect(400, "POST", endpoint, "{", "User", "ada")
	s.expect(202, "POST", endpoint, initializeFrame, "User", "ada")
	if got := nextData(stream); !strings.Contains(got, `"protocolVersion":"2024-11-05"`) {
		t.Errorf("the stream's first message is %s", got)
	}
}

func TestOneUserCannotHoldEveryStream(t *testing.T) {
	s := newSite(t, Options{SessionsPerPrincipal: 1})
	s.expect(200, "GET", "", "", "User", "ada")
	s.expect(429, "GET", "", "", "User", "ada")
	for _, user := range []string{"bob", "", ""} {
		s.expect(200, "GET", "", "", "User", user)
	}
	s.http.CloseClientConnections()
	s.awaitSessions(0)
	s.expect(200, "GET", "", "", "User", "ada")
}

func TestAHugeInitializeEndsItsSession(t *testing.T) {
	s := newSite(t, Options{SessionBytes: 1600})
	stream := s.expect(200, "GET", "", "")
	resp, err := http.Post(s.http.URL+nextData(stream), media.JSON, strings.NewReader(initializeFrame))
	must(t, err)
	resp.Body.Close()
	if got := nextData(stream); got != "" {
		t.Errorf("the stream goes on with %s", got)
	}
	s.awaitSessions(0)
}

func TestDrainLetsCallsFinish(t *testing.T) {
	s := newSite(t, Options{})
	idle := s.expect(200, "GET", "", "")
	nextData(idle)
	done := make(chan error)
	client := dial(t, s.http.URL, eras.V20241105)
	go func() { done <- wiretest.Call(wiretest.Context(t), client, "hang", "", "released") }()
	wiretest.Eventually(t, "the call hangs", func() bool { return s.Hanging.Load() == 1 })
	s.handler.Drain()
	s.awaitSessions(1)
	s.expect(503, "GET", "", "")
	close(s.Release)
	must(t, <-done)
	s.awaitSessions(0)
}

func TestTheEndOfTheStream(t *testing.T) {
	for _, restart := range []bool{false, true} {
		s, ctx := newSite(t, Options{}), wiretest.Context(t)
		carrier, err := NewFallbackCarrier(s.http.URL, CarrierOptions{})
		must(t, err)
		client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "c", Version: "1"}, Restart: restart})
		defer client.Close()
		done := make(chan error)
		go func() { done <- wiretest.Call(ctx, client, "hang", "", "") }()
		wiretest.Eventually(t, "the call hangs", func() bool { return s.Hanging.Load() == 1 })
		s.http.CloseClientConnections()
		if err := <-done; err == nil {
			t.Error("the call outlived its stream")
		}
		wiretest.Eventually(t, "the handler is cancelled", func() bool { return s.Hanging.Load() == 0 })
		wiretest.Eventually(t, "the client is closed, or has a new stream", func() bool {
			err := wiretest.Call(ctx, client, "echo", "a", "a")
			return restart && err == nil || !restart && errors.Is(err, dispatch.ErrClosed)
		})
	}
}

func TestStreamsThatAreRefused(t *testing.T) {
	var reached atomic.Bool
	other := serve(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	for stream, want := range map[string]string{
		"event: endpoint\ndata: " + other.URL + "/messages\n\n":                       "another origin",
		"event: endpoint\ndata: " + strings.TrimPrefix(other.URL, "http:") + "/m\n\n": "another origin",
		"event: endpoint\ndata: %zz\n\n":                                              "holds no URL",
		"data: {}\n\n":                                                                "not HTTP+SSE",
		": nothing\n\n":                                                               "not HTTP+SSE",
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", media.EventStream)
			io.WriteString(w, stream)
		})
		if _, err := dial(t, server.URL).Connect(wiretest.Context(t)); err == nil || !strings.Contains(err.Error(), want) || reached.Load() {
			t.Errorf("%q: got %v, want %q", stream, err, want)
		}
	}
}

func TestFallback(t *testing.T) {
	old := newSite(t, Options{}).handler
	current := func(rev eras.Revision) http.HandlerFunc {
		h, err := streamable.NewHandler(wiretest.NewServer(dispatch.Config{Revisions: []eras.Revision{rev}}).Router, streamable.Options{})
		must(t, err)
		return h.ServeHTTP
	}
	// refusing answers so a POST that names no session.
	refusing := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost && r.URL.RawQuery == "" {
				http.Error(w, body, status)
			} else {
				old.ServeHTTP(w, r)
			}
		}
	}
	for name, c := range map[string]struct {
		server   http.HandlerFunc
		rev      eras.Revision // empty if it must fail
		fellBack bool
	}{
		"modern":         {current(eras.V20260728), eras.V20260728, false},
		"legacy":         {current(eras.V20250326), eras.V20250326, false},
		"400":            {old.ServeHTTP, eras.V20251125, true},
		"404":            {refusing(404, "Cannot POST"), eras.V20251125, true},
		"405":            {refusing(405, ""), eras.V20251125, true},
		"401":            {refusing(401, ""), "", false},
		"a modern error": {refusing(400, `{"jsonrpc":"2.0","error":{"code":-32020,"message":"m"}}`), "", false},
		"neither":        {http.NotFound, "", false},
	} {
		carrier, err := NewFallbackCarrier(serve(t, c.server).URL, CarrierOptions{})
		must(t, err)
		revisions := eras.All()
		if c.rev == "" {
			revisions = eras.Legacy.Revisions()
		}
		err = wiretest.Converse(wiretest.Context(t), wiretest.NewClient(t, carrier, revisions...), c.rev)
		_, refused := errors.AsType[*streamable.StatusError](err)
		if c.rev != "" && err != nil || c.rev == "" && !refused || carrier.HTTP() == c.fellBack {
			t.Errorf("%s: got %v, and HTTP reports %t", name, err, carrier.HTTP())
		}
	}
}
