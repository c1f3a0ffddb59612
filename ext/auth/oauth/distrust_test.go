package oauth

import (
	"context"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
)

// An internet is names and addresses that exist only in the test. Its dialer
// records each address, and connects to nothing but the test's own server.
type internet struct {
	config    Config
	documents map[string]string // by host and path; one that begins with "https://" is a redirect
	challenge string

	mu     sync.Mutex
	dialed []string
}

const (
	remoteServer     = "https://mcp.test/mcp"
	resourceDocument = "mcp.test/.well-known/oauth-protected-resource/mcp"
	issuerDocument   = "as.test/.well-known/oauth-authorization-server"
)

var addresses = map[string][]string{
	"as.test": {"203.0.113.1"}, "intranet.test": {"10.0.0.1"}, "mixed.test": {"203.0.113.1", "::ffff:192.168.0.1"},
	"local.test": {"127.0.0.1"}, "link.test": {"169.254.0.1"},
}

func newInternet(t *testing.T) *internet {
	n := &internet{documents: map[string]string{
		resourceDocument: `{"resource":"https://mcp.test/mcp","authorization_servers":["https://as.test"]}`,
		issuerDocument: `{"issuer":"https://as.test","response_types_supported":["code"],"code_challenge_methods_supported":["S256"],` +
			`"authorization_endpoint":"https://as.test/authorize","registration_endpoint":"https://as.test/register","token_endpoint":"https://as.test/token"}`,
		"as.test/register": `{"client_id":"c"}`,
		"as.test/token":    `{"access_token":"` + authtest.Secret + `-token"}`,
	}}
	server := httptest.NewTLSServer(http.HandlerFunc(n.serve))
	t.Cleanup(server.Close)
	n.config = Config{
		RedirectURL: redirectURL,
		Authorize: func(_ context.Context, visit string) (url.Values, error) {
			u, err := url.Parse(visit)
			return url.Values{"state": u.Query()["state"], "code": {"c"}}, err
		},
		LookupIP: func(_ context.Context, _, host string) (found []netip.Addr, _ error) {
			for _, address := range addresses[host] {
				found = append(found, netip.MustParseAddr(address))
			}
			return found, nil
		},
		Base: &http.Transport{
			TLSClientConfig: &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs, ServerName: "example.com"},
			DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
				n.mu.Lock()
				defer n.mu.Unlock()
				n.dialed = append(n.dialed, address)
				return net.Dial("tcp", server.Listener.Addr().String())
			},
		},
	}
	return n
}

func (n *internet) serve(w http.ResponseWriter, r *http.Request) {
	switch document, ok := n.documents[r.Host+r.URL.Path]; {
	case strings.HasPrefix(document, "https://"):
		http.Redirect(w, r, document, http.StatusTemporaryRedirect)
	case ok:
		w.Header().Set("Content-Type", "application/json")
		io.WriteString(w, document)
	case strings.Contains(r.URL.Path, ".well-known"):
		http.NotFound(w, r)
	case r.Header.Get("Authorization") == "":
		w.Header().Set("WWW-Authenticate", "Bearer "+n.challenge)
		w.WriteHeader(http.StatusUnauthorized)
	default:
		io.WriteString(w, "hello")
	}
}

func (n *internet) replace(document, old, new string) {
	n.documents[document] = strings.ReplaceAll(n.documents[document], old, new)
}

func TestAServerCannotLeadToAPrivateAddress(t *testing.T) {
	for place, lead := range map[string]func(n *internet, to string){
		"challenge":     func(n *internet, to string) { n.challenge = fmt.Sprintf("resource_metadata=%q", to+"/m") },
		"issuer":        func(n *internet, to string) { n.replace(resourceDocument, "https://as.test", to) },
		"redirect":      func(n *internet, to string) { n.documents[issuerDocument] = to + "/m" },
		"registration":  func(n *internet, to string) { n.replace(issuerDocument, "https://as.test/register", to) },
		"authorization": func(n *internet, to string) { n.replace(issuerDocument, "https://as.test/authorize", to) },
		"token":         func(n *internet, to string) { n.replace(issuerDocument, "https://as.test/token", to) },
	} {
		for _, host := range []string{"10.0.0.1", "[::1]", "localhost:1", "intranet.test", "mixed.test", "local.test", "link.test"} {
			n := newInternet(t)
			lead(n, "https://"+host)
			if err := post(newClient(t, remoteServer, n.config), remoteServer); !errors.Is(err, ErrPrivateAddress) {
				t.Errorf("%s to %s: got %v", place, host, err)
			}
			if slices.ContainsFunc(n.dialed, func(address string) bool { return address != "mcp.test:443" && address != "203.0.113.1:443" }) {
				t.Errorf("%s to %s: dialled %q", place, host, n.dialed)
			}
		}
	}
}

func TestMetadataThatNamesNoIssuerIsRefused(t *testing.T) {
	for _, member := range []string{`"other":1`, `"authorization_servers":[]`, `"authorization_servers":null`} {
		n := newInternet(t)
		n.replace(resourceDocument, `"authorization_servers":["https://as.test"]`, member)
		if err := post(newClient(t, remoteServer, n.config), remoteServer); !strings.Contains(fmt.Sprint(err), "authorization_servers") {
			t.Errorf("%s: got %v", member, err)
		}
	}
}

func TestAllowPrivate(t *testing.T) {
	for host, allowed := range map[string]bool{"intranet.test": true, "10.0.0.1": true, "local.test": false, "link.test": false} {
		n := newInternet(t)
		n.config.AllowPrivate = true
		n.replace(issuerDocument, "as.test/token", host+"/token")
		n.documents[host+"/token"] = n.documents["as.test/token"]
		if err := post(newClient(t, remoteServer, n.config), remoteServer); allowed && err != nil || !allowed && !errors.Is(err, ErrPrivateAddress) {
			t.Errorf("%s: got %v", host, err)
		}
	}
}

