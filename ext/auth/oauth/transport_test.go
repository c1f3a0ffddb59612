package oauth

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/ext/auth/bearer"
	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
)

const redirectURL = "http://127.0.0.1:1/callback"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError also checks that the error holds no secret.
func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), authtest.Secret) {
		t.Errorf("got %v, want an error with %q and no secret", err, part)
	}
}

// echo needs the scopes in the query, and answers with the body.
var echo = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	bearer.Require(r.Context(), r.URL.Query()["scope"]...)
	body, _ := io.ReadAll(r.Body)
	w.Write(body)
})

func forUser() Config { return Config{Authorize: authtest.Browse, RedirectURL: redirectURL} }

func newClient(t *testing.T, server string, config Config) *http.Client {
	t.Helper()
	transport, err := NewTransport(server, config)
	must(t, err)
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

// post has a body that can be read only once.
func post(client *http.Client, url string) error {
	resp, err := client.Post(url, "text/plain", io.MultiReader(strings.NewReader("hello")))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if body, _ := io.ReadAll(resp.Body); resp.StatusCode != http.StatusOK || string(body) != "hello" {
		return fmt.Errorf("%s %v %s", resp.Status, resp.Header, body)
	}
	return nil
}

func postAtOnce(t *testing.T, client *http.Client, url string) {
	var posts sync.WaitGroup
	for range 20 {
		posts.Go(func() {
			if err := post(client, url); err != nil {
				t.Error(err)
			}
		})
	}
	posts.Wait()
}

func wantCounts(t *testing.T, issuer *authtest.Issuer, registrations, authorizations, refreshes int) {
	t.Helper()
	got := [...]int{issuer.Count("/register"), issuer.Count("/authorize"), issuer.Count("refresh_token")}
	if want := [...]int{registrations, authorizations, refreshes}; got != want {
		t.Errorf("registrations, authorizations and refreshes: got %v, want %v", got, want)
	}
}

func TestConcurrentRequestsShareEachToken(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	server := issuer.Protect(t, echo)
	client := newClient(t, server, forUser())
	postAtOnce(t, client, server)
	wantCounts(t, issuer, 1, 1, 0)

	issuer.Revoke(false)
	issuer.SetLifetime(1)
	must(t, post(client, server))
	wantCounts(t, issuer, 1, 1, 1)
	issuer.SetLifetime(3600)
	postAtOnce(t, client, server) // before any 401, since the token is about to expire
	wantCounts(t, issuer, 1, 1, 2)
	issuer.Revoke(false)
	postAtOnce(t, client, server)
	wantCounts(t, issuer, 1, 1, 3)

	issuer.Revoke(true)
	postAtOnce(t, client, server)
	wantCounts(t, issuer, 1, 2, 4)

	postAtOnce(t, client, server+"?scope=write")
	must(t, post(client, server+"?scope=admin"))
	must(t, post(client, server+"?scope=write&scope=admin"))
	wantCounts(t, issuer, 1, 4, 4)
}

func TestIdentities(t *testing.T) {
	for name, c := range map[string]struct {
		edit                          func(*Config)
		registrations, authorizations int
	}{
		"registered":         {func(c *Config) { c.Credentials = authtest.Credentials }, 0, 1},
		"metadata document":  {func(c *Config) { c.MetadataURL = "https://app.example/client.json" }, 0, 1},
		"client credentials": {func(c *Config) { *c = Config{Credentials: authtest.Credentials} }, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			issuer, config := authtest.NewIssuer(t), forUser()
			issuer.Metadata["client_id_metadata_document_supported"] = true
			server := issuer.Protect(t, echo)
			c.edit(&config)
			must(t, post(newClient(t, server, config), server+"?scope=write"))
			wantCounts(t, issuer, c.registrations, 2*c.authorizations, 0)
		})
	}
}

