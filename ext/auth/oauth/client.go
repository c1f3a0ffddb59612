package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/mcpwire/mcpwire/ext/auth"
)

// The ways to authenticate at a token endpoint.
const (
	methodNone  = "none"
	methodBasic = "client_secret_basic"
	methodPost  = "client_secret_post"
)

// A client is who this client is to one authorization server.
type client struct {
	auth.Credentials        // without the secret, if that is the Config's
	Method           string `json:"token_endpoint_auth_method"`
	// These are set only after dynamic registration.
	RegisteredFor string `json:"registered_for,omitzero"` // the redirect URL
	SecretExpiry  int64  `json:"client_secret_expires_at,omitzero"`
}

// identify chooses an identity in the specification's order. known is the one that was last used.
func (t *Transport) identify(ctx context.Context, known client, server *auth.AuthorizationServerMetadata) (client, error) {
	given := t.config.Credentials
	switch {
	case given.ClientID != "":
		if given.Issuer == "" && known.ClientID == given.ClientID {
			given.Issuer = known.Issuer
		}
		given.Issuer = cmp.Or(given.Issuer, server.Issuer)
		chosen := client{Credentials: auth.Credentials{Issuer: given.Issuer, ClientID: given.ClientID}, Method: methodNone}
		if given.ClientSecret != "" {
			chosen.Method = firstSupported(server, methodBasic, methodPost)
		}
		return chosen, server.CheckCredentials(given)
	case t.config.MetadataURL != "" && server.GetClientIDMetadataDocumentSupported():
		return client{Credentials: auth.Credentials{ClientID: t.config.MetadataURL}, Method: methodNone}, nil
	case t.config.Authorize == nil || server.GetRegistrationEndpoint() == "":
		return client{}, fmt.Errorf("the authorization server %.200q does not let this client register itself: register it there, and give its client id", server.Issuer)
	case known.RegisteredFor == t.config.RedirectURL && server.CheckCredentials(known.Credentials) == nil &&
		(known.SecretExpiry == 0 || time.Now().Unix() < known.SecretExpiry):
		return known, nil
	}
	registered, err := t.register(ctx, server)
	if err != nil {
		return client{}, fmt.Errorf("registering with %.200q: %w", server.Issuer, err)
	}
	return registered, nil
}

// firstSupported returns the first of the methods that the server lists, or else the very first.
func firstSupported(server *auth.AuthorizationServerMetadata, methods ...string) string {
	supported := server.GetTokenEndpointAuthMethodsSupported()
	return methods[max(0, slices.IndexFunc(methods, func(method string) bool { return slices.Contains(supported, method) }))]
}

// register is dynamic client registration (RFC 7591).
func (t *Transport) register(ctx context.Context, server *auth.AuthorizationServerMetadata) (client, error) {
	kind, err := auth.ApplicationTypeFor(t.config.RedirectURL)
	if err != nil {
		return client{}, err
	}
	method := firstSupported(server, methodNone, methodBasic, methodPost)
	request := &auth.RegistrationRequest{
		ApplicationType: &kind, ClientName: new(cmp.Or(t.config.ClientName, "MCP client")), RedirectURIs: []string{t.config.RedirectURL},
		GrantTypes: []string{"authorization_code"}, ResponseTypes: []string{"code"}, TokenEndpointAuthMethod: &method,
	}
	// Many servers that list no grants have this one all the same.
	if server.GrantTypesSupported == nil || slices.Contains(server.GrantTypesSupported, "refresh_token") {
		request.GrantTypes = append(request.GrantTypes, "refresh_token")
	}
	body, err := json.Marshal(request)
	if err != nil {
		return client{}, err
	}
	status, body, err := t.exchange(ctx, http.MethodPost, server.GetRegistrationEndpoint(), body)
	if err != nil {
		return client{}, err
	}
	if status/100 != 2 {
		var refusal auth.RegistrationError
		json.Unmarshal(body, &refusal) // the status says enough without it
		return client{}, fmt.Errorf("it answered %d: %s", status, describe(refusal.Error, refusal.GetErrorDescription()))
	}
	var response auth.RegistrationResponse
	if err := json.Unmarshal(body, &response); err != nil {
		return client{}, fmt.Errorf("its response is not valid: %v", err)
	}
	method = cmp.Or(response.GetTokenEndpointAuthMethod(), method)
	if response.GetClientSecret() == "" {
		method = methodNone
	}
	return client{
		Credentials: auth.Credentials{Issuer: server.Issuer, ClientID: response.ClientID, ClientSecret: response.GetClientSecret()},
		Method:      method, RegisteredFor: t.config.RedirectURL, SecretExpiry: response.GetClientSecretExpiresAt(),
	}, nil
}

// authenticate puts the client's identity in a token request.
func (t *Transport) authenticate(request *clientcredentials.Config, s *state) error {
	request.ClientID, request.AuthStyle = s.Client.ClientID, oauth2.AuthStyleInParams
	isGiven := s.Client.RegisteredFor == ""
	switch given := t.config.Credentials; {
	case isGiven && (s.Client.ClientID != cmp.Or(given.ClientID, t.config.MetadataURL) || cmp.Or(given.Issuer, s.Issuer) != s.Issuer):
		s.Token.RefreshToken = ""
		return errors.New("the stored token is another client's")
	case isGiven && t.config.PrivateKey != nil:
		assertion, err := signAssertion(t.config.PrivateKey, t.config.KeyID, s.Client.ClientID, s.Issuer)
		request.EndpointParams.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		request.EndpointParams.Set("client_assertion", assertion)
		return err
	case s.Client.Method == methodNone:
	case isGiven:
		request.ClientSecret = given.ClientSecret
	default:
		request.ClientSecret = s.Client.ClientSecret
	}
	if s.Client.Method == methodBasic {
		request.AuthStyle = oauth2.AuthStyleInHeader
	}
	return nil
}
