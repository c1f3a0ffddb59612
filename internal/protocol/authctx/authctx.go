// Package authctx holds the context values by which the packages of
// authorization and the transports, which do not import each other, cooperate.
package authctx

import (
	"context"
	"time"
)

type (
	principalKey struct{}
	expiryKey    struct{}
	serverKey    struct{}
)

// WithPrincipal names the user whom a server has authenticated.
func WithPrincipal(ctx context.Context, principal string) context.Context {
	return context.WithValue(ctx, principalKey{}, principal)
}

// Principal returns the authenticated user, or "".
func Principal(ctx context.Context) string {
	principal, _ := ctx.Value(principalKey{}).(string)
	return principal
}

// WithExpiry says when the request's access token expires.
func WithExpiry(ctx context.Context, expiry time.Time) context.Context {
	return context.WithValue(ctx, expiryKey{}, expiry)
}

// Expiry returns what [WithExpiry] was given, or the zero time.
func Expiry(ctx context.Context) time.Time {
	expiry, _ := ctx.Value(expiryKey{}).(time.Time)
	return expiry
}

// WithServerURL says that a request goes to an address which the MCP server at
// that URL has named as its own, as HTTP+SSE does for messages.
func WithServerURL(ctx context.Context, url string) context.Context {
	return context.WithValue(ctx, serverKey{}, url)
}

// ServerURL returns what [WithServerURL] was given, or "".
func ServerURL(ctx context.Context) string {
	url, _ := ctx.Value(serverKey{}).(string)
	return url
}
