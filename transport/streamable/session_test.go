package streamable

import (
	"bufio"
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
)

func awaitLine(t *testing.T, resp *http.Response, part string) {
	t.Helper()
	for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
		if strings.Contains(lines.Text(), part) {
			return
		}
	}
	t.Fatalf("the stream ended without %s", part)
}

func TestDeleteEndsStreamsAndHandlers(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{})
	session := s.begin()
	stream, call := s.open("GET", "", session...), s.open("POST", legacyCall("hang"), session...)
	s.awaitHanging(1)
	s.expect(204, "", "DELETE", "", session...)
	if rest := readAll(t, stream) + readAll(t, call); strings.Contains(rest, `"id"`) {
		t.Errorf("an ended session was sent %s", rest)
	}
	s.expect(404, "", "POST", pingFrame, session...)
	s.awaitHanging(0)
	s.awaitSessions(0, 0)
}

func TestLegacyDisconnectionIsNoCancellation(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{})
	session := s.begin()
	s.open("POST", legacyCall("hang"), session...).Body.Close()
	s.awaitSessions(1, 1)
	s.expect(200, "still running", "POST", legacyCall("echo"), session...)
	s.expect(202, "", "POST", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`, session...)
	s.awaitHanging(0)
}

func TestIdleSessionsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table, r := newSessions(&httpserver.Gate{Options: httpserver.Options{MaxSessions: 10, SessionBytes: 1 << 20}}, time.Minute), wiretest.NewServer(dispatch.Config{}).Router
		idle, used, busy := newSession(r, ""), newSession(r, ""), newSession(r, "")
		closed := make(chan *session, 3)
		for _, s := range []*session{idle, used, busy} {
			s.conn.AfterClose(func() { closed <- s })
			table.add(s, 1)
		}
		start := time.Now()
		expect := func(want *session, after time.Duration) {
			t.Helper()
			if got := <-closed; got != want || time.Since(start) != after || table.join(got.id, "") != nil {
				t.Errorf("%s ended after %v, want %s after %v", got.id, time.Since(start), want.id, after)
			}
		}
		table.leave(used)
		table.leave(idle)
		time.Sleep(40 * time.Second)
		table.leave(table.join(used.id, ""))
		expect(idle, time.Minute)
		expect(used, 100*time.Second)
		time.Sleep(time.Hour)
		table.leave(busy)
		expect(busy, time.Hour+160*time.Second)
	})
}

func TestSessionLimit(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{MaxSessions: 2})
	first, second := s.begin(), s.begin()
	s.awaitSessions(2, 2)
	s.expect(200, "", "POST", pingFrame, first...)
	s.awaitSessions(2, 2)
	third := s.begin()
	s.expect(404, "", "POST", pingFrame, second...)
	s.open("GET", "", first...)
	s.open("GET", "", third...)
	s.expect(503, "the limit is 2", "POST", initializeFrame)
	must(t, wiretest.Count(wiretest.Context(t), s.dial(modern)))
}

func userFromHeader(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(authctx.WithPrincipal(r.Context(), r.Header.Get("User"))))
	})
}

func TestOneUserCannotHoldEverySession(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{MaxSessions: 2, SessionsPerPrincipal: 1}, userFromHeader)
	bob, first := s.begin("User", "bob"), s.begin("User", "ada")
	s.awaitSessions(2, 2)
	second := s.begin("User", "ada")
	s.expect(404, "", "POST", pingFrame, first...)
	s.open("GET", "", second...)
	s.expect(429, "this user has too many sessions", "POST", initializeFrame, "User", "ada")
	s.expect(200, "", "POST", pingFrame, bob...)
}

func TestOneUserCannotHoldAllOfSessionBytes(t *testing.T) {
	size := httpserver.DecodedSize([]byte(initializeFrame))
	s := newSite(t, dispatch.Config{}, Options{SessionBytes: 16 * size, SessionsPerPrincipal: 100}, userFromHeader)
	s.open("GET", "", s.begin("User", "ada")...)
	s.expect(429, "this user has too many sessions", "POST", initializeFrame, "User", "ada")
	s.begin("User", "bob")
	s.open("GET", "", s.begin()...)
	s.begin() // those without a name are not one user
}

func TestSessionBelongsToItsPrincipal(t *testing.T) {
	type userKey struct{}
	user := func(ctx context.Context) string { return ctx.Value(userKey{}).(string) }
	s := newSite(t, dispatch.Config{}, Options{Principal: user}, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), userKey{}, r.Header.Get("User"))))
		})
	})
	dispatch.Handle(s.Router, tables.ListPrompts, func(ctx context.Context, _ *dispatch.Call, _ *mcptypes.PaginatedRequestParams) (*mcptypes.ListPromptsResult, error) {
		return &mcptypes.ListPromptsResult{Prompts: []mcptypes.Prompt{{Name: user(ctx)}}}, nil
	})
	session := s.begin("User", "owner")
	for _, method := range []string{"POST", "GET", "DELETE"} {
		s.expect(404, "", method, pingFrame, append(session, "User", "other")...)
	}
	s.expect(200, `"owner"`, "POST", `{"jsonrpc":"2.0","id":1,"method":"prompts/list"}`, session...)
}

func TestNewerGetStreamTakesOver(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{})
	session := s.begin()
	older, newer := s.open("GET", "", session...), s.open("GET", "", session...)
	readAll(t, older)
	s.expect(200, "changed", "POST", legacyCall("change"), session...)
	awaitLine(t, newer, "tools/list_changed")
}

func TestOutletWaitsOnlyForAStreamThatIsLikely(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var o standaloneStream
		o.expectGET()
		for _, want := range []time.Duration{reconnectWindow, 0} {
			start := time.Now()
			if err := o.send(t.Context(), nil); !errors.Is(err, dispatch.ErrUnreachable) || time.Since(start) != want {
				t.Errorf("got %v after %v, want to give up after %v", err, time.Since(start), want)
			}
		}
	})
}

func TestHandlerOfInitializedMayAskTheClient(t *testing.T) {
	s, pinged := newSite(t, dispatch.Config{}, Options{}), make(chan error, 1)
	dispatch.HandleNotification(s.Router, tables.Initialized, func(ctx context.Context, c *dispatch.Call, _ *mcptypes.NotificationParams) error {
		_, err := dispatch.Do(ctx, c.Conn(), tables.Ping, nil)
		pinged <- err
		return nil
	})
	_, err := s.dial(legacy).Connect(wiretest.Context(t))
	must(t, err)
	must(t, <-pinged)
}
