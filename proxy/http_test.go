package proxy

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/auth/bearer"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

type (
	tokenKey  struct{}
	tenantKey struct{}
)

const challenge = `Bearer resource_metadata="https://example.com/.well-known/oauth-protected-resource"`

// guardedServer wants a token, and tells a caller what it knows of them.
func guardedServer(t *testing.T, rev eras.Revision) http.Handler {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "guarded", Version: "1"}, Revisions: []eras.Revision{rev}})
	dispatch.Handle(r, tables.CallTool, func(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		switch h := http.Header(c.Header()); p.Name {
		case "session":
			return text("%s", h.Get(headers.SessionID)), nil
		case "elicit":
			return elicit(c, "{}")
		default:
			return text("%v %v %q", ctx.Value(tokenKey{}), ctx.Value(tenantKey{}), h.Get("Cookie")), nil
		}
	})
	handler := handlerOf(t, r)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch token := r.Header.Get("Authorization"); token {
		case "":
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, "see 10.1.2.3", http.StatusUnauthorized)
		case "panic":
			panic("at 10.1.2.3")
		default:
			handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), tokenKey{}, token)))
		}
	})
}

func forwardAuthorization(c *Config) { c.ForwardHeaders = []string{"authorization"} }

func (r *rig) newUserAs(rev eras.Revision, token string) *user {
	site := endpoint(r.t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		req.Host = "localhost" // whatever the port
		r.proxy.ServeHTTP(w, req.WithContext(context.WithValue(req.Context(), tenantKey{}, "tenant")))
	}))
	carrier, err := dialHTTP(site, http.Header{"Authorization": {token}, "Cookie": {"private"}})()
	must(r.t, err)
	return newUser(r.t, carrier, rev, `{"elicitation":{}}`)
}

func TestAuthenticationGoesOnWorking(t *testing.T) {
	for _, server := range []eras.Revision{legacy, modern} {
		for tenant, upstream := range map[string]Upstream{
			"tenant": Handler(guardedServer(t, server)),
			"<nil>":  URL(endpoint(t, guardedServer(t, server)).URL, streamable.CarrierOptions{}),
		} {
			r := newRigOn(t, func(*rig) Upstream { return upstream }, forwardAuthorization)
			for _, client := range []eras.Revision{legacy, modern} {
				for _, token := range []string{"ada", "bob"} {
					got, err := r.newUserAs(client, token).call(t.Context(), "who", "")
					equal(t, fmt.Sprint(got, err), token+" "+tenant+` ""<nil>`)
				}
			}
			for frame, header := range map[string]http.Header{
				initialize:                      nil,
				modernRequest("tools/list", ""): {headers.ProtocolVersion: {string(modern)}, headers.Method: {"tools/list"}},
			} {
				got := r.post(frame, header)
				equal(t, got.status, http.StatusUnauthorized)
				equal(t, got.header.Get("WWW-Authenticate"), challenge)
				equal(t, strings.Contains(got.body, "10.1.2.3"), false)
			}
			contains(t, r.log.String(), `level=INFO msg="request failed"`)
		}
	}
}

// checkSessionsAreApart takes what Ada and Bob send as Authorization, and a maker of modern clients that send it.
func (r *rig) checkSessionsAreApart(ada, bob string, newUser func(authorization string) *user) {
	t := r.t
	t.Helper()
	serversSession := func(authorization string) string {
		got, err := newUser(authorization).call(t.Context(), "session", "")
		must(t, err)
		return got
	}
	adas := serversSession(ada)
	equal(t, serversSession(ada), adas)
	equal(t, serversSession(bob) == adas, false)

	id := r.post(initialize, http.Header{"Authorization": {ada}}).header.Get(headers.SessionID)
	equal(t, r.post(listTools, http.Header{"Authorization": {bob}, headers.SessionID: {id}}).status, http.StatusNotFound)
	equal(t, r.post(listTools, http.Header{"Authorization": {ada}, headers.SessionID: {id}}).status, http.StatusOK)
}

func TestTwoUsersNeverShareALegacySession(t *testing.T) {
	r := newRigOn(t, func(*rig) Upstream { return Handler(guardedServer(t, legacy)) }, forwardAuthorization)
	r.checkSessionsAreApart("ada", "bob", func(token string) *user { return r.newUserAs(modern, token) })

	retry := askWithoutAnswering(t, r.newUserAs(modern, "ada"))
	_, err := dispatch.Do(t.Context(), r.newUserAs(modern, "bob"), tables.CallTool, retry)
	equal(t, rpcError(t, err).Code, tables.CodeInvalidParams)
	_, err = dispatch.Do(t.Context(), r.newUserAs(modern, "ada"), tables.CallTool, retry)
	must(t, err)
}

