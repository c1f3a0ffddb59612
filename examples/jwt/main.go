// Jwt serves one tool to the holders of an authorization server's JWT access tokens.
//
//	jwt -resource URL -issuer URL -jwks URL [-http ADDRESS]
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/auth/bearer"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func main() {
	address := flag.String("http", "127.0.0.1:8080", "listen on this `address`")
	resource := flag.String("resource", "http://127.0.0.1:8080/mcp", "the `URL` by which clients reach this server")
	issuer := flag.String("issuer", "", "the authorization server's `URL`")
	jwks := flag.String("jwks", "", "the `URL` of its public keys")
	flag.Parse()
	handler, err := newHandler(*resource, *issuer, *jwks)
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: *address, Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	log.Fatal(server.ListenAndServe())
}

func newHandler(resource, issuer, jwks string) (http.Handler, error) {
	public, err := url.Parse(resource)
	if err != nil || issuer == "" || jwks == "" {
		return nil, errors.New("-resource, -issuer and -jwks must be URLs")
	}
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "jwt", Version: "1"}})
	dispatch.Handle(router, tables.ListTools, listTools)
	dispatch.Handle(router, tables.CallTool, whoAmI)
	handler, err := streamable.NewHandler(router, streamable.Options{Hosts: []string{public.Hostname()}})
	if err != nil {
		return nil, err
	}
	guard, err := bearer.New(bearer.Config{
		Resource: resource, Issuers: []string{issuer},
		Scopes: []string{"mcp"}, Verify: verifyJWT(issuer, jwks),
	})
	if err != nil {
		return nil, err
	}
	return guard.Wrap(handler), nil
}

// verifyJWT checks the signature and the issuer, and leaves the rest to the guard.
// The key set is cached, and fetched again when the issuer changes its keys.
func verifyJWT(issuer, jwks string) func(context.Context, string) (*bearer.Token, error) {
	keys := oidc.NewRemoteKeySet(oidc.ClientContext(context.Background(), &http.Client{Timeout: 10 * time.Second}), jwks)
	verifier := oidc.NewVerifier(issuer, keys, &oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: []string{oidc.RS256, oidc.ES256}})
	return func(ctx context.Context, text string) (*bearer.Token, error) {
		jwt, err := verifier.Verify(ctx, text)
		if err != nil {
			return nil, err
		}
		var claims struct{ Scope string }
		if err := jwt.Claims(&claims); err != nil {
			return nil, err
		}
		return &bearer.Token{Issuer: jwt.Issuer, Subject: jwt.Subject, Audience: jwt.Audience, Expiry: jwt.Expiry, Scopes: strings.Fields(claims.Scope)}, nil
	}
}

func listTools(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
	return &mcptypes.ListToolsResult{Tools: []mcptypes.Tool{{Name: "whoami", InputSchema: []byte(`{"type":"object"}`)}}}, nil
}

func whoAmI(ctx context.Context, _ *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
	if p.Name != "whoami" {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "there is no such tool")
	}
	if err := bearer.Require(ctx, "profile"); err != nil {
		return nil, err
	}
	user := bearer.FromContext(ctx).Subject
	return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: user}}}, nil
}
