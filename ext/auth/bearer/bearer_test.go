package bearer_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/auth/bearer"
	"github.com/mcpwire/mcpwire/ext/auth/oauth"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/sse"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

const resource, issuer = "https://mcp.example/mcp", "https://login.example"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRequests(t *testing.T) {
	edits := map[string]func(*bearer.Token){
		"good":       func(*bearer.Token) {},
		"spelled":    func(t *bearer.Token) { t.Audience = []string{"x", "HTTPS://MCP.example:443/mcp/"} },
		"broad":      func(t *bearer.Token) { t.Scopes = []string{"all"} },
		"audience":   func(t *bearer.Token) { t.Audience = []string{"https://mcp.example", resource + "2"} },
		"noaudience": func(t *bearer.Token) { t.Audience = nil },
		"expired":    func(t *bearer.Token) { t.Expiry = time.Now() },
		"eternal":    func(t *bearer.Token) { t.Expiry = time.Time{} },
		"issuer":     func(t *bearer.Token) { t.Issuer = issuer + "/" },
		"nobody":     func(t *bearer.Token) { t.Subject = "" },
		"scope":      func(t *bearer.Token) { t.Scopes = []string{"write"} },
	}
	var logged strings.Builder
	guard, err := bearer.New(bearer.Config{
		Resource: resource, Issuers: []string{issuer}, Scopes: []string{"read"}, Implies: map[string][]string{"all": {"read", "write"}},
		OnError: func(_ context.Context, err error) { fmt.Fprintln(&logged, err) },
		Verify: func(_ context.Context, text string) (*bearer.Token, error) {
			token := &bearer.Token{Subject: "ada", Audience: []string{resource}, Expiry: time.Now().Add(time.Hour), Scopes: []string{"read"}}
			switch name := strings.TrimPrefix(text, authtest.Secret); {
			case name == "down":
				return nil, fmt.Errorf("looking up %s: %w", text, bearer.ErrUnavailable)
			case edits[name] == nil:
				return token, fmt.Errorf("%s is forged", text)
			default:
				edits[name](token)
				return token, nil
			}
		},
	})
	must(t, err)
	handler := guard.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		bearer.Require(r.Context(), r.URL.Query()["scope"]...)
		fmt.Fprint(w, "served ", bearer.FromContext(r.Context()).Subject, r.Header)
	}))
	const with = "Bearer " + authtest.Secret
	for _, c := range []struct {
		request, authorization string
		status                 int
		want                   string
	}{
		{"POST /mcp", with + "good", 200, "served ada"},
		{"POST /mcp", "bearer  " + authtest.Secret + "spelled", 200, "served ada"},
		{"POST /mcp?scope=write", with + "broad", 200, "served ada"},
		{"POST /mcp?scope=write", with + "good", 403, `scope="read write", error="insufficient_scope"`},
		{"POST /mcp", with + "scope", 403, `scope="read", error="insufficient_scope"`},
		{"POST /mcp", with + "audience", 401, "another audience"},
		{"POST /mcp", with + "noaudience", 401, "another audience"},
		{"POST /mcp", with + "expired", 401, `error="invalid_token", error_description="the token has expired"`},
		{"POST /mcp", with + "eternal", 401, "no expiry"},
		{"POST /mcp", with + "issuer", 401, "another issuer"},
		{"POST /mcp", with + "nobody", 401, "no subject"},
		{"POST /mcp", with + "forged", 401, "not valid"},
		{"POST /mcp", with + "down", 503, "Retry-After"},
		{"POST /mcp", with + "good more", 400, "invalid_request"},
		{"POST /mcp", "Basic YTpi", 401, `oauth-protected-resource/mcp", scope="read"]`},
		{"GET /mcp?access_token=" + authtest.Secret + "good", "", 401, "needs an access token"},
		{"OPTIONS /mcp", "", 204, "Access-Control-Allow-Methods"},
		{"GET " + guard.MetadataPath(), "", 200, `"authorization_servers":["https://login.example"]`},
	} {
		method, target, _ := strings.Cut(c.request, " ")
		r, w := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
		r.Header.Set("Authorization", c.authorization)
		r.Header.Set("Access-Control-Request-Method", "POST")
		handler.ServeHTTP(w, r)
		got := fmt.Sprint(w.Header(), w.Body)
		if w.Code != c.status || !strings.Contains(got, c.want) || strings.Contains(got, authtest.Secret) || w.Code != 200 && strings.Contains(got, "served") {
			t.Errorf("%s with %q: got %d %s, want %d with %q", c.request, c.authorization, w.Code, got, c.status, c.want)
		}
	}
	if got := logged.String(); strings.Contains(got, authtest.Secret) || !strings.Contains(got, "[hidden] is forged") {
		t.Errorf("the log is\n%s", got)
	}
}

