package auth

import (
	"slices"
	"strings"
)

// CheckResourceScopes refuses offline_access among the scopes that an MCP
// server asks for, in its metadata or in a WWW-Authenticate challenge. Each
// argument is a scope, or several with spaces between.
func CheckResourceScopes(scopes ...string) error {
	if slices.Contains(strings.Fields(strings.Join(scopes, " ")), "offline_access") {
		return ErrScope.because("offline_access asks for a refresh token, which no resource needs: leave it to the client")
	}
	return nil
}
