package auth

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// ApplicationTypeFor returns the application_type that a registration must
// state. It is native for redirect URIs that stay on the user's device, by a
// loopback host or a private scheme, and web for HTTPS to a remote host.
//
// It refuses plain HTTP to a remote host, and a mix of both kinds, which fits
// neither type. The revision itself allows only loopback hosts and HTTPS, so a
// server may still turn down a private scheme (RFC 8252).
func ApplicationTypeFor(redirectURIs ...string) (ApplicationType, error) {
	if len(redirectURIs) == 0 {
		return "", ErrRedirectURI.because("there is none")
	}
	var first ApplicationType
	for _, uri := range redirectURIs {
		kind, err := applicationTypeOf(uri)
		if err != nil {
			return "", err
		}
		if first != "" && kind != first {
			return "", ErrRedirectURI.because("%.200q is %s but %.200q is %s: register them apart", redirectURIs[0], first, uri, kind)
		}
		first = kind
	}
	return first, nil
}

func applicationTypeOf(uri string) (ApplicationType, error) {
	u, err := url.Parse(uri)
	switch {
	case err != nil || !u.IsAbs() || strings.Contains(uri, "#"):
		return "", ErrRedirectURI.because("%.200q must be an absolute URI with no fragment", uri)
	case slices.Contains([]string{"about", "blob", "data", "file", "ftp", "javascript", "vbscript", "ws", "wss"}, u.Scheme):
		return "", ErrRedirectURI.because("the scheme of %.200q leads to no application", uri)
	case lacksScheme(u):
		return "", ErrRedirectURI.because("%.200q is a host and port with no scheme", uri)
	case u.Scheme != "http" && u.Scheme != "https" || resourceurl.IsLoopback(u.Hostname()):
		return ApplicationTypeNative, nil
	case u.Scheme == "http" || u.Hostname() == "":
		return "", ErrRedirectURI.because("%.200q must have a loopback host, or be HTTPS to a remote one", uri)
	}
	return ApplicationTypeWeb, nil
}

// lacksScheme recognises "localhost:8080/callback", whose host parses as a private scheme.
func lacksScheme(u *url.URL) bool {
	port, _, _ := strings.Cut(u.Opaque, "/")
	return port != "" && strings.Trim(port, "0123456789") == ""
}

// CheckClientID refuses a URL that may not be the address of a metadata
// document. It must be HTTPS and have a path, with no dot segment, user or fragment.
func CheckClientID(id string) error {
	u, err := url.Parse(id)
	isDots := func(segment string) bool { return segment == "." || segment == ".." }
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "":
		return ErrClientID.because("%.200q is not an HTTPS URL", id)
	case u.Path == "" || u.Path == "/":
		return ErrClientID.because("%.200q has no path", id)
	case u.User != nil || strings.Contains(id, "#") || slices.ContainsFunc(strings.Split(u.Path, "/"), isDots):
		return ErrClientID.because("%.200q has a user, a fragment or a dot segment", id)
	}
	return nil
}

// CheckURL refuses a document whose client_id is not, byte for byte, the URL
// that it is published at, or is not one that [CheckClientID] allows.
func (v *ClientMetadataDocument) CheckURL(documentURL string) error {
	if v == nil {
		return ErrClientID.because("there is no document")
	}
	if v.ClientID != documentURL {
		return ErrClientID.because("the document at %.200q claims to be %.200q", documentURL, v.ClientID)
	}
	return CheckClientID(v.ClientID)
}