func TestBadConfigs(t *testing.T) {
	for want, edit := range map[string]func(*bearer.Config){
		"Resource must be": func(c *bearer.Config) { c.Resource = "mcp.example" },
		"no user, query":   func(c *bearer.Config) { c.Resource += "#a" },
		"required":         func(c *bearer.Config) { c.Verify = nil },
		"the issuer":       func(c *bearer.Config) { c.Issuers = []string{"http://login.example"} },
		"one valid scope":  func(c *bearer.Config) { c.Scopes = []string{"a b"} },
		"offline_access":   func(c *bearer.Config) { c.Scopes = []string{"offline_access"} },
	} {
		config := bearer.Config{Resource: resource, Issuers: []string{issuer}, Verify: verify}
		edit(&config)
		if _, err := bearer.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// newServer adds a prompt that needs the scope "write", and names the user after two rounds of input.
func newServer() *dispatch.Router {
	router := wiretest.NewServer(dispatch.Config{}).Router
	dispatch.Handle(router, tables.GetPrompt, func(ctx context.Context, c *dispatch.Call, p *mcptypes.GetPromptRequestParams) (*mcptypes.GetPromptResult, error) {
		if err := bearer.Require(ctx, "write"); err != nil {
			return nil, err
		}
		for key := range strings.FieldsSeq(p.Name) {
			if _, err := c.Elicit(key, &mcptypes.ElicitRequestFormParams{Message: key}); err != nil {
				return nil, err
			}
		}
		return &mcptypes.GetPromptResult{Description: &bearer.FromContext(ctx).Subject}, nil
	})
	return router
}

// A transport is one of the two, with a server behind a guard.
type transport struct {
	issuer *authtest.Issuer
	url    string
	isSSE  bool
}

func overEachTransport(t *testing.T, test func(*testing.T, transport)) {
	current, err := streamable.NewHandler(newServer(), streamable.Options{})
	must(t, err)
	old, err := sse.NewHandler(newServer(), sse.Options{})
	must(t, err)
	for name, handler := range map[string]http.Handler{"streamable": current, "sse": old} {
		t.Run(name, func(t *testing.T) {
			issuer := authtest.NewIssuer(t)
			test(t, transport{issuer, issuer.Protect(t, handler), name == "sse"})
		})
	}
}

func (tr transport) dial(t *testing.T, via http.RoundTripper, rev eras.Revision) *dispatch.Client {
	opts := sse.CarrierOptions{Client: &http.Client{Transport: via}}
	var carrier dispatch.Carrier
	carrier, err := streamable.NewCarrier(tr.url, opts)
	if tr.isSSE {
		carrier, err = sse.NewCarrier(tr.url, opts)
	}
	must(t, err)
	return wiretest.NewClient(t, carrier, rev)
}

func TestOurClientSignsInAndStepsUp(t *testing.T) {
	overEachTransport(t, func(t *testing.T, tr transport) {
		for _, rev := range eras.All() {
			via, err := oauth.NewTransport(tr.url, oauth.Config{Authorize: authtest.Browse, RedirectURL: "http://localhost/callback"})
			must(t, err)
			client := tr.dial(t, via, rev)
			must(t, wiretest.Converse(wiretest.Context(t), client, rev))
			result, err := dispatch.Do(wiretest.Context(t), client, tables.GetPrompt, &mcptypes.GetPromptRequestParams{Name: " "})
			if tr.isSSE && (err == nil || !strings.Contains(err.Error(), "needs the scope write")) || !tr.isSSE && result.GetDescription() != "ada" {
				t.Errorf("%s: got %q, %v", rev, result.GetDescription(), err)
			}
		}
	})
}

// A userSwitch gives each request a new token, of the user that the function names for its body.
type userSwitch struct {
	transport
	user func(body string) string
}

func (s userSwitch) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.GetBody != nil {
		again, _ := r.GetBody()
		body, _ = io.ReadAll(again)
	}
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+s.issuer.Issue(bearer.Token{
		Subject: s.user(string(body)), Audience: []string{s.url}, Expiry: time.Now().Add(time.Hour), Scopes: []string{"read", "write"},
	}))
	return http.DefaultTransport.RoundTrip(r)
}

