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
	"slices"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/ext/auth/internal/resourceurl"
)

// ErrPrivateAddress says that a document or a challenge named an address that
// is more private than its server's own. See [Config.AllowPrivate].
var ErrPrivateAddress = errors.New("a server may not lead the client to a private address")

// A reach says how private an address is. A server may name those of its own reach, or less.
type reach int

const (
	public reach = iota
	private
	loopback
	forbidden // link-local, multicast and the like, where no authorization server is
)

var (
	// otherPrivate are the ranges that are not routed on the internet, and that netip counts as global.
	otherPrivate = []netip.Prefix{
		netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2001::/32"),
		netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("fec0::/10"),
	}
	thisNetwork = netip.MustParsePrefix("0.0.0.0/8")
	// These hold an IPv4 address in their last four bytes.
	nat64, compatible = netip.MustParsePrefix("64:ff9b::/96"), netip.MustParsePrefix("::/96")
)

func reachOfAddress(a netip.Addr) reach {
	switch a = a.Unmap().WithZone(""); {
	case a.IsLoopback():
		return loopback
	case !a.IsGlobalUnicast(), thisNetwork.Contains(a), compatible.Contains(a):
		return forbidden
	case nat64.Contains(a):
		return reachOfAddress(netip.AddrFrom4([4]byte(a.AsSlice()[12:])))
	case a.IsPrivate(), slices.ContainsFunc(otherPrivate, func(p netip.Prefix) bool { return p.Contains(a) }):
		return private
	}
	return public
}

// reachOfHost takes a name other than localhost for public: whoever owns it chooses its addresses.
func reachOfHost(host string) reach {
	if address, err := netip.ParseAddr(host); err == nil {
		return reachOfAddress(address)
	}
	if resourceurl.IsLoopback(host) {
		return loopback
	}
	return public
}

// checkURL refuses what can be refused without resolving a name.
func checkURL(text string, most reach) (*url.URL, error) {
	u, err := resourceurl.Parse(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%.200q %w", text, err)
	case u.User != nil || strings.Contains(text, "#"):
		return nil, fmt.Errorf("%.200q has a user or a fragment", u.Redacted())
	case reachOfHost(u.Hostname()) > most:
		return nil, fmt.Errorf("%w: %.200q", ErrPrivateAddress, u.Host)
	}
	return u, nil
}

// An addressGuard makes the requests whose URLs a server has chosen.
type addressGuard struct {
	origin  string // of the MCP server, which the user chose
	least   reach  // that any server has
	most    reach  // that this one has
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	base    *http.Transport
	checked *http.Transport // base, but dialling only addresses that pass
}

func newAddressGuard(server *url.URL, base *http.Transport, config *Config) *addressGuard {
	g := &addressGuard{origin: resourceurl.Origin(server), lookup: config.LookupIP, base: base, checked: base.Clone()}
	if config.AllowPrivate {
		g.least = private
	}
	g.most = g.reachOf(server)
	if g.lookup == nil {
		g.lookup = net.DefaultResolver.LookupNetIP
	}
	g.checked.Proxy, g.checked.DialTLSContext, g.checked.DialContext = nil, nil, g.dial
	return g
}

// reachOf returns how private an address the server at u may name.
func (g *addressGuard) reachOf(u *url.URL) reach {
	own := reachOfHost(u.Hostname())
	if own == forbidden {
		own = private
	}
	return max(own, g.least)
}

func (g *addressGuard) client() *http.Client {
	const timeout, maxRedirects = 30 * time.Second, 5
	return &http.Client{Transport: g, Timeout: timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// A POST holds secrets, or gets them.
		if via[0].Method != http.MethodGet || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		_, err := checkURL(next.URL.String(), g.reachOf(via[len(via)-1].URL))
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
	if _, err := checkURL(req.URL.String(), g.most); err != nil {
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
	u, err := checkURL(endpoint, g.most)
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
		if reachOfAddress(address) > g.most {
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
