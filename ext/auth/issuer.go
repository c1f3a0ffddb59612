package auth

import "net/url"

// CheckIssuer refuses metadata that names another issuer than the one from
// which its address was built. The other checks rely on this one.
func (v *AuthorizationServerMetadata) CheckIssuer(issuer string) error {
	return v.isIssuer(issuer, "the metadata was fetched for")
}

// CheckResponse checks the iss of an authorization response (RFC 9207), given
// the metadata that was recorded with the request. An iss must equal the issuer
// byte for byte, and may be absent only if the server does not promise it.
//
// Call it before the code is redeemed. After a failure, do not act on or show
// the response's error members either.
func (v *AuthorizationServerMetadata) CheckResponse(response url.Values) error {
	switch iss := response["iss"]; {
	case len(iss) > 1:
		return ErrIssuer.because("the response has iss %d times", len(iss))
	case len(iss) == 1:
		return v.isIssuer(iss[0], "the response is from")
	case v.GetAuthorizationResponseIssParameterSupported():
		return ErrIssuer.because("the response has no iss, though %.200q promises one", v.Issuer)
	}
	return v.known()
}

// Credentials identify a client, and are stored with the issuer that gave them.
type Credentials struct {
	// Issuer is empty only if ClientID is the URL of a [ClientMetadataDocument].
	Issuer       string `json:"issuer,omitzero"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret,omitzero"`
}

// CheckCredentials refuses credentials that another server issued; the client
// must then register anew. The URL of a metadata document, with no issuer and
// no secret, is good at any server that takes such documents.
func (v *AuthorizationServerMetadata) CheckCredentials(c Credentials) error {
	switch {
	case c.Issuer != "":
		return v.isIssuer(c.Issuer, "the credentials are from")
	case c.ClientSecret != "" || CheckClientID(c.ClientID) != nil:
		return ErrIssuer.because("the credentials of %.200q do not say who issued them", c.ClientID)
	case v != nil && !v.GetClientIDMetadataDocumentSupported():
		return ErrIssuer.because("%.200q takes no client ID metadata documents", v.Issuer)
	}
	return v.known()
}

// isIssuer normalises nothing: not case, a default port, nor a trailing slash.
func (v *AuthorizationServerMetadata) isIssuer(issuer, claim string) error {
	if err := v.known(); err != nil || issuer == v.Issuer {
		return err
	}
	return ErrIssuer.because("%s %.200q, but the server is %.200q", claim, issuer, v.Issuer)
}

func (v *AuthorizationServerMetadata) known() error {
	if v == nil || v.Issuer == "" {
		return ErrIssuer.because("there is no metadata that names the server's issuer")
	}
	return nil
}