func TestSessionsAndRequestStateAreTheUsersOwn(t *testing.T) {
	overEachTransport(t, func(t *testing.T, tr transport) {
		for _, c := range []struct {
			rev           eras.Revision
			bobSends, err string
		}{
			{eras.V20251125, "nothing", ""},
			{eras.V20251125, "prompts/get", "session is unknown"},
			{eras.V20260728, "nothing", ""},
			{eras.V20260728, `"second":`, map[bool]string{false: "requestState", true: "session is unknown"}[tr.isSSE]},
		} {
			client := tr.dial(t, userSwitch{tr, func(body string) string {
				return map[bool]string{false: "ada", true: "bob"}[strings.Contains(body, c.bobSends)]
			}}, c.rev)
			_, err := dispatch.Do(wiretest.Context(t), client, tables.GetPrompt, &mcptypes.GetPromptRequestParams{Name: "first second"})
			if c.err == "" && err != nil || c.err != "" && (err == nil || !strings.Contains(err.Error(), c.err)) {
				t.Errorf("%s, where bob sends %s: got %v, want %q", c.rev, c.bobSends, err, c.err)
			}
		}
	})
}

// A shortLived is a guarded server whose tokens are good for a minute.
type shortLived struct{ http.Handler }

func newShortLived(t *testing.T, router *dispatch.Router) shortLived {
	handler, err := streamable.NewHandler(router, streamable.Options{})
	must(t, err)
	t.Cleanup(handler.Drain)
	guard, err := bearer.New(bearer.Config{Resource: resource, Issuers: []string{issuer}, Verify: func(context.Context, string) (*bearer.Token, error) {
		return &bearer.Token{Subject: "ada", Audience: []string{resource}, Expiry: time.Now().Add(time.Minute)}, nil
	}})
	must(t, err)
	return shortLived{guard.Wrap(handler)}
}

// serve returns the response and how long it took. The headers are names and values in turn.
func (s shortLived) serve(method, body string, header ...string) (*httptest.ResponseRecorder, time.Duration) {
	r := httptest.NewRequest(method, resource, strings.NewReader(body))
	for pair := range slices.Chunk(append(header, "Authorization", "Bearer x", "Content-Type", "application/json"), 2) {
		r.Header.Set(pair[0], pair[1])
	}
	w, start := httptest.NewRecorder(), time.Now()
	s.ServeHTTP(w, r)
	return w, time.Since(start)
}

func TestAStreamEndsWithItsTokenAndACallDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "slow", Version: "1"}})
		dispatch.Handle(router, tables.ListTools, func(ctx context.Context, _ *dispatch.Call, _ *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
			time.Sleep(time.Hour)
			return &mcptypes.ListToolsResult{Tools: []mcptypes.Tool{{Name: bearer.Principal(ctx), InputSchema: []byte(`{"type":"object"}`)}}}, ctx.Err()
		})
		server := newShortLived(t, router)
		for _, c := range []struct {
			method, params, want string
			took                 time.Duration
		}{
			{tables.MethodSubscriptionsListen, `"notifications":{},`, `"resultType":"complete"`, time.Minute},
			{tables.MethodListTools, "", issuer + " ada", time.Hour},
		} {
			const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
			frame := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s%s}}`, c.method, c.params, meta)
			w, took := server.serve("POST", frame, headers.ProtocolVersion, "2026-07-28", headers.Method, c.method)
			if took != c.took || !strings.Contains(w.Body.String(), c.want) {
				t.Errorf("%s gave %s after %v, want %s after %v", c.method, w.Body, took, c.want, c.took)
			}
		}

		w, _ := server.serve("POST", `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`)
		for range 2 { // the session outlives the stream
			if stream, took := server.serve("GET", "", headers.SessionID, w.Header().Get(headers.SessionID)); stream.Code != http.StatusOK || took != time.Minute {
				t.Errorf("the session's stream had the status %d and lasted %v, want 200 and a minute", stream.Code, took)
			}
		}
	})
}
