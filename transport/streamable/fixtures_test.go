package streamable

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

const (
	legacy = eras.V20251125
	modern = eras.V20260728

	initializeFrame  = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}},"clientInfo":{"name":"raw","version":"1"}}}`
	initializedFrame = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	pingFrame        = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	modernMeta       = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`
	listenFrame      = `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},"_meta":{` + modernMeta + `}}}`
	modernHangFrame  = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"hang","_meta":{"progressToken":1,` + modernMeta + `}}}`
)

func legacyCall(tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":%q,"_meta":{"progressToken":1}}}`, tool)
}

func modernHeaders(method string, more ...string) []string {
	return append([]string{headers.ProtocolVersion, string(modern), headers.Method, method}, more...)
}

// A site is a handler on loopback.
type site struct {
	*wiretest.Server
	t       *testing.T
	handler *Handler
	http    *httptest.Server
}

func newSite(t *testing.T, config dispatch.Config, opts Options, middleware ...func(http.Handler) http.Handler) *site {
	s := unstartedSite(t, config, opts, middleware...)
	s.http.Start()
	return s
}

func unstartedSite(t *testing.T, config dispatch.Config, opts Options, middleware ...func(http.Handler) http.Handler) *site {
	s := &site{Server: wiretest.NewServer(config), t: t}
	var err error
	s.handler, err = NewHandler(s.Router, opts)
	if err != nil {
		t.Fatal(err)
	}
	var outermost http.Handler = s.handler
	for _, wrap := range middleware {
		outermost = wrap(outermost)
	}
	s.http = httptest.NewUnstartedServer(outermost)
	t.Cleanup(func() {
		s.handler.Drain()
		s.http.Close()
	})
	return s
}

func carrierTo(t *testing.T, url string, opts CarrierOptions) *Carrier {
	carrier, err := NewCarrier(url, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { carrier.Close() })
	return carrier
}

func (s *site) dial(revisions ...eras.Revision) *dispatch.Client {
	return wiretest.NewClient(s.t, carrierTo(s.t, s.http.URL, CarrierOptions{}), revisions...)
}

// newRequest takes headers as names and values in turn. An empty value removes one.
func newRequest(ctx context.Context, method, url, body string, header ...string) *http.Request {
	r, _ := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	header = append([]string{"Content-Type", media.JSON, "Accept", media.JSON + ", " + media.EventStream}, header...)
	for i := 0; i < len(header); i += 2 {
		if r.Header.Set(header[i], header[i+1]); header[i+1] == "" {
			r.Header.Del(header[i])
		}
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	return r
}

// open returns a response whose body is still to be read.
func (s *site) open(method, body string, header ...string) *http.Response {
	s.t.Helper()
	resp, err := s.http.Client().Do(newRequest(wiretest.Context(s.t), method, s.http.URL, body, header...))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { resp.Body.Close() })
	return resp
}

func readAll(t *testing.T, resp *http.Response) string {
	t.Helper()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

// expect makes a request, and checks its status and a part of its body.
func (s *site) expect(status int, part, method, body string, header ...string) http.Header {
	s.t.Helper()
	resp := s.open(method, body, header...)
	if got := readAll(s.t, resp); resp.StatusCode != status || !strings.Contains(got, part) {
		s.t.Errorf("%s %.60s %q: got %d %q, want %d with %q", method, body, header, resp.StatusCode, got, status, part)
	}
	return resp.Header
}

// begin opens a session, and returns the headers that name it.
func (s *site) begin(header ...string) []string {
	s.t.Helper()
	id := s.expect(200, "serverInfo", "POST", initializeFrame, header...).Get(headers.SessionID)
	header = append([]string{headers.SessionID, id}, header...)
	s.expect(202, "", "POST", initializedFrame, header...)
	return header[:len(header):len(header)]
}

func (s *site) sessionCount() (all, idle int) {
	table := s.handler.sessions
	table.mu.Lock()
	defer table.mu.Unlock()
	return len(table.byID), table.idle.Len()
}

func (s *site) awaitSessions(all, idle int) {
	s.t.Helper()
	wiretest.Eventually(s.t, fmt.Sprintf("there are %d sessions, %d of them idle", all, idle), func() bool {
		gotAll, gotIdle := s.sessionCount()
		return gotAll == all && gotIdle == idle
	})
}

func (s *site) awaitHanging(n int64) {
	s.t.Helper()
	wiretest.Eventually(s.t, fmt.Sprintf("%d calls hang", n), func() bool { return s.Hanging.Load() == n })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
