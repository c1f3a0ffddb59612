// Package resourceurl compares and derives the URLs of servers, for authorization and the HTTP transports.
package resourceurl

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// MetadataPath is where a resource's metadata is, before the resource's own path (RFC 9728).
const MetadataPath = "/.well-known/oauth-protected-resource"

// Parse refuses a URL that is neither HTTPS nor HTTP to a loopback host. Its error does not repeat the URL.
func Parse(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && (u.Scheme != "http" || !IsLoopback(u.Hostname())) {
		return nil, errors.New("must be an https URL, or an http URL on loopback")
	}
	return u, nil
}

// IsLoopback reports that a host is localhost or a loopback address.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Origin returns the scheme and host in lower case, without a default port.
func Origin(u *url.URL) string {
	host := strings.ToLower(u.Host)
	if port := u.Port(); u.Scheme == "https" && port == "443" || u.Scheme == "http" && port == "80" {
		host = strings.TrimSuffix(host, ":"+port)
	}
	return u.Scheme + "://" + host
}

// Path returns the escaped path without a trailing slash.
func Path(u *url.URL) string { return strings.TrimSuffix(u.EscapedPath(), "/") }

// Canonical returns a server's identifier. It has no user or query, which may be secrets.
func Canonical(u *url.URL) string { return Origin(u) + Path(u) }

// Identifies reports that a resource identifier or an audience names the server.
// One that has a query must have the server's.
func Identifies(id string, server *url.URL) bool {
	u, err := url.Parse(id)
	return err == nil && u.Host != "" && u.User == nil && u.Fragment == "" &&
		Canonical(u) == Canonical(server) && (u.RawQuery == "" || u.RawQuery == server.RawQuery)
}
