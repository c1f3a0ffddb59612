// Package oauth authorizes an MCP client to a remote server.
//
// A [Transport] is an http.RoundTripper for the carrier of either HTTP transport.
// When the server answers 401, it finds the authorization server, identifies the
// client, gets a token, and sends the request again. It refreshes the token, and
// asks for more scope when the server answers 403 for the want of it.
//
// A client that acts for a user has [Config.Authorize], which a [Loopback]
// provides on a desktop. One that acts for itself has only credentials.
//
// No document is trusted: every URL must be HTTPS unless it is on loopback, and a
// public server cannot have the client connect to a private address.
package oauth

import (
	"context"
	"crypto"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/mcpwire/mcpwire/ext/auth"
)

// Config describes a client. It needs Authorize and RedirectURL, or else
// Credentials with a secret or a PrivateKey for the client credentials grant.
type Config struct {
	// Authorize has the user visit the URL, and returns the query with which they
	// were sent back to RedirectURL. It has one caller at a time, and its ctx is
	// done once no request waits for it.
	Authorize func(ctx context.Context, url string) (url.Values, error)
	// RedirectURL must be HTTPS, on loopback, or of an application's own scheme.
	RedirectURL string

	// Credentials are those of a client that is registered already. They go only
	// to their Issuer. If that is empty, they are bound to the first that the server names.
	Credentials auth.Credentials
	// PrivateKey, an ECDSA P-256 or RSA key, takes the place of a client secret
	// (private_key_jwt). KeyID names it, if the authorization server knows several.
	PrivateKey crypto.Signer
	KeyID      string
	// MetadataURL is where the client's [auth.ClientMetadataDocument] is published.
	// Without Credentials, it is the client's id wherever such documents are taken.
	MetadataURL string
	// ClientName is shown to the user if the client has to register itself.
	ClientName string

	// Scopes are asked for besides those that the server's challenge names. With
	// neither, the client asks for those that the server's metadata lists.
	Scopes []string
	// Store keeps tokens and registrations. By default they are in the Transport's memory alone.
	Store Store

	// AllowPrivate lets a server that has a name, not an address, lead to private
	// addresses, as one on an intranet does. Loopback is for servers on loopback only.
	AllowPrivate bool
	// Base makes the requests. The default is like http.DefaultTransport.
	Base *http.Transport
	// LookupIP resolves the names in documents, whose addresses are checked and
	// then dialled. The default is that of net.DefaultResolver.
	LookupIP func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func (c *Config) check() error {
	if c.MetadataURL != "" {
		if err := auth.CheckClientID(c.MetadataURL); err != nil {
			return fmt.Errorf("MetadataURL: %w", err)
		}
	}
	if c.PrivateKey != nil && signingAlgorithm(c.PrivateKey) == "" {
		return errors.New("PrivateKey must be an ECDSA P-256 or RSA key")
	}
	confidential := c.Credentials.ClientSecret != "" || c.PrivateKey != nil
	switch {
	case confidential && c.Credentials.ClientID == "" && c.MetadataURL == "":
		return errors.New("a secret or a PrivateKey needs Credentials.ClientID")
	case c.Authorize == nil && !confidential:
		return errors.New("set Authorize to act for a user, or a client secret or PrivateKey to act for the client itself")
	case c.Authorize != nil:
		if _, err := auth.ApplicationTypeFor(c.RedirectURL); err != nil {
			return fmt.Errorf("RedirectURL: %w", err)
		}
	}
	return nil
}
