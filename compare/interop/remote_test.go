package interop

import (
	"context"
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/mark3labs/mcp-go/client/transport"
	sdkauth "github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
)

const redirectURL = "http://localhost/callback"

func TestConversationsOverSSE(t *testing.T) {
	for _, pair := range []struct{ client, server implementation }{{goSDK, ours}, {mcpGo, ours}, {ours, goSDK}, {ours, mcpGo}} {
		for _, rev := range eras.Legacy.Revisions() {
			if rev >= eras.V20250618 && (pair.client.name == mcpGo.name || pair.server.name == mcpGo.name) {
				continue // the conversation then has an elicitation, which mcp-go cannot carry on this transport
			}
			t.Run(fmt.Sprintf("%s calls %s/%s", pair.client.name, pair.server.name, rev), func(t *testing.T) {
				handler, err := pair.server.sseHandler()
				if err != nil {
					t.Fatal(err)
				}
				converse(t, pair.client, endpoint{url: authtest.Serve(t, handler).URL + "/mcp", sse: true}, rev)
			})
		}
	}
}

// Each client discovers, registers and signs in with its own code.
func TestConversationsBehindBearer(t *testing.T) {
	for _, caller := range []implementation{ours, goSDK, mcpGo} {
		for _, rev := range eras.All() {
			t.Run(fmt.Sprintf("%s/%s", caller.name, rev), func(t *testing.T) {
				handler, err := ours.handler(rev)
				if err != nil {
					t.Fatal(err)
				}
				issuer := authtest.NewIssuer(t)
				converse(t, caller, endpoint{url: issuer.Protect(t, handler), oauth: true}, rev)
				if n := issuer.Count("authorization_code"); n != 1 {
					t.Errorf("the client signed in %d times", n)
				}
			})
		}
	}
}

func goSDKOAuth() (sdkauth.OAuthHandler, error) {
	return sdkauth.NewAuthorizationCodeHandler(&sdkauth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirectURL,
		DynamicClientRegistrationConfig: &sdkauth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{RedirectURIs: []string{redirectURL}},
		},
		AuthorizationCodeFetcher: func(ctx context.Context, args *sdkauth.AuthorizationArgs) (*sdkauth.AuthorizationResult, error) {
			query, err := authtest.Browse(ctx, args.URL)
			return &sdkauth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, err
		},
	})
}

// mcpGoOAuth signs in first, for mcp-go leaves the steps to its caller.
func mcpGoOAuth(ctx context.Context, url string) (transport.OAuthConfig, error) {
	config := transport.OAuthConfig{RedirectURI: redirectURL, Scopes: []string{"read"}, PKCEEnabled: true, TokenStore: transport.NewMemoryTokenStore()}
	handler := transport.NewOAuthHandler(config)
	handler.SetBaseURL(url)
	if err := handler.RegisterClient(ctx, "mcp-go"); err != nil {
		return config, err
	}
	verifier := rand.Text() + rand.Text()
	visit, err := handler.GetAuthorizationURL(ctx, rand.Text(), transport.GenerateCodeChallenge(verifier))
	if err != nil {
		return config, err
	}
	query, err := authtest.Browse(ctx, visit)
	if err != nil {
		return config, err
	}
	return config, handler.ProcessAuthorizationCallback(ctx, query, verifier)
}
