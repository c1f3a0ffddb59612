// Package auth holds the documents of MCP authorization, and the checks that
// revision 2026-07-28 demands of those who use them.
//
// The documents belong to no revision, so use encoding/json. Reading or writing
// one checks it against its schema, and fails with a *codec.Error that names
// the member. Names match by exact case, an optional member that is null counts
// as absent, and members that are not known stay in Extra.
//
// The checks are pure functions, and each failure wraps one of this package's
// errors. Package oauth has a client's flows, and package bearer a server's
// middleware.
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