func TestNamesAreCheckedBeforeAProxyIsAsked(t *testing.T) {
	n := newInternet(t)
	n.config.Base.Proxy = func(r *http.Request) (*url.URL, error) {
		if r.URL.Host == "mcp.test" {
			return nil, nil
		}
		return url.Parse("http://proxy.test")
	}
	n.replace(resourceDocument, "as.test", "intranet.test")
	if err := post(newClient(t, remoteServer, n.config), remoteServer); !errors.Is(err, ErrPrivateAddress) {
		t.Errorf("got %v", err)
	}
}

func TestReachOfAddress(t *testing.T) {
	for want, texts := range map[addressClass]string{
		public:    "203.0.113.1 2001:db8::1 64:ff9b::cb00:7101",
		private:   "10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::",
		loopback:  "127.0.0.1 127.1.2.3 ::1 ::ffff:127.0.0.1",
		forbidden: "169.254.0.1 fe80::1%eth0 0.0.0.0 0.1.2.3 :: ::10.0.0.1 224.0.0.1 255.255.255.255",
	} {
		for text := range strings.FieldsSeq(texts) {
			if got := classOfAddress(netip.MustParseAddr(text)); got != want {
				t.Errorf("%s: got %d, want %d", text, got, want)
			}
		}
	}
}

func TestDocumentsThatAreRefused(t *testing.T) {
	for _, c := range []struct{ document, old, new, want string }{
		{resourceDocument, "mcp.test/mcp", "other.test/mcp", "wrong resource"},
		{resourceDocument, "mcp.test/mcp", "mcp.test/other", "wrong resource"},
		{resourceDocument, "mcp.test/mcp", "mcp.test", "wrong resource"},
		{resourceDocument, `["https://as.test"]`, `[]`, "authorization_servers"},
		{resourceDocument, "https://as.test", "http://as.test", "https"},
		{resourceDocument, "{", "{" + strings.Repeat(" ", maxDocument), "longer than the limit"},
		{issuerDocument, `"issuer":"https://as.test`, `"issuer":"https://as.test/`, "wrong issuer"},
		{issuerDocument, "S256", "plain", "no PKCE"},
		{issuerDocument, "code_challenge_methods_supported", "x", "no PKCE"},
		{issuerDocument, "https://as.test/token", "http://as.test/token", "https"},
		{issuerDocument, "https://as.test/authorize", "javascript:alert(1)", "https"},
		{issuerDocument, "registration_endpoint", "x", "give its client id"},
		{"as.test/token", `{"`, `https://as.test/elsewhere?{"`, "got 307"},
		{"as.test/token", `{`, `{"token_type":"DPoP",`, "not Bearer"},
		{"as.test/token", `-token`, `\r\nX: y`, "cannot go in a header"},
	} {
		n := newInternet(t)
		n.replace(c.document, c.old, c.new)
		wantError(t, post(newClient(t, remoteServer, n.config), remoteServer), c.want)
	}
}

func TestOtherPlacesOfMetadata(t *testing.T) {
	for name, move := range map[string]func(n *internet){
		"OpenID": func(n *internet) {
			n.documents["as.test/.well-known/openid-configuration"], n.documents[issuerDocument] = n.documents[issuerDocument], "<html>"
		},
		"the root": func(n *internet) {
			n.replace(resourceDocument, "mcp.test/mcp", "mcp.test/")
			n.documents[strings.TrimSuffix(resourceDocument, "/mcp")] = n.documents[resourceDocument]
			delete(n.documents, resourceDocument)
		},
		"2025-03-26": func(n *internet) {
			n.replace(issuerDocument, `"https://as.test"`, `"https://mcp.test"`)
			n.documents["mcp.test/.well-known/oauth-authorization-server"] = n.documents[issuerDocument]
			delete(n.documents, resourceDocument)
		},
	} {
		n := newInternet(t)
		move(n)
		if err := post(newClient(t, remoteServer, n.config), remoteServer); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestATokenGoesOnlyToItsServer(t *testing.T) {
	n := newInternet(t)
	targets := map[string]bool{
		"https://mcp.test/mcp/": true, "https://MCP.test:443/mcp/below": true,
		"https://mcp.test/mcp2": false, "https://mcp.test/mcp/%2e%2e/other": false, "https://mcp.test:8443/mcp": false, "https://sub.mcp.test/mcp": false,
	}
	for target := range targets {
		n.documents["mcp.test/mcp/to/"+hex.EncodeToString([]byte(target))] = target
	}
	client := newClient(t, remoteServer, n.config)
	must(t, post(client, remoteServer))
	hasToken := func(ctx context.Context, url string) bool {
		req, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
		resp, err := client.Do(req)
		must(t, err)
		resp.Body.Close()
		return resp.StatusCode == http.StatusOK
	}
	named := authctx.WithServerURL(t.Context(), remoteServer)
	for target, want := range targets {
		if hasToken(t.Context(), target) != want || hasToken(named, remoteServer+"/to/"+hex.EncodeToString([]byte(target))) != want {
			t.Errorf("%s, directly or by a redirect: want a token: %t", target, want)
		}
	}
	if !hasToken(named, "https://mcp.test/messages") || hasToken(named, "https://as.test/messages") {
		t.Error("an endpoint of HTTP+SSE must get the token on the server's origin, and only there")
	}
}
