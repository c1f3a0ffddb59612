// Package bearer protects an MCP server with OAuth access tokens.
//
// A [Guard] is net/http middleware for either HTTP transport. You give it a
// function that verifies a token, as by a JWT's signature or by introspection.
// It checks the token's issuer, audience, expiry and scopes, answers 401 and 403
// so that a client can get a better one, and serves the metadata that tells the
// client where.
//
// Sessions and request state are bound to the token's user with no more setting
// up. Handlers find the user with [FromContext], and ask for more scope with [Require].
package bearer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// ErrUnavailable is for a verifier that cannot tell whether a token is good. The
// client then gets 503, and not the 401 that would have its user sign in again.
var ErrUnavailable = errors.New("bearer: tokens cannot be verified now")

// Config describes a protected server. Resource, Issuers and Verify are required.
type Config struct {
	// Resource is the URL by which clients reach the server, such as
	// "https://mcp.example.com/mcp". It must be among a token's audience.
	Resource string
	// Issuers are the authorization servers whose tokens are taken.
	Issuers []string
	// Verify returns what a token says, if the token is genuine. It need check
	// nothing else. The client is never told its error.
	Verify func(ctx context.Context, token string) (*Token, error)
	// Scopes are those that every request needs.
	Scopes []string
	// Implies lists, for a broad scope, all the narrower ones that it includes.
	Implies map[string][]string
	// OnError is told why a token was refused, in words that do not hold the token.
	OnError func(ctx context.Context, err error)
}

// A Guard admits the requests that have a good token.
type Guard struct {
	config   Config
	resource *url.URL
	metadata []byte
}

// New returns a guard, or what is wrong with the config.
func New(config Config) (*Guard, error) {
	resource, err := resourceurl.Parse(config.Resource)
	switch {
	case err != nil:
		return nil, fmt.Errorf("bearer: Resource %w", err)
	case resource.User != nil || strings.ContainsAny(config.Resource, "?#"):
		return nil, errors.New("bearer: Resource must have no user, query or fragment")
	case len(config.Issuers) == 0 || config.Verify == nil:
		return nil, errors.New("bearer: Issuers and Verify are required")
	}
	for _, issuer := range config.Issuers {
		if _, err := resourceurl.Parse(issuer); err != nil {
			return nil, fmt.Errorf("bearer: the issuer %q %w", issuer, err)
		}
	}
	if err := checkScopes(config.Scopes); err != nil {
		return nil, err
	}
	metadata, err := json.Marshal(&auth.ProtectedResourceMetadata{
		Resource: config.Resource, AuthorizationServers: config.Issuers,
		ScopesSupported: config.Scopes, BearerMethodsSupported: []string{"header"},
	})
	if err != nil {
		return nil, fmt.Errorf("bearer: %w", err)
	}
	return &Guard{config, resource, metadata}, nil
}

// MetadataPath returns the path of the server's metadata. If [Guard.Wrap] is not
// around the whole mux, mount its handler on this path too.
func (g *Guard) MetadataPath() string {
	return resourceurl.MetadataPath + resourceurl.Path(g.resource)
}

// Wrap returns a handler that serves the metadata and browsers' preflights, and
// passes any other request to next if it has a good token. The request then has
// no Authorization header, so that the token is neither logged nor passed on.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	metadataPath := g.MetadataPath()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != "":
			answerPreflight(w, r)
		case r.URL.EscapedPath() == metadataPath && (r.Method == http.MethodGet || r.Method == http.MethodHead):
			writePublic(w, http.StatusOK, g.metadata)
		default:
			g.serve(w, r, next)
		}
	})
}

func (g *Guard) serve(w http.ResponseWriter, r *http.Request, next http.Handler) {
	token, refused := g.authenticate(r)
	if refused != nil {
		g.refuse(w, refused)
		return
	}
	admitted := &admission{ResponseWriter: w, guard: g, token: token}
	ctx := authctx.WithPrincipal(r.Context(), token.Issuer+" "+token.Subject)
	ctx = authctx.WithExpiry(ctx, token.Expiry)
	r = r.Clone(context.WithValue(ctx, admissionKey{}, admitted))
	r.Header.Del("Authorization")
	next.ServeHTTP(admitted, r)
}

func (g *Guard) authenticate(r *http.Request) (*Token, *refusal) {
	scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	text = strings.TrimSpace(text)
	switch {
	case !strings.EqualFold(scheme, "Bearer"):
		return nil, &refusal{status: http.StatusUnauthorized, description: "this server needs an access token"}
	case len(r.Header["Authorization"]) > 1 || text == "" || strings.ContainsAny(text, " \t"):
		return nil, &refusal{status: http.StatusBadRequest, code: "invalid_request", description: "the request must have one bearer token"}
	}
	token, err := g.config.Verify(r.Context(), text)
	var refused *refusal
	switch {
	case errors.Is(err, ErrUnavailable):
		refused = &refusal{status: http.StatusServiceUnavailable, description: "the token cannot be verified now"}
	case err != nil || token == nil:
		refused = invalidToken("the token is not valid")
	default:
		token = g.complete(*token)
		refused = g.check(token)
	}
	if refused != nil && g.config.OnError != nil {
		reason := refused.description
		if err != nil {
			reason += ": " + strings.ReplaceAll(err.Error(), text, "[hidden]")
		}
		g.config.OnError(r.Context(), errors.New("bearer: "+reason))
	}
	return token, refused
}
