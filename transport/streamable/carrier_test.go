package streamable

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

func mock(t *testing.T, h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func answer(status int, kind, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

func TestFaultyAnswers(t *testing.T) {
	const refusal = `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"no"}}`
	long := strings.Repeat("x", 101)
	for want, h := range map[string]http.HandlerFunc{
		"502 Bad Gateway: \"\\x1b[2Jdown\"": answer(502, "text/html", "\x1b[2Jdown\n"),
		"400 Bad Request: `{\"no\":1}`":     answer(400, media.JSON, `{"no":1}`),
		"401 Unauthorized":                  answer(401, media.JSON, refusal),
		"connecting: no":                    answer(400, media.JSON, refusal),
		"-32000":                            answer(400, media.EventStream, "data: "+refusal+"\n\n"),
		`Content-Type is "text/html"`:       answer(200, "text/html", "<p>"),
		"without a response":                answer(202, "", ""),
		"ended without a response":          answer(200, media.EventStream, "id: 1\ndata:\n\n"),
		"limit of 100 bytes":                answer(200, media.JSON, long),
		"the limit of 100 bytes":            answer(200, media.EventStream, "data: "+long+"\n\n"),
	} {
		client := wiretest.NewClient(t, carrierTo(t, mock(t, h), CarrierOptions{MaxBytes: 100}), modern)
		if _, err := client.Connect(wiretest.Context(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestChallengeReachesTheCaller(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{}, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Bearer right" {
				next.ServeHTTP(w, r)
				return
			}
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(401)
		})
	})
	_, err := s.dial().Connect(wiretest.Context(t))
	if status, ok := errors.AsType[*StatusError](err); !ok || status.StatusCode != 401 || status.Header.Get("WWW-Authenticate") != "Bearer" {
		t.Errorf("got %v", err)
	}
	client := wiretest.NewClient(t, carrierTo(t, s.http.URL, CarrierOptions{Header: http.Header{"authorization": {"Bearer right"}}}), legacy)
	must(t, wiretest.Converse(wiretest.Context(t), client, legacy))
	must(t, client.Close())
}

func TestRawFramesAndHeaders(t *testing.T) {
	s, ctx := newSite(t, dispatch.Config{}, Options{}), wiretest.Context(t)
	carrier := carrierTo(t, s.http.URL, CarrierOptions{})
	for status, out := range map[int]dispatch.Outbound{
		400: {Frame: []byte("{")},
		403: {Frame: []byte(pingFrame), Header: http.Header{"host": {"other.example"}}},
		415: {Frame: []byte(pingFrame), Header: http.Header{"content-type": {"text/plain"}}},
	} {
		got, ok := errors.AsType[*StatusError](carrier.Send(ctx, out))
		if !ok || got.StatusCode != status || !strings.Contains(string(got.Body), `"error"`) {
			t.Errorf("got %v, want %d", got, status)
		}
	}
	must(t, carrier.Close())
	if err := carrier.Send(ctx, dispatch.Outbound{Frame: []byte(pingFrame)}); err != dispatch.ErrClosed {
		t.Errorf("once closed: got %v", err)
	}
}

func TestBadEndpoints(t *testing.T) {
	for _, endpoint := range []string{"", "localhost:8080/mcp", "ws://localhost", "http://", "http://a b"} {
		if _, err := NewCarrier(endpoint, CarrierOptions{}); err == nil {
			t.Errorf("%q was taken", endpoint)
		}
	}
}

func TestRedirects(t *testing.T) {
	elsewhere := mock(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another host was followed") })
	s := newSite(t, dispatch.Config{}, Options{}, func(next http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/mcp", next)
		mux.Handle("/kept", http.RedirectHandler("/mcp", http.StatusTemporaryRedirect))
		mux.Handle("/found", http.RedirectHandler("/mcp", http.StatusFound))
		mux.Handle("/away", http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect))
		return mux
	})
	for path, want := range map[string]string{"/kept": "<nil>", "/found": `302 Found, to "/mcp"`, "/away": "307"} {
		_, err := wiretest.NewClient(t, carrierTo(t, s.http.URL+path, CarrierOptions{})).Connect(wiretest.Context(t))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}

func TestLostSession(t *testing.T) {
	s, ctx := newSite(t, dispatch.Config{}, Options{}), wiretest.Context(t)
	carrier := carrierTo(t, s.http.URL, CarrierOptions{})
	client := wiretest.NewClient(t, carrier, legacy)
	forget := func() { s.expect(204, "", "DELETE", "", headers.SessionID, carrier.session.Load().id) }

	must(t, wiretest.Count(ctx, client))
	forget()
	must(t, wiretest.Converse(ctx, client, legacy))

	feed, _, err := wiretest.Listen(ctx, client)
	must(t, err)
	forget()
	if err := feed.Wait(); !errors.Is(err, dispatch.ErrSessionLost) {
		t.Errorf("a feed that no request followed ended with %v", err)
	}
	must(t, wiretest.Change(ctx, client))
}

func TestGetStreamIsOpenedAgain(t *testing.T) {
	var gets atomic.Int64
	s := newSite(t, dispatch.Config{}, Options{}, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == "GET" && gets.Add(1) == 1 {
				answer(200, media.EventStream, "retry: 1\n\n")(w, r)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	})
	must(t, wiretest.Change(wiretest.Context(t), s.dial(legacy)))
}

func TestRequestStreamIsResumed(t *testing.T) {
	const retry = 300 * time.Millisecond // longer than the default
	s, cut := unstartedSite(t, dispatch.Config{}, Options{}), make(chan time.Time, 1)
	var id atomic.Pointer[jsonrpc.ID]
	url := mock(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m, _ := jsonrpc.Parse(body)
		switch last := r.Header.Get(headers.LastEventID); {
		case m.Method == tables.MethodPing:
			id.Store(&m.ID)
			cut <- time.Now()
			answer(200, media.EventStream, fmt.Sprintf("id: a\nretry: %d\ndata:\n\n", retry.Milliseconds()))(w, r)
		case last == "a":
			if waited := time.Since(<-cut); waited < retry || r.Header.Get(headers.SessionID) == "" {
				t.Errorf("resumed after %v with %v", waited, r.Header)
			}
			answer(200, media.EventStream, "id: b\nretry: 1\ndata:\n\n")(w, r)
		case last == "b":
			answer(200, media.EventStream, fmt.Sprintf("data: {\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":{}}\n\n", id.Load()))(w, r)
		default:
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			s.handler.ServeHTTP(w, r)
		}
	})
	_, err := dispatch.Do(wiretest.Context(t), wiretest.NewClient(t, carrierTo(t, url, CarrierOptions{}), legacy), tables.Ping, nil)
	must(t, err)
}

func TestConnectionsAreUsedAgain(t *testing.T) {
	const calls = 50
	s, ctx := unstartedSite(t, dispatch.Config{}, Options{}), wiretest.Context(t)
	var opened atomic.Int64
	s.http.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	s.http.Start()
	client := s.dial()
	for range calls {
		must(t, errors.Join(wiretest.Count(ctx, client), wiretest.Call(ctx, client, "echo", "a", "a")))
	}
	if opened.Load() > calls/5 { // one, unless the machine stalls
		t.Errorf("it took %d connections", opened.Load())
	}
}