func TestAuthorizationResponsesAreChecked(t *testing.T) {
	for _, c := range []struct {
		replace url.Values
		want    string
	}{
		{url.Values{"state": {"other"}}, "state"},
		{url.Values{"state": nil}, "state"},
		{url.Values{"iss": nil}, "no iss"},
		{url.Values{"iss": {"https://other.example"}, "error": {authtest.Secret}}, "wrong issuer"},
		{url.Values{"error": {"access_denied"}, "error_description": {"\x1b[2J"}}, `"access_denied", "\x1b[2J"`},
		{url.Values{"code": {authtest.Secret + "-wrong"}}, "invalid_grant"},
	} {
		issuer, config := authtest.NewIssuer(t), forUser()
		server := issuer.Protect(t, echo)
		config.Authorize = func(ctx context.Context, url string) (url.Values, error) {
			response, err := authtest.Browse(ctx, url)
			maps.Copy(response, c.replace)
			return response, err
		}
		wantError(t, post(newClient(t, server, config), server), c.want)
		if n := issuer.Count("/token"); n > 0 && c.want != "invalid_grant" {
			t.Errorf("%v: the code was redeemed", c.replace)
		}
	}
}

func TestARefusalThatNoTokenMendsIsReturned(t *testing.T) {
	for _, c := range []struct {
		status    int
		challenge string
	}{{401, `error="invalid_token"`}, {403, `error="insufficient_scope", scope="read"`}, {403, ""}} {
		issuer := authtest.NewIssuer(t)
		server := newResource(t, func() string { return issuer.URL }, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer realm=%q, %s", r.Header.Get("Authorization"), c.challenge))
			http.Error(w, "refused "+r.Header.Get("Authorization"), c.status)
		})
		wantError(t, post(newClient(t, server, forUser()), server), "refused Bearer ****")
		wantCounts(t, issuer, 1, 1, 0)
	}
}

// newResource serves metadata at the usual place, and passes on the requests that have any token.
func newResource(t *testing.T, issuer func() string, next http.HandlerFunc) string {
	return authtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == resourceurl.MetadataPath+"/mcp":
			fmt.Fprintf(w, `{"resource":"http://%s/mcp","authorization_servers":[%q],"scopes_supported":["read"]}`, r.Host, issuer())
		case r.Header.Get("Authorization") == "":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			next(w, r)
		}
	})).URL + "/mcp"
}

func TestCredentialsStayWithTheirIssuer(t *testing.T) {
	for _, given := range []auth.Credentials{{}, authtest.Credentials} {
		first, second, config := authtest.NewIssuer(t), authtest.NewIssuer(t), forUser()
		var current atomic.Pointer[authtest.Issuer]
		current.Store(first)
		server := newResource(t, func() string { return current.Load().URL }, func(w http.ResponseWriter, r *http.Request) {
			if _, err := current.Load().Verify(r.Context(), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")); err != nil {
				w.WriteHeader(http.StatusUnauthorized)
			}
			io.WriteString(w, "hello")
		})
		config.Credentials = given
		client := newClient(t, server, config)
		must(t, post(client, server))
		current.Store(second)
		if err := post(client, server); given.ClientID == "" {
			must(t, err)
			wantCounts(t, second, 1, 1, 0)
		} else if !errors.Is(err, auth.ErrIssuer) || second.Count("/token")+second.Count("/authorize") > 0 {
			t.Errorf("got %v, after %d token requests", err, second.Count("/token"))
		}
	}
}

type mapStore struct{ sync.Map }

func (s *mapStore) Load(_ context.Context, server string) ([]byte, error) {
	value, _ := s.Map.Load(server)
	data, _ := value.([]byte)
	return data, nil
}

func (s *mapStore) Save(_ context.Context, server string, data []byte) error {
	s.Store(server, data)
	return nil
}

func TestProcessesShareAStore(t *testing.T) {
	issuer, config := authtest.NewIssuer(t), forUser()
	server := issuer.Protect(t, echo)
	config.Store = new(mapStore)
	one, other := newClient(t, server, config), newClient(t, server, config)
	must(t, errors.Join(post(one, server), post(other, server)))
	issuer.Revoke(false)
	must(t, errors.Join(post(one, server), post(other, server)))
	wantCounts(t, issuer, 1, 1, 1)

	config.Store.Save(t.Context(), server, []byte(`{"version":2,"token":"`+authtest.Secret+`"}`))
	wantError(t, post(newClient(t, server, config), server), "not of version 1")
}

