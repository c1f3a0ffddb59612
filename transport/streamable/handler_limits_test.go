package streamable

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
)

func initializeWithIcons(n int) string {
	return strings.Replace(initializeFrame, `"name"`, `"icons":[`+strings.Repeat(`{"src":""},`, n)+`{"src":""}],"name"`, 1)
}

func TestSessionsAreBoundedInBytes(t *testing.T) {
	const limit = 2 << 20
	s := newSite(t, dispatch.Config{}, Options{SessionBytes: limit})
	ordinary := s.begin()
	s.expect(413, "the limit is 131072", "POST", initializeWithIcons(2000))
	s.expect(200, "result", "POST", pingFrame, ordinary...)

	large, before := initializeWithIcons(1000), liveHeap()
	for range 100 {
		_, err := s.fetch(200, "POST", large)
		must(t, err)
	}
	if all, _ := s.sessionCount(); all < 16 || all > 20 {
		t.Errorf("%d sessions are kept, want as many as fit", all)
	}
	if growth := liveHeap() - before; growth > 2*limit {
		t.Errorf("the heap grew by %d bytes, with a limit of %d", growth, limit)
	}
	s.expect(404, "", "POST", pingFrame, ordinary...)
}

func TestBusySessionsAreNotEvictedForBytes(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{SessionBytes: 16 * httpserver.DecodedSize([]byte(initializeFrame))})
	for range 16 {
		s.open("GET", "", s.begin()...)
	}
	s.expect(503, "too many sessions", "POST", initializeFrame)
}

func TestAClientThatDoesNotReadAJSONReplyIsGivenUp(t *testing.T) {
	returned := make(chan struct{})
	s := unstartedSite(t, dispatch.Config{}, Options{WriteTimeout: 50 * time.Millisecond}, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer close(returned)
			next.ServeHTTP(w, r)
		})
	})
	dispatch.Handle(s.Router, tables.GetPrompt, func(context.Context, *dispatch.Call, *mcptypes.GetPromptRequestParams) (*mcptypes.GetPromptResult, error) {
		return &mcptypes.GetPromptResult{Description: new(strings.Repeat("x", 2<<20))}, nil
	})
	s.http.Config.ConnState = func(conn net.Conn, _ http.ConnState) { conn.(*net.TCPConn).SetWriteBuffer(4096) }
	s.http.Start()
	conn, err := net.Dial("tcp", s.http.Listener.Addr().String())
	must(t, err)
	defer conn.Close()
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"p","_meta":{%s}}}`, modernMeta)
	must(t, newRequest(t.Context(), "POST", s.http.URL, body, modernHeaders("prompts/get", headers.Name, "p")...).Write(conn))
	select {
	case <-returned:
	case <-wiretest.Context(t).Done():
		t.Error("the handler is still writing")
	}
}

func TestADroppedNotificationIsAnHTTPError(t *testing.T) {
	s := newSite(t, dispatch.Config{}, Options{})
	s.expect(400, headers.SessionID, "POST", initializedFrame)
	s.expect(400, "1999-01-01", "POST", initializedFrame, append(s.begin(), headers.ProtocolVersion, "1999-01-01")...)
}
