package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/extensions/spec"
	"github.com/mcpwire/mcpwire/internal/peertext"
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

// A link is one agreement with the server: a modern revision, or a legacy session.
type link struct {
	Server
	declared *mcptypes.ClientCapabilities

	changing chan struct{}         // a lock, held while the session's state changes
	level    mcptypes.LoggingLevel // what the session was last told
	watched  map[string]int        // how many feeds want each URI

	mu    sync.Mutex
	feeds []*Feed // the legacy ones
}

func (c *Client) newLink(rev eras.Revision) (*link, error) {
	declared, err := c.capabilities(rev)
	return &link{Server: Server{Revision: rev}, declared: declared, changing: make(chan struct{}, 1), watched: map[string]int{}}, err
}

func (l *link) modern() bool { return l.Revision.Era() == eras.Modern }

// lock takes a lock that is a channel, unless ctx is done first.
func lock(ctx context.Context, l chan struct{}) (unlock func(), err error) {
	select {
	case l <- struct{}{}:
		return func() { <-l }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Connect finds out the server's era, once. It tries server/discover, and falls
// back to initialize on anything but a modern answer. Requests call it as they need.
func (c *Client) Connect(ctx context.Context) (Server, error) {
	l, err := c.connect(ctx)
	if err != nil {
		return Server{}, err
	}
	return l.Server, nil
}

func (c *Client) connect(ctx context.Context) (*link, error) {
	if l := c.link.Load(); l != nil {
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
	if l := c.link.Load(); l != nil {
		return l, nil
	}
	c.start.Do(func() { c.carrier.Start(func(frame []byte) { c.receive(c.ctx, nil, frame) }, c.carrierFailed) })
	l, err := c.negotiate(ctx, slices.Clone(c.revisions))
	if err != nil {
		return nil, fmt.Errorf("dispatch: connecting: %w", err)
	}
	c.link.Store(l)
	return l, nil
}

// negotiate tries the newest of the candidates, and narrows them by what the server says.
func (c *Client) negotiate(ctx context.Context, candidates []eras.Revision) (*link, error) {
	rev := slices.Max(candidates)
	if rev.Era() == eras.Legacy {
		return c.initialize(ctx, rev)
	}
	l, supported, err := c.probe(ctx, rev)
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok && isModernCode(rpc.Code) {
		if supported = supportedBy(rpc); supported == nil {
			return nil, err
		}
	} else if err != nil {
		return c.fallBack(ctx, candidates, err)
	} else if slices.Contains(supported, string(rev)) {
		return l, nil
	}
	candidates = slices.DeleteFunc(candidates, func(r eras.Revision) bool { return r == rev || !slices.Contains(supported, string(r)) })
	if len(candidates) == 0 {
		return nil, fmt.Errorf("the server speaks %s, and this client %s", peertext.Quote(list(supported)), list(c.revisions))
	}
	return c.negotiate(ctx, candidates)
}

func isModernCode(code int64) bool { return slices.Contains(spec.ModernCodes, code) }

// supportedBy returns the versions that an unsupported-version error offers, or nil.
func supportedBy(err *jsonrpc.Error) []string {
	var data mcptypes.UnsupportedProtocolVersionErrorData
	if err.Code != tables.CodeUnsupportedProtocolVersion || data.UnmarshalJSON(err.Data) != nil {
		return nil
	}
	return data.Supported
}

func (c *Client) probe(ctx context.Context, rev eras.Revision) (l *link, supported []string, err error) {
	if l, err = c.newLink(rev); err != nil {
		return nil, nil, err
	}
	if !c.carrier.HTTP() && c.revisions[0].Era() == eras.Legacy {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.config.ProbeTimeout)
		defer cancel()
	}
	result, err := exchangeAs(ctx, c, l, tables.Discover, nil)
	if err != nil {
		return nil, nil, err
	}
	l.Capabilities, l.Instructions = result.Capabilities, result.GetInstructions()
	if info := result.Meta.GetServerInfo(); info != nil {
		l.Info = *info
	}
	return l, result.SupportedVersions, nil
}

func (c *Client) fallBack(ctx context.Context, candidates []eras.Revision, probeErr error) (*link, error) {
	rev, ok := eras.Negotiate("", candidates)
	if !ok || ctx.Err() != nil || c.ctx.Err() != nil {
		return nil, probeErr
	}
	l, err := c.initialize(ctx, rev)
	if err == nil {
		return l, nil
	}
	// A modern server that was only slow to start says so now.
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok && errors.Is(probeErr, context.DeadlineExceeded) && supportedBy(rpc) != nil {
		return c.negotiate(ctx, slices.DeleteFunc(candidates, func(r eras.Revision) bool { return r.Era() == eras.Legacy }))
	}
	return nil, fmt.Errorf("%w (after %s failed: %v)", err, tables.MethodDiscover, probeErr)
}

func (c *Client) initialize(ctx context.Context, rev eras.Revision) (*link, error) {
	l, err := c.newLink(rev)
	if err != nil {
		return nil, err
	}
	c.offered.Store(&rev)
	params := &mcptypes.InitializeRequestParams{ProtocolVersion: string(rev), Capabilities: *l.declared, ClientInfo: c.config.Info}
	params.Capabilities.Extra = withLegacyExtensions(l.declared.Extra, l.declared.Extensions, c.config.LegacyExtensions)
	result, err := exchangeAs(ctx, c, l, tables.Initialize, params)
	if err != nil {
		return nil, err
	}
	agreed := eras.Revision(result.ProtocolVersion)
	if agreed.Era() != eras.Legacy || !slices.Contains(c.revisions, agreed) {
		return nil, fmt.Errorf("the server offers %s, and this client speaks %s", peertext.Quote(result.ProtocolVersion), list(c.revisions))
	}
	l.Server = Server{agreed, Description{result.ServerInfo, result.Capabilities, result.GetInstructions()}}
	c.offered.Store(&agreed)
	return l, c.notify(ctx, agreed, tables.MethodInitialized, nil)
}

// drop forgets a link that the server no longer honours.
func (c *Client) drop(l *link, cause error) {
	c.link.CompareAndSwap(l, nil)
	l.endFeeds(cause)
}

// carrierFailed ends the client, unless it is only a session that has ended.
func (c *Client) carrierFailed(err error) {
	if !errors.Is(err, ErrSessionLost) {
		c.fail(err)
	} else if l := c.link.Load(); l != nil {
		c.drop(l, err)
	}
}

// revision returns the revision at which to read what the server sends.
func (c *Client) revision() eras.Revision {
	if l := c.link.Load(); l != nil {
		return l.Revision
	}
	if rev := c.offered.Load(); rev != nil {
		return *rev
	}
	return slices.Max(c.revisions)
}
