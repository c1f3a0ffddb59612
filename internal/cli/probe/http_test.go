package probe

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// except returns a sound server, but for a JSON-RPC or HTTP method.
func except(method string, h http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		frame, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(frame))
		if r.Method == method || rawjson.Text(rawjson.Find(frame, "method")) == method {
			h(w, r)
		} else {
			fake{}.ServeHTTP(w, r)
		}
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// withSessions returns a server that answers DELETE with one status, and a dead session with another.
func withSessions(deletion, dead int) http.HandlerFunc {
	var deleted atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) {
		switch id := r.Header.Get("Mcp-Session-Id"); {
		case id != "" && (id != "s" || deleted.Load()):
			w.WriteHeader(dead)
		case r.Method == http.MethodDelete:
			deleted.Store(deletion < 300)
			w.WriteHeader(deletion)
		default:
			w.Header().Set("Mcp-Session-Id", "s")
			fake{}.ServeHTTP(w, r)
		}
	}
}

// asEvent answers as a sound server does, in an event between two texts.
func asEvent(before, after string, staysOpen bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		sound := httptest.NewRecorder()
		fake{}.ServeHTTP(sound, r)
		w.Header().Set("Content-Type", "text/event-stream")
		io.WriteString(w, before+"data: "+sound.Body.String()+after)
		if staysOpen {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}
}

func TestHTTPRules(t *testing.T) {
	for want, h := range map[string]http.HandlerFunc{
		"error http … notifications/initialized … 204 … 202": except("notifications/initialized", status(204)),
		"error http … GET … 404 … 405":                       except("GET", status(404)),
		"error http … deleted … 400 … 404":                   withSessions(204, 400),
		"warning http … unknown session … 404":               withSessions(405, 400),
		"error http … ping … blank line":                     except("ping", asEvent("", "\n", false)),
		"error hang … ping … blank line":                     except("ping", asEvent("", "\n", true)),
		`error http … ping … of the type "reply"`:            except("ping", asEvent("event: reply\n", "\n\n", false)),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			opts := only(legacy)
			if strings.Contains(want, "hang") {
				opts.Timeout = 2 * time.Second
			}
			wantFindings(t, run(t, opts, serve(t, h)), want)
		})
	}
	wantFindings(t, run(t, only(legacy), serve(t, withSessions(204, 404))))
	wantFindings(t, run(t, only(legacy), serve(t, withSessions(405, 404))))
	wantFindings(t, run(t, only(eras.V20250618), serve(t, status(401))), "401 Unauthorized", "error http … WWW-Authenticate", "no-revision")
}

func TestAnEndpointEventThatLeadsNowhere(t *testing.T) {
	r := run(t, only(legacy), serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		io.WriteString(w, "event: endpoint\ndata: /messages\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	wantFindings(t, r, "error http … 404 … HTTP+SSE … endpoint event", "no-revision")
}

func TestAModernServerThatIgnoresHeaders(t *testing.T) {
	const discovered = `"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","supportedVersions":["2026-07-28"],"capabilities":{}}`
	const unknown = `"error":{"code":-32601,"message":"no"}`
	r := run(t, only(eras.V20260728), serve(t, fake{"server/discover": discovered, "initialize": unknown, "ping": unknown, "tools/list": unknown}.ServeHTTP))
	wantFindings(t, r, "error http … did not get error -32022", "error http … -32601 came with status 200 … 404", "error http … served … Mcp-Method", "error http … served … Mcp-Protocol-Version")
}

func TestARefusalOfDiscoveryAloneIsAWarning(t *testing.T) {
	r := run(t, Options{}, serve(t, except("server/discover", status(403))))
	wantFindings(t, r, "warning http 2025-11-25 server/discover … 403 Forbidden: modern clients send … also at 2026-07-28")
}

func TestARefusedVersionIsOneFinding(t *testing.T) {
	for _, message := range []string{"Unsupported protocol version", "no"} {
		r := run(t, Options{}, serve(t, except("initialize", func(w http.ResponseWriter, r *http.Request) {
			server := fake{"initialize": `"error":{"code":-32602,"message":"` + message + `"}`}
			frame, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(frame))
			if bytes.Contains(frame, []byte(legacy)) {
				server = nil
			}
			server.ServeHTTP(w, r)
		})))
		wantFindings(t, r, "warning handshake 2024-11-05 initialize … offers … also at 2025-03-26, 2025-06-18")
	}
}

func TestAnErrorBesideANullResultIsARefusal(t *testing.T) {
	r := run(t, only(legacy), serve(t, fake{"prompts/list": `"result":null,"error":{"code":-32601,"message":"no"}`}.ServeHTTP))
	wantRow(t, r, "prompts/list", "-32601 (undeclared)")
	for _, f := range r.Findings {
		if f.Rule == RulePromise {
			t.Errorf("%+v", f)
		}
	}
}
