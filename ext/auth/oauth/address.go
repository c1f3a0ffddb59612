package oauth

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// ErrPrivateAddress says that a document or a challenge named an address that
// is more private than its server's own. See [Config.AllowPrivate].
var ErrPrivateAddress = errors.New("a server may not lead the client to a private address")

// An addressClass says how private an address is. A server may name those that are no more private than its own.
type addressClass int

const (
	public addressClass = iota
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

func classOfAddress(a netip.Addr) addressClass {
	switch a = a.Unmap().WithZone(""); {
	case a.IsLoopback():
		return loopback
	case !a.IsGlobalUnicast(), thisNetwork.Contains(a), compatible.Contains(a):
		return forbidden
	case nat64.Contains(a):
		return classOfAddress(netip.AddrFrom4([4]byte(a.AsSlice()[12:])))
	case a.IsPrivate(), slices.ContainsFunc(otherPrivate, func(p netip.Prefix) bool { return p.Contains(a) }):
		return private
	}
	return public
}

// classOfHost takes a name other than localhost for public: whoever owns it chooses its addresses.
func classOfHost(host string) addressClass {
	if address, err := netip.ParseAddr(host); err == nil {
		return classOfAddress(address)
	}
	if resourceurl.IsLoopback(host) {
		return loopback
	}
	return public
}

// checkURL refuses what can be refused without resolving a name.
func checkURL(text string, limit addressClass) (*url.URL, error) {
	u, err := resourceurl.Parse(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%.200q %w", text, err)
	case u.User != nil || strings.Contains(text, "#"):
		return nil, fmt.Errorf("%.200q has a user or a fragment", u.Redacted())
	case classOfHost(u.Hostname()) > limit:
		return nil, fmt.Errorf("%w: %.200q", ErrPrivateAddress, u.Host)
	}
	return u, nil
}