// A bearer.Guard in front removes Authorization, and a client certificate is in no header.
func TestUsersWithoutAuthorizationAreToldApart(t *testing.T) {
	const issuer, resource = "https://issuer.example", "https://mcp.example"
	guard, err := bearer.New(bearer.Config{Resource: resource, Issuers: []string{issuer}, Verify: func(_ context.Context, token string) (*bearer.Token, error) {
		return &bearer.Token{Subject: token, Audience: []string{resource}, Expiry: time.Now().Add(time.Hour)}, nil
	}})
	must(t, err)
	withCertificate := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r = r.Clone(r.Context())
			r.TLS = &tls.ConnectionState{PeerCertificates: []*x509.Certificate{{Raw: []byte(r.Header.Get("Authorization"))}}}
			r.Header.Del("Authorization")
			next.ServeHTTP(w, r)
		})
	}
	for name, wrap := range map[string]func(http.Handler) http.Handler{"bearer": guard.Wrap, "certificate": withCertificate} {
		t.Run(name, func(t *testing.T) {
			r := newRigOn(t, func(*rig) Upstream {
				return URL(endpoint(t, guardedServer(t, legacy)).URL, streamable.CarrierOptions{Header: http.Header{"Authorization": {"the proxy's"}}})
			})
			site := endpoint(t, wrap(r.proxy))
			r.site = func() *httptest.Server { return site }
			r.checkSessionsAreApart("Bearer ada", "Bearer bob", func(authorization string) *user {
				carrier, err := dialHTTP(site, http.Header{"Authorization": {authorization}})()
				must(t, err)
				return newUser(t, carrier, modern, "{}")
			})
		})
	}
}

func TestAPrincipalKeepsASessionAcrossTokens(t *testing.T) {
	r := newRigOn(t, func(*rig) Upstream { return Handler(guardedServer(t, legacy)) }, forwardAuthorization,
		func(c *Config) { c.HTTP.Principal = func(context.Context) string { return "ada" } })
	id := r.post(initialize, http.Header{"Authorization": {"old"}}).header.Get(headers.SessionID)
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"who"}}`
	equal(t, r.post(call, http.Header{headers.SessionID: {id}}).status, http.StatusUnauthorized)
	contains(t, r.post(call, http.Header{"Authorization": {"new"}, headers.SessionID: {id}}).body, `"new `)
}

func TestAHandlersPanicFailsOnlyItsRequest(t *testing.T) {
	r := newRigOn(t, func(*rig) Upstream { return Handler(guardedServer(t, legacy)) }, forwardAuthorization)
	contains(t, r.post(initialize, http.Header{"Authorization": {"panic"}}).body, `"the upstream server could not be reached, or broke off"`)
	contains(t, r.log.String(), "the handler panicked: at 10.1.2.3")
}

func TestKeepPing(t *testing.T) {
	for keep, want := range map[bool]string{true: `"resultType":"complete"`, false: "-32601"} {
		contains(t, newRig(t, legacy, overStdio, func(c *Config) { c.KeepPing = keep }).converse(modernRequest("ping", "")), want)
	}
}

func TestBadConfig(t *testing.T) {
	good := Handler(http.NotFoundHandler())
	for _, c := range []struct {
		upstream Upstream
		config   Config
		want     string
	}{
		{Upstream{}, Config{}, "must come from"},
		{URL("ftp://127.0.0.1/", streamable.CarrierOptions{}), Config{}, "http or https"},
		{good, Config{Timeout: -1}, "negative"},
		{good, Config{StateKeys: [][]byte{[]byte("short")}}, "state key 1 has 5 bytes, and needs 32"},
		{good, Config{ForwardHeaders: []string{"mcp-session-id"}}, "cannot be forwarded"},
		{good, Config{ForwardHeaders: []string{"Authorization: secret"}}, "header 1 must be one name"},
	} {
		_, err := New(c.upstream, c.config)
		contains(t, fmt.Sprint(err), c.want)
	}
}

func TestALegacyServersResultsHaveItsOwnName(t *testing.T) {
	r := newScriptedRig(t, func(req scriptedRequest) { req.reply(`{"content":[],"tools":[]}`) })
	for _, method := range []string{"server/discover", "tools/list", "tools/call", "acme/anything"} {
		contains(t, r.converse(modernRequest(method, `"name":"t",`)), `serverInfo":{"name":"script"`)
	}
}
