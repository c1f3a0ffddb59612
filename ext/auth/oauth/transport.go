package oauth

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// maxRenewals is how many tokens one request may obtain.
const maxRenewals = 3

// A Transport adds an access token to the requests for one MCP server, and
// passes any other request on as it is. It is safe for concurrent use.
type Transport struct {
	config Config
	server *url.URL
	base   *http.Transport
	guard  *addressGuard

	state   atomic.Pointer[state] // nil until the Store has been read
	unsaved bool                  // the Store is behind; only the renewal under way uses this

	mu      sync.Mutex
	renewal *renewal // the one under way, or nil
}

// NewTransport returns a transport for the MCP server at the URL, which must be
// HTTPS unless it is on loopback. It sends nothing yet.
func NewTransport(serverURL string, config Config) (*Transport, error) {
	server, err := resourceurl.Parse(serverURL)
	if err != nil {
		return nil, fmt.Errorf("oauth: the server's URL %w", err)
	}
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("oauth: %w", err)
	}
	t := &Transport{config: config, server: server, base: config.Base}
	if t.base == nil {
		t.base = &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 100, IdleConnTimeout: 90 * time.Second,
			TLSHandshakeTimeout: 10 * time.Second, // a handshake goes on after its request has been given up
		}
	}
	t.guard = newAddressGuard(server, t.base, &config)
	return t, nil
}

// CloseIdleConnections closes the connections that are not in use.
func (t *Transport) CloseIdleConnections() {
	t.base.CloseIdleConnections()
	t.guard.checked.CloseIdleConnections()
}

// RoundTrip sends the request, and again with a new token if that may help. If
// it does not, the last 401 or 403 is the response. If no token can be had, the
// error says why. Neither holds a token.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if !t.isForServer(req) {
		return t.base.RoundTrip(req)
	}
	ctx := req.Context()
	req, err := replayable(req)
	if err != nil {
		return nil, err
	}
	s, err := t.currentState(ctx)
	if err != nil {
		return nil, fmt.Errorf("oauth: %w", err)
	}
	for renewals := 0; ; renewals++ {
		resp, err := t.send(req, s.Token.AccessToken)
		if err != nil {
			return nil, err
		}
		need, ok := needAfter(resp, s, renewals > 0)
		// Nobody wants to sign in just to end a session.
		if !ok || renewals == maxRenewals || req.Method == http.MethodDelete {
			return resp, nil
		}
		resp.Body.Close()
		if s, err = t.renew(ctx, s, need); err != nil {
			return nil, fmt.Errorf("oauth: after %d %s: %w", resp.StatusCode, http.StatusText(resp.StatusCode), err)
		}
	}
}

// isForServer reports that a request is for the server's URL or a path below it,
// or for an address on its origin that the server itself has named.
func (t *Transport) isForServer(req *http.Request) bool {
	if resourceurl.Origin(req.URL) != resourceurl.Origin(t.server) {
		return false
	}
	if named, err := url.Parse(authctx.ServerURL(req.Context())); err == nil && req.Response == nil && resourceurl.Canonical(named) == resourceurl.Canonical(t.server) {
		return true
	}
	asFolder := func(u *url.URL) string { return strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/" }
	return strings.HasPrefix(asFolder(req.URL), asFolder(t.server))
}

// replayable returns a copy of the request whose body comes from GetBody alone.
func replayable(req *http.Request) (*http.Request, error) {
	copied := *req
	if req.Body == nil || req.Body == http.NoBody {
		copied.GetBody = func() (io.ReadCloser, error) { return http.NoBody, nil }
		return &copied, nil
	}
	defer req.Body.Close()
	if req.GetBody == nil {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
		copied.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	}
	return &copied, nil
}

// currentState refreshes a token that is about to expire.
func (t *Transport) currentState(ctx context.Context) (*state, error) {
	if t.state.Load() == nil {
		stored, err := t.load(ctx, new(state))
		if err != nil {
			return nil, err
		}
		t.state.CompareAndSwap(nil, stored)
	}
	s := t.state.Load()
	if s.Token.RefreshToken != "" && !s.Token.Valid() {
		// After a failure the old token may still do. If not, the 401 leads to another try.
		if renewed, err := t.renew(ctx, s, need{reason: expiring}); err == nil {
			return renewed, nil
		}
	}
	return s, nil
}

// send sets the token on a copy, so that an http.Client does not carry it to a redirect's target.
func (t *Transport) send(req *http.Request, token string) (resp *http.Response, err error) {
	req = req.Clone(req.Context())
	if req.Body, err = req.GetBody(); err != nil {
		return nil, err
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err = t.base.RoundTrip(req)
	if err == nil && token != "" && resp.StatusCode >= http.StatusBadRequest {
		hideInRefusal(resp, token)
	}
	return resp, err
}

// hideInRefusal is for servers that answer "invalid token X", which ends up in errors and logs.
func hideInRefusal(resp *http.Response, token string) {
	for _, values := range resp.Header {
		for i := range values {
			values[i] = peertext.Overwrite(values[i], token)
		}
	}
	resp.Body = peertext.OverwriteBody(resp.Body, func() []string { return []string{token} })
}
