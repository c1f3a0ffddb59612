// Package authtest is an authorization server on loopback, and MCP servers that take its tokens.
package authtest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/ext/auth/bearer"
)

// Secret begins every token, code and client secret, so that a test can look for leaks.
const Secret = "s3cr3t"

// Credentials are those of a client that every Issuer knows from the start.
var Credentials = auth.Credentials{ClientID: "known", ClientSecret: Secret + "-known"}

// An Issuer grants whatever is asked of it properly, to the user "ada". It rotates refresh tokens.
type Issuer struct {
	URL string
	// Metadata may be changed before the first request.
	Metadata map[string]any

	mu       sync.Mutex
	requests map[string]int
	clients  map[string]string     // by id, the secret
	grants   map[string]url.Values // by code or refresh token, the authorization request
	tokens   map[string]bearer.Token
	lifetime int
}

// Serve starts a server on loopback, which the test's end closes.
func Serve(t testing.TB, h http.Handler) *httptest.Server {
	server := httptest.NewServer(h)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// NewIssuer starts an authorization server.
func NewIssuer(t testing.TB) *Issuer {
	i := &Issuer{
		requests: map[string]int{}, clients: map[string]string{Credentials.ClientID: Credentials.ClientSecret},
		grants: map[string]url.Values{}, tokens: map[string]bearer.Token{}, lifetime: 3600,
	}
	i.URL = Serve(t, http.HandlerFunc(i.serve)).URL
	i.Metadata = map[string]any{
		"issuer": i.URL, "authorization_endpoint": i.URL + "/authorize", "token_endpoint": i.URL + "/token",
		"registration_endpoint": i.URL + "/register", "response_types_supported": []string{"code"},
		"code_challenge_methods_supported": []string{"S256"}, "authorization_response_iss_parameter_supported": true,
	}
	return i
}

// Count returns how many requests there have been for a path, or of a grant type.
func (i *Issuer) Count(what string) int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.requests[what]
}

// SetLifetime sets the expires_in of later tokens.
func (i *Issuer) SetLifetime(seconds int) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.lifetime = seconds
}

// Revoke makes all access tokens invalid, and perhaps all refresh tokens.
func (i *Issuer) Revoke(refreshTokens bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	clear(i.tokens)
	if refreshTokens {
		clear(i.grants)
	}
}

// Issue returns an access token that says what it is given.
func (i *Issuer) Issue(token bearer.Token) string {
	i.mu.Lock()
	defer i.mu.Unlock()
	text := Secret + rand.Text()
	i.tokens[text] = token
	return text
}

// Verify is for [bearer.Config]. Like a careless one, it repeats the token in its error and in the claim "text".
func (i *Issuer) Verify(_ context.Context, text string) (*bearer.Token, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if token, ok := i.tokens[text]; ok {
		token.Claims = map[string]any{"text": text}
		return &token, nil
	}
	return nil, fmt.Errorf("%s is unknown", text)
}

// Protect serves the handler to the issuer's tokens that have the scope "read", and returns its URL.
func (i *Issuer) Protect(t testing.TB, h http.Handler) string {
	mux := http.NewServeMux()
	resource := Serve(t, mux).URL + "/mcp"
	guard, err := bearer.New(bearer.Config{Resource: resource, Issuers: []string{i.URL}, Verify: i.Verify, Scopes: []string{"read"}})
	if err != nil {
		t.Fatal(err)
	}
	mux.Handle("/", guard.Wrap(h))
	return resource
}

// Browse is a user who agrees. It returns the query of the redirect, which it does not follow.
func Browse(ctx context.Context, authorizationURL string) (url.Values, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, authorizationURL, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	redirect, err := resp.Location()
	if err != nil {
		return nil, fmt.Errorf("the authorization endpoint answered %s", resp.Status)
	}
	return redirect.Query(), nil
}

func (i *Issuer) serve(w http.ResponseWriter, r *http.Request) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.requests[r.URL.Path]++
	w.Header().Set("Content-Type", "application/json")
	switch r.URL.Path {
	case "/.well-known/oauth-authorization-server":
		json.NewEncoder(w).Encode(i.Metadata)
	case "/register":
		id := rand.Text()
		i.clients[id] = Secret + rand.Text()
		w.WriteHeader(http.StatusCreated)
		json.NewEncoder(w).Encode(map[string]string{"client_id": id, "client_secret": i.clients[id], "token_endpoint_auth_method": "client_secret_basic"})
	case "/authorize":
		query, code := r.URL.Query(), Secret+rand.Text()
		i.grants[code] = query
		http.Redirect(w, r, query.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": query["state"], "iss": {i.URL}}.Encode(), http.StatusFound)
	case "/token":
		i.serveToken(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (i *Issuer) serveToken(w http.ResponseWriter, r *http.Request) {
	kind, key := r.FormValue("grant_type"), r.FormValue("code")+r.FormValue("refresh_token")
	i.requests[kind]++
	grant := i.grants[key]
	delete(i.grants, key)
	id, secret, basic := r.BasicAuth()
	if !basic {
		id, secret = r.FormValue("client_id"), r.FormValue("client_secret")
	}
	if kind == "client_credentials" {
		grant = r.PostForm
	}
	digest := sha256.Sum256([]byte(r.FormValue("code_verifier")))
	refuse := func(code string) {
		w.WriteHeader(http.StatusBadRequest)
		json.NewEncoder(w).Encode(map[string]string{"error": code, "error_description": "not " + key + " and " + secret})
	}
	switch want, known := i.clients[id]; {
	case want != secret, !known && !strings.HasPrefix(id, "https://"):
		refuse("invalid_client")
	case grant == nil, kind == "authorization_code" && base64.RawURLEncoding.EncodeToString(digest[:]) != grant.Get("code_challenge"):
		refuse("invalid_grant")
	case r.FormValue("resource") != grant.Get("resource"):
		refuse("invalid_target")
	default:
		access, refresh := Secret+rand.Text(), Secret+rand.Text()
		i.tokens[access] = bearer.Token{Subject: "ada", Audience: grant["resource"], Scopes: strings.Fields(grant.Get("scope")), Expiry: time.Now().Add(time.Hour)}
		response := map[string]any{"access_token": access, "token_type": "bearer", "expires_in": i.lifetime}
		if kind != "client_credentials" {
			i.grants[refresh], response["refresh_token"] = grant, refresh
		}
		json.NewEncoder(w).Encode(response)
	}
}

// A Terminal is a user who reads a command's output, and opens each authorization URL in it.
type Terminal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *Terminal) Write(p []byte) (int, error) {
	for word := range strings.FieldsSeq(string(p)) {
		if strings.Contains(word, "/authorize?") {
			resp, err := http.Get(word)
			if err != nil {
				return 0, err
			}
			resp.Body.Close()
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *Terminal) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
