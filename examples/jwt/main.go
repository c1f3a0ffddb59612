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

	"github.com/mcpwire/mcpwire"
	"github.com/mcpwire/mcpwire/ext/auth/bearer"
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
	server := mcpwire.NewServer("jwt", "1.0.0", mcpwire.Config{}, mcpwire.Tool("whoami", "Names the user.", whoAmI))
	handler, err := streamable.NewHandler(server.Router, streamable.Options{Hosts: []string{public.Hostname()}})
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

func whoAmI(ctx context.Context, _ *mcpwire.Call, _ struct{}) (string, error) {
	if err := bearer.Require(ctx, "profile"); err != nil {
		return "", err
	}
	return bearer.FromContext(ctx).Subject, nil
}