// The text is as the first release wrote it, and must never be updated.
func TestVersion1OfTheStoredDataOpens(t *testing.T) {
	const server, data = "https://mcp.example/mcp", `{"version":1,"resource":"r","issuer":"i","token_endpoint":"e",` +
		`"client":{"issuer":"i","client_id":"c","client_secret":"s","token_endpoint_auth_method":"m","registered_for":"u","client_secret_expires_at":1},` +
		`"scopes":["read"],"token":{"access_token":"a","token_type":"bearer","refresh_token":"f","expiry":"2027-01-02T03:04:05Z","expires_in":60}}`
	config := forUser()
	config.Store = new(mapStore)
	config.Store.Save(t.Context(), server, []byte(data))
	s, err := newClient(t, server, config).Transport.(*Transport).load(t.Context(), nil)
	must(t, err)
	if again, _ := json.Marshal(s); string(again) != data {
		t.Errorf("it was read as %s", again)
	}
}

func TestTheUserIsNotWaitedForOnceNoRequestWaits(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	server, shown := issuer.Protect(t, echo), make(chan string)
	browser, err := ListenLoopback(0, func(url string) { shown <- url })
	must(t, err)
	defer browser.Close()
	client := newClient(t, server, Config{Authorize: browser.Authorize, RedirectURL: browser.RedirectURL()})
	visit := func(url string, want int) {
		resp, err := http.Get(url)
		must(t, err)
		if resp.Body.Close(); resp.StatusCode != want {
			t.Errorf("%s: got %d, want %d", url, resp.StatusCode, want)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	req, _ := http.NewRequestWithContext(ctx, "GET", server, nil)
	done := make(chan error)
	go func() {
		_, err := client.Do(req)
		done <- err
	}()
	stale := <-shown
	cancel()
	wantError(t, <-done, "canceled")

	go func() { done <- post(client, server) }()
	current := <-shown
	visit(stale, 400)
	visit(browser.RedirectURL()+"?error=access_denied", 400)
	visit(current, 200)
	must(t, <-done)
}

func TestBearerParams(t *testing.T) {
	for header, want := range map[string]map[string]string{
		`Bearer scope="a b", Error=invalid_token`:                   {"scope": "a b", "error": "invalid_token"},
		`Basic realm="Bearer scope=x", bearer realm = "a \"b\", c"`: {"realm": `a "b", c`},
		`Negotiate YQ==, Bearer scope="a", DPoP scope="b"`:          {"scope": "a"},
		`Bearer resource_metadata=https://a.example/m?x=1`:          {"resource_metadata": "https://a.example/m?x=1"},
		`Basic scope="a"`: nil,
	} {
		if got := bearerParams(header); !maps.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", header, got, want)
		}
	}
}

func TestAssertion(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	assertion, err := signAssertion(key, "k", "me", "https://issuer.example")
	must(t, err)
	parts := strings.Split(assertion, ".")
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
	digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	if !ecdsa.Verify(&key.PublicKey, digest[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])) ||
		!bytes.Contains(claims, []byte(`"aud":"https://issuer.example"`)) {
		t.Errorf("the assertion %s is not valid", assertion)
	}
}

func TestBadConfigs(t *testing.T) {
	_, err := NewTransport("http://mcp.example/?key="+authtest.Secret, forUser())
	wantError(t, err, "https")
	for want, config := range map[string]Config{
		"set Authorize": {},
		"RedirectURL":   {Authorize: authtest.Browse, RedirectURL: "http://app.example/callback"},
		"MetadataURL":   {MetadataURL: "https://app.example"},
		"ClientID":      {Credentials: auth.Credentials{ClientSecret: authtest.Secret}},
	} {
		_, err := NewTransport("https://mcp.example", config)
		wantError(t, err, want)
	}
}
