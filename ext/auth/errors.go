package auth

import "fmt"

type constantError string

func (e constantError) Error() string { return string(e) }

const (
	// ErrIssuer is a document, response or credential of another authorization server.
	ErrIssuer constantError = "auth: wrong issuer"
	// ErrClientID is a metadata document that does not belong at its URL.
	ErrClientID constantError = "auth: bad client id"
	// ErrRedirectURI is a redirect URI that a client may not use.
	ErrRedirectURI constantError = "auth: bad redirect URI"
	// ErrScope is a scope that a resource should not ask for.
	ErrScope constantError = "auth: bad scope"
	// ErrResource is the metadata of another MCP server.
	ErrResource constantError = "auth: wrong resource"
	// ErrPKCE is an authorization server that does not protect its codes with PKCE.
	ErrPKCE constantError = "auth: no PKCE"
)

// because wraps e. Give a peer's text the verb %.200q, to keep it short and inert.
func (e constantError) because(format string, args ...any) error {
	return fmt.Errorf("%w: %s", e, fmt.Sprintf(format, args...))
}
