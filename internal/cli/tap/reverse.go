package tap

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strings"
)

// ownPath is where a tap serves the server's endpoint.
const ownPath = "/mcp"

// Reverse passes requests to a server, and records those for its endpoint. Any
// path but /mcp is the server's own, as those of its OAuth metadata are.
func (r *Recorder) Reverse(endpoint *url.URL, log *slog.Logger) http.Handler {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression, transport.MaxIdleConnsPerHost = true, transport.MaxIdleConns
	reverse := &httputil.ReverseProxy{
		Rewrite:       func(p *httputil.ProxyRequest) { rewrite(p, endpoint) },
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      slog.NewLogLogger(log.Handler(), slog.LevelError),
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if !errors.Is(err, context.Canceled) {
				log.Error("the server cannot be reached", "error", err)
				w.WriteHeader(http.StatusBadGateway)
			}
		},
	}
	recorded := r.Handler(reverse)
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header()["Content-Type"], w.Header()["Date"] = nil, nil // or net/http would add its own
		switch {
		case isRebound(req):
			http.Error(w, "a tap on loopback serves only localhost", http.StatusForbidden)
		case req.URL.Path == ownPath, req.URL.Path == endpoint.Path:
			recorded.ServeHTTP(w, req)
		default:
			reverse.ServeHTTP(w, req)
		}
	})
}

func rewrite(p *httputil.ProxyRequest, endpoint *url.URL) {
	to := p.Out.URL
	to.Scheme, to.Host, to.RawQuery, p.Out.Host = endpoint.Scheme, endpoint.Host, p.In.URL.RawQuery, ""
	if to.Path == ownPath {
		to.Path, to.RawPath = endpoint.Path, endpoint.RawPath
		to.RawQuery = strings.Trim(endpoint.RawQuery+"&"+to.RawQuery, "&")
	}
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := p.In.Header[name]; ok { // which ReverseProxy removes
			p.Out.Header[name] = values
		}
	}
	if user := endpoint.User; user != nil && p.Out.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		p.Out.SetBasicAuth(user.Username(), password)
	}
}

// isRebound reports that a request came to loopback under another name, as after
// DNS rebinding. The server cannot see that, since it gets its own name as Host.
func isRebound(req *http.Request) bool {
	local, _ := req.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	host := (&url.URL{Host: req.Host}).Hostname()
	addr, _ := netip.ParseAddr(host)
	return local != nil && local.IP.IsLoopback() && !addr.IsLoopback() && !strings.EqualFold(host, "localhost")
}
