package proxy

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/headers"
)

// checkForwardable refuses the headers that describe one hop's own message.
func checkForwardable(names []string) error {
	own := []string{"", "Accept", "Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Host", "Transfer-Encoding",
		headers.LastEventID, headers.SessionID, headers.ProtocolVersion, headers.Method, headers.Name}
	for i, name := range names {
		switch name = http.CanonicalHeaderKey(name); {
		case strings.ContainsAny(name, ": ,"):
			return fmt.Errorf("proxy: forwarded header %d must be one name, with no value", i+1)
		case slices.Contains(own, name), strings.HasPrefix(name, headers.ParamPrefix):
			return fmt.Errorf("proxy: the header %q cannot be forwarded: the proxy writes its own", name)
		}
	}
	return nil
}

// A forwardingTransport gives a connection's requests what crosses from a client's.
type forwardingTransport struct {
	conn *connection
	next http.RoundTripper
}

func (t forwardingTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	from := httpRequestOf(ctx)
	if from != nil {
		t.conn.lastRequest.Store(from)
	} else { // a session's GET or DELETE, or an answer
		from, ctx = t.conn.lastRequest.Load(), withValues{ctx, t.conn.openerCtx}
	}
	req = req.WithContext(ctx)
	if names := t.conn.proxy.config.ForwardHeaders; from != nil && len(names) > 0 {
		req.Header = req.Header.Clone()
		for _, name := range names {
			if values := from.request.Header.Values(name); values != nil {
				req.Header[http.CanonicalHeaderKey(name)] = slices.Clone(values)
			}
		}
	}
	return t.next.RoundTrip(req)
}

// withValues adds to a context the values of another, which is never cancelled.
type withValues struct {
	context.Context
	values context.Context
}

func (c withValues) Value(key any) any {
	if value := c.Context.Value(key); value != nil {
		return value
	}
	return c.values.Value(key)
}
