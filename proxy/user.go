package proxy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
)

// userOf returns what [Proxy.identify] said of the request, or "" for a client on stdio.
func userOf(ctx context.Context) string {
	if r := httpRequestOf(ctx); r != nil {
		return r.user
	}
	return ""
}

// identify returns text that two requests have in common only if they are one user's.
func (p *Proxy) identify(r *http.Request) string {
	var parts []string
	if name := p.config.HTTP.Principal(r.Context()); name != "" {
		parts = append(parts, "principal: "+name)
	} else {
		parts = p.credentials(r)
	}
	if p.upstream.handler { // which may choose its server by the URL
		parts = append(parts, "url: "+r.Host+r.URL.RequestURI())
	}
	if len(parts) == 0 {
		return "anonymous"
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return string(digest[:])
}

// credentials returns all by which the server could tell a request's user from another.
func (p *Proxy) credentials(r *http.Request) (parts []string) {
	for _, value := range r.Header["Authorization"] {
		parts = append(parts, "authorization: "+value)
	}
	for _, name := range p.config.ForwardHeaders {
		parts = append(parts, "header "+name+": "+strings.Join(r.Header.Values(name), "\n"))
	}
	if r.TLS != nil && len(r.TLS.PeerCertificates) > 0 {
		parts = append(parts, "certificate: "+string(r.TLS.PeerCertificates[0].Raw))
	}
	return parts
}
