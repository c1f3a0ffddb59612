package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Server is what a client has found out about its server.
type Server struct {
	// Revision is the one in use.
	Revision eras.Revision
	Description
}

// Connect finds out the server's era, unless the client knows it. It tries
// server/discover, and falls back to initialize if the answer is a legacy
// server's. A failure that says nothing of the era, such as a 401 or a 503, is
// returned, and the next call tries again. Requests call it as they need.
//
// A modern HTTP server may be redeployed unnoticed, so Connect asks it again if
// its description has been past its ttlMs for a minute. If that fails, the old one stands.
func (c *Client) Connect(ctx context.Context) (Server, error) {
	l, err := c.connect(ctx)
	if err == nil && c.ctx.Err() == nil && c.carrier.HTTP() && l.expiredFor(time.Minute) && c.dropIfStale(ctx, l) {
		l, err = c.connect(ctx)
	}
	if err != nil {
		return Server{}, err
	}
	return l.Server, nil
}

// usableLink returns the link that requests are to use, or nil if there is none.
// A closed client keeps its last.
func (c *Client) usableLink() *link {
	if l := c.link.Load(); l != nil && l.ready.Load() && (l.ctx.Err() == nil || c.ctx.Err() != nil) {
		return l
	}
	return nil
}

func (c *Client) connect(ctx context.Context) (*link, error) {
	if l := c.usableLink(); l != nil {
		return l, nil
	}
	if c.setupErr != nil {
		return nil, fmt.Errorf("dispatch: %w", c.setupErr)
	}
	unlock, err := lock(ctx, c.connecting)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if l := c.usableLink(); l != nil {
		return l, nil
	}
	defer c.endNegotiation()
	var l *link
	if err = c.beginNegotiation(ctx); err == nil {
		l, err = c.negotiate(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("dispatch: connecting: %w", err)
	}
	l.ready.Store(true)
	return l, nil
}

// negotiate tries the newest revision, and then those that the server offers in its place.
func (c *Client) negotiate(ctx context.Context) (*link, error) {
	// A server may offer the very version that it refused, as in the middle of a rollout.
	const maxTries = 2
	tries := map[eras.Revision]int{}
	for rev := slices.Max(c.revisions); ; {
		tries[rev]++
		l, err := c.open(ctx, rev)
		offered := offeredBy(err)
		if offered == nil {
			return l, err
		}
		common := slices.DeleteFunc(slices.Clone(c.revisions), func(r eras.Revision) bool { return !slices.Contains(offered, string(r)) })
		if len(common) == 0 {
			return nil, fmt.Errorf("the server speaks %s, and this client %s: %w", peertext.Quote(list(offered)), list(c.revisions), err)
		}
		common = slices.DeleteFunc(common, func(r eras.Revision) bool { return tries[r] == maxTries })
		if len(common) == 0 {
			return nil, err
		}
		rev = slices.Max(common)
	}
}

// open returns a link at rev, or at a legacy revision.
func (c *Client) open(ctx context.Context, rev eras.Revision) (*link, error) {
	if rev.Era() == eras.Legacy {
		return c.initialize(ctx, rev, nil)
	}
	l, err := c.probe(ctx, rev)
	if err != nil {
		return c.fallBack(ctx, rev, err)
	}
	return l, nil
}

// An unlistedVersion is a result of server/discover that lacks the version it was asked at.
type unlistedVersion struct{ offered []string }

func (*unlistedVersion) Error() string { return "the server does not list the version of the request" }

// offeredBy returns the versions that a refusal of one offers in its place, or nil.
// Legacy servers list them in the same way, under the code for invalid params.
func offeredBy(err error) []string {
	if unlisted, ok := errors.AsType[*unlistedVersion](err); ok {
		return append([]string{}, unlisted.offered...)
	}
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || rpc.Code != tables.CodeUnsupportedProtocolVersion && rpc.Code != tables.CodeInvalidParams {
		return nil
	}
	var offered []string
	if json.Unmarshal(rawjson.Find(rpc.Data, "supported"), &offered) != nil {
		return nil
	}
	return offered
}

// initialize opens a session. If the era is in doubt, probeAgain runs once the
// server has shown that it is up: only if that fails too is the server legacy.
func (c *Client) initialize(ctx context.Context, rev eras.Revision, probeAgain func() (*link, error)) (*link, error) {
	declared, err := c.capabilities(rev)
	if err != nil {
		return nil, err
	}
	params := &mcptypes.InitializeRequestParams{ProtocolVersion: string(rev), Capabilities: *declared, ClientInfo: c.config.Info}
	params.Capabilities.Extra = withLegacyExtensions(declared.Extra, declared.Extensions, c.config.LegacyExtensions)
	result, err := exchangeAs(ctx, c, c.newLink(rev, declared, false), tables.Initialize, params)
	if err != nil {
		return nil, err
	}
	agreed := eras.Revision(result.ProtocolVersion)
	if agreed.Era() != eras.Legacy || !slices.Contains(c.revisions, agreed) {
		return nil, fmt.Errorf("the server offers %s, and this client speaks %s", peertext.Quote(result.ProtocolVersion), list(c.revisions))
	}
	if probeAgain != nil {
		if l, err := probeAgain(); err == nil || c.judgeProbe(err) == notLegacy {
			return l, err
		}
	}
	l := c.newLink(agreed, declared, true)
	l.Description = Description{result.ServerInfo, result.Capabilities, result.GetInstructions()}
	if err := c.notify(ctx, l, tables.MethodInitialized, nil); err != nil {
		return nil, err
	}
	return l, nil
}
