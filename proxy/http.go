package proxy

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/transport/streamable"
)

// An httpRequest is a client's request to [Proxy.ServeHTTP]. It is also the
// response's writer, so that the server's refusal can replace the status.
type httpRequest struct {
	http.ResponseWriter
	request *http.Request
	user    string
	refusal atomic.Pointer[streamable.StatusError]
}

type httpRequestKey struct{}

// httpRequestOf returns nil for a client on stdio.
func httpRequestOf(ctx context.Context) *httpRequest {
	r, _ := ctx.Value(httpRequestKey{}).(*httpRequest)
	return r
}

// ServeHTTP serves Streamable HTTP, on whatever path the proxy is mounted. If the
// server refuses a request with 401, 403, 429 or 503, the client gets that
// status, with its WWW-Authenticate and Retry-After.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	wrapped := &httpRequest{ResponseWriter: w, request: r, user: p.identify(r)}
	p.handler.ServeHTTP(wrapped, r.WithContext(context.WithValue(r.Context(), httpRequestKey{}, wrapped)))
}

func (r *httpRequest) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *httpRequest) WriteHeader(status int) {
	if refusal := r.refusal.Load(); refusal != nil {
		status = refusal.StatusCode
		for _, name := range []string{"Www-Authenticate", "Retry-After"} {
			if values := refusal.Header[name]; values != nil {
				r.Header()[name] = slices.Clone(values)
			}
		}
	}
	r.ResponseWriter.WriteHeader(status)
}
