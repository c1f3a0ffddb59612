package streamable

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

func TestStatuses(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{MaxBytes: 1000})
	session := s.begin()
	with := func(header ...string) []string { return append(session, header...) }
	const discover = `{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{"_meta":{` + modernMeta + `}}}`
	for _, c := range []struct {
		status             int
		part, method, body string
		header             []string
	}{
		{200, `"result":{}`, "POST", pingFrame, session},
		{200, `"result":{}`, "POST", media.ByteOrderMark + pingFrame + "\r\n", with("Content-Type", "Application/JSON; charset=utf-8")},
		{200, `"result":{}`, "POST", pingFrame, with("Accept", "")},
		{200, `"result":{}`, "POST", pingFrame, with("Accept", "application/*;q=0.9")},
		{200, `"result":{}`, "POST", pingFrame + strings.Repeat(" ", 1000-len(pingFrame)), session},
		{413, "1000 bytes", "POST", pingFrame + strings.Repeat(" ", 1001-len(pingFrame)), session},
		{200, "counted", "POST", legacyCall("count"), with("Accept", media.JSON)},
		{200, "-32601", "POST", `{"jsonrpc":"2.0","id":1,"method":"nope"}`, session},
		{202, "", "POST", `{"jsonrpc":"2.0","id":99,"result":{}}`, session},
		{400, "-32700", "POST", "{", session},
		{400, "-32700", "POST", "", nil},
		{400, "initialize first", "POST", legacyCall("count"), nil},
		{400, "already initialized", "POST", initializeFrame, session},
		{400, "error", "POST", pingFrame, with(headers.ProtocolVersion, "1999-01-01")},
		{400, "error", "POST", pingFrame, with(headers.ProtocolVersion, "junk")},
		{400, "not served", "GET", "", with(headers.ProtocolVersion, "junk")},
		{400, "missing", "GET", "", nil},
		{400, "missing", "DELETE", "", nil},
		{404, "initialize anew", "POST", pingFrame, []string{headers.SessionID, "other"}},
		{404, "initialize anew", "GET", "", []string{headers.SessionID, "other"}},
		{404, "initialize anew", "DELETE", "", []string{headers.SessionID, "other"}},
		{405, "GET, POST, DELETE", "PUT", pingFrame, session},
		{405, "POST", "GET", "", with(headers.ProtocolVersion, string(modern))},
		{405, "POST", "DELETE", "", with(headers.ProtocolVersion, string(modern))},
		{406, media.JSON, "POST", pingFrame, with("Accept", "text/html")},
		{406, media.EventStream, "GET", "", with("Accept", media.JSON)},
		{415, media.JSON, "POST", pingFrame, with("Content-Type", "text/plain")},
		{200, "supportedVersions", "POST", discover, modernHeaders("server/discover", headers.SessionID, "ignored")},
		{400, "-32020", "POST", discover, modernHeaders("tools/list")},
		{400, "-32020", "POST", discover, nil},
		{404, "-32601", "POST", strings.Replace(discover, "server/discover", "ping", 1), modernHeaders("ping")},
	} {
		if id := s.expect(c.status, c.part, c.method, c.body, c.header...).Get(headers.SessionID); id != "" {
			t.Errorf("%s %s was given the session %s", c.method, c.body, id)
		}
	}
	s.awaitSessions(1, 1)
}

func TestBodyOfUnknownLengthIsBounded(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{MaxBytes: 1000})
	resp, err := s.http.Client().Post(s.http.URL, media.JSON, io.MultiReader(strings.NewReader(strings.Repeat(" ", 1001))))
	must(t, err)
	defer resp.Body.Close()
	if resp.StatusCode != 413 {
		t.Errorf("got %s", resp.Status)
	}
}

func TestWithoutSessionsThereIsOnlyPost(t *testing.T) {
	for _, s := range []*site{
		newSite(t, dispatch.Config{}, Options{Stateless: true}),
		newSite(t, dispatch.Config{Revisions: []eras.Revision{modern}}, Options{}),
	} {
		for _, method := range []string{"GET", "DELETE"} {
			if allow := s.expect(405, "POST", method, "", headers.SessionID, "any").Get("Allow"); allow != "POST" {
				t.Errorf("%s: Allow is %q", method, allow)
			}
		}
	}
}

func TestBatch(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{Stateless: true})
	s.expect(200, `[{"jsonrpc":"2.0","id":1,"result":{}}]`, "POST", "["+pingFrame+","+initializedFrame+"]")
	s.expect(202, "", "POST", "["+initializedFrame+"]")
}

