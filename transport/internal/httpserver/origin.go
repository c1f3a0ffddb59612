package httpserver

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// An originPolicy keeps web pages from using a browser to reach the server, whether
// across origins or by pointing a name of their own at its address.
type originPolicy struct {
	hosts   []string // as hostname returns them
	origins []string // as a browser sends them
}

func newOriginPolicy(hosts, origins []string) (originPolicy, error) {
	var p originPolicy
	for _, host := range hosts {
		name := strings.ToLower(strings.Trim(host, "[]"))
		if _, err := netip.ParseAddr(name); err != nil && (name == "" || strings.ContainsAny(name, ":/*@ ")) {
			return p, fmt.Errorf("the option Hosts has %q, want a name or address alone, such as mcp.example.com", host)
		}
		p.hosts = append(p.hosts, strings.TrimSuffix(name, "."))
	}
	for _, origin := range origins {
		u := parseOrigin(strings.TrimSuffix(origin, "/"))
		if u == nil {
			return p, fmt.Errorf("the option Origins has %q, want a scheme and a host, such as https://app.example.com", origin)
		}
		p.origins = append(p.origins, u.String())
	}
	return p, nil
}

// parseOrigin returns an origin in lower case and without its scheme's default port, or nil.
func parseOrigin(text string) *url.URL {
	text = strings.ToLower(text)
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || text != u.Scheme+"://"+u.Host || strings.Contains(u.Host, "*") {
		return nil
	}
	if port := u.Port(); u.Scheme == "http" && port == "80" || u.Scheme == "https" && port == "443" {
		u.Host = strings.TrimSuffix(u.Host, ":"+port)
	}
	return u
}

func (p originPolicy) check(r *http.Request) *Refusal {
	host := hostname(r.Host)
	local, listed := resourceurl.IsLoopback(host), slices.Contains(p.hosts, host)
	if !local && !listed && (len(p.hosts) > 0 || arrivedOnLoopback(r)) {
		return Refuse(http.StatusForbidden, "the host %.100q is not among the server's Hosts", r.Host)
	}
	for _, origin := range r.Header["Origin"] {
		switch u := parseOrigin(origin); {
		case u != nil && slices.Contains(p.origins, u.String()):
		case u != nil && local && resourceurl.IsLoopback(u.Hostname()):
		case u != nil && listed && strings.EqualFold(u.Host, r.Host):
		default:
			return Refuse(http.StatusForbidden, "the origin %.100q is not among the server's Origins", origin)
		}
	}
	return nil
}

func hostname(hostport string) string {
	u := url.URL{Host: hostport}
	return strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
}

func arrivedOnLoopback(r *http.Request) bool {
	addr, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && addr.IP.IsLoopback()
}

// allowCORS lets a page of a listed origin read the response, and reports whether the request is from one.
func (p originPolicy) allowCORS(response http.Header, r *http.Request) bool {
	if len(p.origins) == 0 {
		return false
	}
	response.Add("Vary", "Origin")
	origin := r.Header.Get("Origin")
	if !slices.Contains(p.origins, origin) {
		return false
	}
	response.Set("Access-Control-Allow-Origin", origin)
	response.Add("Access-Control-Expose-Headers", headers.SessionID)
	return true
}

// answerPreflight allows whatever headers are asked for, since each tool may have its own.
func answerPreflight(w http.ResponseWriter, r *http.Request, methods string) {
	w.Header().Set("Access-Control-Allow-Methods", methods)
	w.Header()["Access-Control-Allow-Headers"] = r.Header["Access-Control-Request-Headers"]
	w.WriteHeader(http.StatusNoContent)
}
