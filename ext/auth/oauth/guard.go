package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// An addressGuard makes the requests whose URLs a server has chosen.
type addressGuard struct {
	origin      string       // of the MCP server, which the user chose
	publicLimit addressClass // the most private that a public server may name
	limit       addressClass // the same for this server
	lookup      func(ctx context.Context, network, host string) ([]netip.Addr, error)
	base        *http.Transport
	checked     *http.Transport // base, but dialling only addresses that pass
}

func newAddressGuard(server *url.URL, base *http.Transport, config *Config) *addressGuard {
	g := &addressGuard{origin: resourceurl.Origin(server), lookup: config.LookupIP, base: base, checked: base.Clone()}
	if config.AllowPrivate {
		g.publicLimit = private
	}
	g.limit = g.limitFor(server)
	if g.lookup == nil {
		g.lookup = net.DefaultResolver.LookupNetIP
	}
	g.checked.Proxy, g.checked.DialTLSContext, g.checked.DialContext = nil, nil, g.dial
	return g
}

// limitFor returns how private an address the server at u may name.
func (g *addressGuard) limitFor(u *url.URL) addressClass {
	own := classOfHost(u.Hostname())
	if own == forbidden {
		own = private
	}
	return max(own, g.publicLimit)
}

func (g *addressGuard) client() *http.Client {
	const timeout, maxRedirects = 30 * time.Second, 5
	return &http.Client{Transport: g, Timeout: timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// A POST holds secrets, or gets them.
		if via[0].Method != http.MethodGet || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		_, err := checkURL(next.URL.String(), g.limitFor(via[len(via)-1].URL))
		return err
	}}
}

func (g *addressGuard) RoundTrip(req *http.Request) (*http.Response, error) {
	transport, err := g.transportFor(req)
	if err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	return transport.RoundTrip(req)
}

func (g *addressGuard) transportFor(req *http.Request) (*http.Transport, error) {
	if resourceurl.Origin(req.URL) == g.origin {
		return g.base, nil
	}
	if _, err := checkURL(req.URL.String(), g.limit); err != nil {
		return nil, err
	}
	if g.base.Proxy != nil {
		if proxy, err := g.base.Proxy(req); err != nil || proxy != nil {
			return g.base, cmp.Or(err, g.checkName(req.Context(), req.URL.Hostname()))
		}
	}
	return g.checked, nil
}

// checkForBrowser checks the URL that the user is to visit.
func (g *addressGuard) checkForBrowser(ctx context.Context, endpoint string) error {
	u, err := checkURL(endpoint, g.limit)
	if err == nil && resourceurl.Origin(u) != g.origin {
		err = g.checkName(ctx, u.Hostname())
	}
	if err != nil {
		return fmt.Errorf("the authorization_endpoint: %w", err)
	}
	return nil
}

// checkName is for a host that a proxy or a browser will dial, and that perhaps only they can resolve.
func (g *addressGuard) checkName(ctx context.Context, host string) error {
	if _, err := g.resolve(ctx, host); errors.Is(err, ErrPrivateAddress) {
		return err
	}
	return nil
}

func (g *addressGuard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	literal, err := netip.ParseAddr(host)
	addresses := []netip.Addr{literal}
	if err != nil {
		if addresses, err = g.lookup(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	for _, address := range addresses {
		if classOfAddress(address) > g.limit {
			return nil, fmt.Errorf("%w: %.200q is %s", ErrPrivateAddress, host, address.Unmap())
		}
	}
	return addresses, nil
}

// dial connects to the very addresses that it has checked, for a name may resolve to others next time.
func (g *addressGuard) dial(ctx context.Context, network, hostport string) (net.Conn, error) {
	const timeoutEach = 5 * time.Second
	host, port, err := net.SplitHostPort(hostport)
	if err != nil {
		return nil, err
	}
	addresses, err := g.resolve(ctx, host)
	dial := g.base.DialContext
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	for _, address := range addresses {
		ctx, cancel := context.WithTimeout(ctx, timeoutEach)
		conn, failure := dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port))
		cancel()
		if failure == nil {
			return conn, nil
		}
		err = cmp.Or(err, failure)
	}
	return nil, cmp.Or(err, fmt.Errorf("%.200q has no address", host))
}
