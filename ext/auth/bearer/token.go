package bearer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// A Token is what an access token says.
type Token struct {
	// Issuer must be one of [Config.Issuers]. It may be left empty if there is only one.
	Issuer string
	// Subject names the user, or a client that acts for itself. It is required.
	Subject string
	// Audience must hold [Config.Resource].
	Audience []string
	// Expiry is required. Over Streamable HTTP, the request's stream of notifications
	// ends then, though a call that is under way does not.
	Expiry time.Time
	Scopes []string
	// Claims are whatever else the verifier wants handlers to have.
	Claims map[string]any
}

// HasScopes reports whether the token has all of the scopes. A nil token has none.
func (t *Token) HasScopes(scopes ...string) bool {
	return t != nil && !slices.ContainsFunc(scopes, func(scope string) bool { return !slices.Contains(t.Scopes, scope) })
}

// complete works on a copy, for a verifier may cache its tokens.
func (g *Guard) complete(t Token) *Token {
	if t.Issuer == "" && len(g.config.Issuers) == 1 {
		t.Issuer = g.config.Issuers[0]
	}
	granted := t.Scopes
	t.Scopes = slices.Clip(granted)
	for _, scope := range granted {
		t.Scopes = append(t.Scopes, g.config.Implies[scope]...)
	}
	return &t
}

func (g *Guard) check(t *Token) *refusal {
	switch {
	case !slices.Contains(g.config.Issuers, t.Issuer):
		return invalidToken("the token is from another issuer")
	case !slices.ContainsFunc(t.Audience, func(audience string) bool { return resourceurl.Identifies(audience, g.resource) }):
		return invalidToken("the token is for another audience")
	case t.Expiry.IsZero():
		return invalidToken("the token has no expiry")
	case !time.Now().Before(t.Expiry):
		return invalidToken("the token has expired")
	case t.Subject == "":
		return invalidToken("the token has no subject")
	case !t.HasScopes(g.config.Scopes...):
		return insufficientScope(nil)
	}
	return nil
}

// checkScopes refuses what cannot stand in a challenge (RFC 6749, 3.3).
func checkScopes(scopes []string) error {
	for _, scope := range scopes {
		if scope == "" || strings.ContainsFunc(scope, func(c rune) bool { return c <= ' ' || c > '~' || c == '"' || c == '\\' }) {
			return fmt.Errorf("bearer: %.100q is not one valid scope", scope)
		}
	}
	return auth.CheckResourceScopes(scopes...)
}