func TestGuard(t *testing.T) {
	const loopback, public = "127.0.0.1", "192.0.2.1" // only labels: nothing is dialled
	listed := Options{Hosts: []string{"MCP.example.com"}, Origins: []string{"https://App.example.com:443/"}}
	for _, c := range []struct {
		opts                  Options
		arrival, host, origin string
		status                int
	}{
		{Options{}, loopback, "localhost:80", "", 200},
		{Options{}, loopback, "LOCALHOST.", "", 200},
		{Options{}, loopback, "[::1]:80", "http://127.0.0.1:6274", 200},
		{Options{}, loopback, "other.example:80", "", 403},
		{Options{}, loopback, "localhost.other.example", "", 403},
		{Options{}, loopback, "other.example", "http://other.example", 403},
		{Options{}, loopback, "localhost", "http://other.example", 403},
		{Options{}, loopback, "localhost", "http://localhost.other.example", 403},
		{Options{}, loopback, "localhost", "http://other.example@localhost", 403},
		{Options{}, loopback, "localhost", "null", 403},
		{Options{}, public, "mcp.example.com", "", 200},
		{Options{}, public, "other.example", "http://other.example", 403},
		{Options{}, public, "mcp.example.com", "http://localhost", 403},
		{listed, loopback, "mcp.example.com:8443", "", 200},
		{listed, loopback, "localhost", "", 200},
		{listed, public, "other.example", "", 403},
		{listed, public, "mcp.example.com", "https://mcp.example.com", 200},
		{listed, public, "mcp.example.com", "https://app.example.com", 200},
		{listed, public, "mcp.example.com", "http://app.example.com", 403},
		{listed, public, "mcp.example.com", "https://app.example.com:8443", 403},
	} {
		s, w := unstartedSite(t, dispatch.Config{}, c.opts), httptest.NewRecorder()
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP(c.arrival)})
		s.handler.ServeHTTP(w, newRequest(ctx, "POST", "/", initializeFrame, "Host", c.host, "Origin", c.origin))
		if sessions, _ := s.sessionCount(); w.Code != c.status || (sessions == 1) != (c.status == 200) {
			t.Errorf("on %s, Host %s, Origin %s: got %d and %d sessions, want %d", c.arrival, c.host, c.origin, w.Code, sessions, c.status)
		}
	}
}

func TestListedOriginsAreSentCORSHeaders(t *testing.T) {
	const page = "https://app.example.com"
	s := newSite(t, dispatch.Config{}, Options{Origins: []string{page}})
	got := s.expect(204, "", "OPTIONS", "", "Origin", page, "Access-Control-Request-Headers", "mcp-param-region")
	if got.Get("Access-Control-Allow-Origin") != page || got.Get("Access-Control-Allow-Headers") != "mcp-param-region" {
		t.Errorf("the preflight got %v", got)
	}
	if got = s.expect(200, "", "POST", initializeFrame, "Origin", page); got.Get("Access-Control-Expose-Headers") != headers.SessionID {
		t.Errorf("the request got %v", got)
	}
	if got = s.expect(405, "", "OPTIONS", "", "Origin", "http://localhost:1"); got.Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("an origin that is not listed got %v", got)
	}
}

func TestBadOptions(t *testing.T) {
	r := wiretest.NewServer(dispatch.Config{}).Router
	for want, opts := range map[string]Options{
		`"example.com:80"`:          {Hosts: []string{"example.com:80"}},
		`"*.example.com"`:           {Hosts: []string{"*.example.com"}},
		`"example.com"`:             {Origins: []string{"example.com"}},
		`"https://example.com/app"`: {Origins: []string{"https://example.com/app"}},
		`"*"`:                       {Origins: []string{"*"}},
		"negative":                  {MaxSessions: -1},
	} {
		if _, err := NewHandler(r, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %s", opts, err, want)
		}
	}
	faulty := dispatch.NewRouter(nil, dispatch.Config{Revisions: []eras.Revision{"1999-01-01"}})
	if _, err := NewHandler(faulty, Options{}); err == nil {
		t.Error("a router with faults was taken")
	}
}

func TestQuietStreamIsKeptAlivePastTheServersTimeouts(t *testing.T) {
	s := unstartedSite(t, dispatch.Config{}, Options{KeepAlive: 50 * time.Millisecond})
	s.http.Config.WriteTimeout = 200 * time.Millisecond
	s.http.Start()
	resp := s.open("POST", listenFrame, modernHeaders("subscriptions/listen")...)
	if resp.Header.Get("X-Accel-Buffering") != "no" {
		t.Errorf("the headers are %v", resp.Header)
	}
	lines := bufio.NewScanner(resp.Body)
	for comments := 0; comments < 6; {
		if !lines.Scan() {
			t.Fatalf("the stream ended after %d comments: %v", comments, lines.Err())
		}
		if lines.Text() == ":" {
			comments++
		}
	}
}

func TestSenderCanGiveUpOnAClientThatDoesNotRead(t *testing.T) {
	failed, frame := make(chan error, 1), make([]byte, 64<<20)
	gate, err := httpserver.NewGate(httpserver.Options{})
	must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 200*time.Millisecond)
		defer cancel()
		gate.Serve(w, r, "GET", func(out *httpserver.Response, _ *http.Request) *httpserver.Refusal {
			failed <- out.Send(ctx, frame)
			return nil
		})
	}))
	defer server.Close()
	resp, err := server.Client().Get(server.URL)
	must(t, err)
	defer resp.Body.Close()
	select {
	case err := <-failed:
		if !errors.Is(err, dispatch.ErrUnreachable) {
			t.Errorf("got %v", err)
		}
	case <-wiretest.Context(t).Done():
		t.Error("the write is still held up")
	}
}

func TestMiddlewareThatHidesFlushIsNamed(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{}, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(struct{ http.ResponseWriter }{w}, r) })
	})
	err := wiretest.Call(wiretest.Context(t), s.dial(), "count", "", "counted", dispatch.WithProgress(func(*mcptypes.ProgressNotificationParams) {}))
	if err == nil || !strings.Contains(err.Error(), "Unwrap") {
		t.Errorf("got %v", err)
	}
}

func TestAHalfClosedClientIsNotToldOfSuccessWithoutASession(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{})
	ctx, halfClose := context.WithCancel(t.Context()) // which is all that net/http shows of it
	halfClose()
	w := httptest.NewRecorder()
	s.handler.ServeHTTP(w, newRequest(ctx, "POST", s.http.URL, initializeFrame))
	if w.Code != 400 || !strings.Contains(w.Body.String(), "keep it open") {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
	s.awaitSessions(0, 0)
}
