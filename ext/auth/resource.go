package auth

import (
	"net/url"
	"slices"

	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// CheckResource refuses metadata whose resource is not the server's URL (RFC
// 9728, 3.3), for a client would then get another server's token and hand it to
// this one. The two may differ in the case of scheme and host, a default port
// and a trailing slash, and the resource may lack the URL's query.
func (v *ProtectedResourceMetadata) CheckResource(serverURL string) error {
	server, err := url.Parse(serverURL)
	switch {
	case v == nil:
		return ErrResource.because("there is no metadata")
	case err != nil:
		return ErrResource.because("the server's URL is not valid")
	case !resourceurl.Identifies(v.Resource, server):
		return ErrResource.because("the metadata is for %.200q, but the server is %.200q", v.Resource, resourceurl.Canonical(server))
	}
	return nil
}

// CheckPKCE refuses a server that does not list the code challenge method S256.
// A client must not begin the authorization code flow with such a server.
func (v *AuthorizationServerMetadata) CheckPKCE() error {
	if !slices.Contains(v.GetCodeChallengeMethodsSupported(), "S256") {
		return ErrPKCE.because("the authorization server does not list S256 in code_challenge_methods_supported")
	}
	return nil
}
