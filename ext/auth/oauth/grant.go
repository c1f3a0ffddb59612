package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// grant gets and saves a token that depends on no earlier one.
func (t *Transport) grant(ctx context.Context, s *state, server *auth.AuthorizationServerMetadata, scopes []string) (err error) {
	if t.config.Authorize != nil {
		if err := cmp.Or(server.CheckPKCE(), t.guard.checkForBrowser(ctx, server.GetAuthorizationEndpoint())); err != nil {
			return err
		}
	}
	if s.Client, err = t.identify(ctx, s.Client, server); err != nil {
		return err
	}
	if err := t.save(ctx, *s); err != nil {
		return err
	}
	params := url.Values{"grant_type": {"client_credentials"}}
	if t.config.Authorize != nil {
		params, err = t.askUser(ctx, s, server, scopes)
	} else if len(scopes) > 0 {
		params.Set("scope", strings.Join(scopes, " "))
	}
	if err != nil {
		return err
	}
	return t.requestToken(ctx, s, params, scopes)
}

// askUser runs the authorization code flow as far as the parameters of the token request.
func (t *Transport) askUser(ctx context.Context, s *state, server *auth.AuthorizationServerMetadata, scopes []string) (url.Values, error) {
	// Alone, it would take the place of the server's default scopes.
	const offline = "offline_access"
	if len(scopes) > 0 && slices.Contains(server.ScopesSupported, offline) {
		scopes = union(scopes, []string{offline})
	}
	flow := oauth2.Config{
		ClientID: s.Client.ClientID, RedirectURL: t.config.RedirectURL, Scopes: scopes,
		Endpoint: oauth2.Endpoint{AuthURL: server.GetAuthorizationEndpoint()},
	}
	sent, verifier := rand.Text(), oauth2.GenerateVerifier()
	response, err := t.config.Authorize(ctx, flow.AuthCodeURL(sent, oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", s.Resource)))
	if err != nil {
		return nil, fmt.Errorf("asking the user: %w", err)
	}
	if !slices.Equal(response["state"], []string{sent}) {
		return nil, errors.New("the authorization response does not have the request's state")
	}
	if err := server.CheckResponse(response); err != nil {
		return nil, err
	}
	if response.Has("error") {
		return nil, fmt.Errorf("authorization was refused: %s", describe(response.Get("error"), response.Get("error_description")))
	}
	if response.Get("code") == "" {
		return nil, errors.New("the authorization response has no code")
	}
	return url.Values{
		"grant_type": {"authorization_code"}, "code": {response.Get("code")},
		"code_verifier": {verifier}, "redirect_uri": {t.config.RedirectURL},
	}, nil
}

// refresh gets and saves the next token. A refresh token that is turned down is dropped from s.
func (t *Transport) refresh(ctx context.Context, s *state) error {
	if s.Token.RefreshToken == "" {
		return errors.New("there is no refresh token")
	}
	return t.requestToken(ctx, s, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {s.Token.RefreshToken}}, s.Scopes)
}

// requestToken saves in s the token that the parameters get, or what a refusal shows to be of no more use.
func (t *Transport) requestToken(ctx context.Context, s *state, params url.Values, scopes []string) error {
	// The code or refresh token is spent once it is sent, so the answer is awaited whatever the caller does.
	ctx = context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, t.guard.client())
	params.Set("resource", s.Resource)
	// Unlike oauth2.Config, this sends any parameters with any grant.
	request := clientcredentials.Config{TokenURL: s.TokenEndpoint, EndpointParams: params}
	if err := t.authenticate(&request, s); err != nil {
		return err
	}
	token, err := request.Token(ctx)
	refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case isRefusal:
		// Its own text has the whole body, which may repeat the request.
		description := peertext.Overwrite(refusal.ErrorDescription, request.ClientSecret, params.Get("code"), params.Get("refresh_token"), params.Get("client_assertion"))
		err = fmt.Errorf("the token request got %d: %s", refusal.Response.StatusCode, describe(refusal.ErrorCode, description))
		s.dropRefused(refusal, params)
		return errors.Join(err, t.save(ctx, *s))
	case err != nil:
		return fmt.Errorf("the token request: %w", err)
	case token.Type() != "Bearer":
		return fmt.Errorf("the token is of the type %s, not Bearer", peertext.Quote(token.TokenType))
	case strings.ContainsFunc(token.AccessToken, func(c rune) bool { return c <= ' ' || c > '~' }):
		return errors.New("the token has a character that cannot go in a header")
	}
	s.Token, s.Scopes, s.refreshed = *token, scopes, params.Has("refresh_token")
	return t.save(ctx, *s)
}

func (s *state) dropRefused(refusal *oauth2.RetrieveError, params url.Values) {
	status := refusal.Response.StatusCode
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout {
		return
	}
	if params.Has("refresh_token") {
		s.Token.RefreshToken = ""
	}
	if refusal.ErrorCode == "invalid_client" && s.Client.RegisteredFor != "" {
		s.Client, s.Token.RefreshToken = client{}, ""
	}
}

// describe makes an OAuth error safe to print.
func describe(code, description string) string {
	if description == "" {
		return fmt.Sprintf("%.80q", cmp.Or(code, "no error code"))
	}
	return fmt.Sprintf("%.80q, %.300q", code, description)
}
