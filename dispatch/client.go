package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// ClientConfig describes a client. Info is required.
type ClientConfig struct {
	Info mcptypes.Implementation
	// Capabilities adds those that no [Answer] implies, such as elicitation.url,
	// sampling.tools and extensions.
	Capabilities mcptypes.ClientCapabilities
	// LegacyExtensions names those of the declared extensions that a legacy server
	// is told of too, as hosts of apps do. No legacy revision has that member, so
	// by default it is left out.
	LegacyExtensions []string
	// Revisions are those to speak. The default is all of the table's that have
	// no outdated row. Name one era's only to skip the probe or the fallback.
	Revisions []eras.Revision
	// ProbeTimeout is how long a server on a pipe may ignore server/discover
	// before it counts as legacy. The default is 5 seconds.
	ProbeTimeout time.Duration
	// Restart has a server that has exited started again, with back-off, when the
	// next request or feed needs it. The carrier must be able to, as that of
	// stdio.Start is. Without it the server's exit closes the client.
	Restart bool
	// Cache keeps results for as long as a modern server says. It is off by default.
	Cache CacheConfig
	// LogLevel asks for logs from that level up.
	LogLevel mcptypes.LoggingLevel
	// InjectTrace puts the trace context of ctx in each request.
	InjectTrace func(ctx context.Context, trace TraceContext)

	Wire WireConfig
}

// A Client calls one server of either era, through a [Carrier]. Register its
// handlers before the first request; from then on it is safe for concurrent use.
//
// The fields that it has from [WireConfig] are read-only: set them in [ClientConfig].
type Client struct {
	endpoint
	config    ClientConfig
	carrier   Carrier
	revisions []eras.Revision
	setupErr  error

	handlers map[string][]clientRoute
	fallback ClientHandler
	observer func(ctx context.Context, method string, params codec.Value)

	ctx      context.Context // done once the client is closed, with the reason as its cause
	stop     context.CancelCauseFunc
	close    sync.Once
	pending  pending
	answers  answerBudget
	cache    resultCache
	bindings sync.Map // a tool's name to its *headers.Bindings

	passing         atomic.Int32   // the requests under way whose results may pass through
	verbatimOptions []codec.Option // for reading those

	connecting chan struct{}        // a lock that a context can give up on
	link       atomic.Pointer[link] // the newest, which may be unfinished or dropped
	server     serverState
}

// A ClientHandler is to a client what a [Handler] is to a server.
type ClientHandler func(ctx context.Context, method string, params codec.Value) (codec.Value, error)

type clientRoute struct {
	method  tables.Descriptor
	handler ClientHandler
}

// NewClient returns a client for the table, or for [tables.Core] if that is
// nil. It sends nothing until the first request or [Client.Connect].
func NewClient(t *tables.Table, carrier Carrier, config ClientConfig) *Client {
	c := &Client{
		endpoint:   newEndpoint(config.Wire, t, tables.Client),
		config:     config,
		carrier:    carrier,
		handlers:   map[string][]clientRoute{},
		connecting: make(chan struct{}, 1),
	}
	c.config.ProbeTimeout = cmp.Or(config.ProbeTimeout, 5*time.Second)
	c.ctx, c.stop = context.WithCancelCause(context.Background())
	c.verbatimOptions = withVerbatim(c.Options)
	c.cache.config = config.Cache
	c.revisions, c.setupErr = chooseRevisions(c.table, config.Revisions)
	if len(config.Revisions) == 0 {
		c.revisions = c.withoutUnfit(withoutOutdated(c.table, c.revisions), &config.Info)
	}
	return c
}

// Answer has h answer a server's requests of one kind, and declares the
// capability for them. It serves a legacy server's real requests and a modern
// one's input requests alike. Its ctx derives from that of the client's own
// request, wherever the wire says which one led to it.
//
// A request that needs a capability which the client did not declare, such as
// elicitation.url, does not reach h. The fields that h leaves out of an accepted
// form are given their defaults.
func Answer[P, R codec.Value](c *Client, m tables.Request[P, R], h func(ctx context.Context, params P) (R, error)) {
	c.register(m, h == nil, func(ctx context.Context, _ string, params codec.Value) (codec.Value, error) {
		typed, _ := params.(P)
		return h(ctx, typed)
	})
}

// Observe has h see a server's notifications of one kind, except those that
// a [Feed] or [WithProgress] takes. They come in order, on the goroutine that
// reads them, so h must not wait for the server.
func Observe[P codec.Value](c *Client, m tables.Notification[P], h func(ctx context.Context, params P)) {
	c.register(m, h == nil, func(ctx context.Context, _ string, params codec.Value) (codec.Value, error) {
		typed, _ := params.(P)
		h(ctx, typed)
		return nil, nil
	})
}

// Fallback has h answer and observe all that has no handler of its own.
// ClientConfig must name the capabilities that it serves.
func (c *Client) Fallback(h ClientHandler) { c.fallback = h }

// FallbackObserver has h see, in place of [Client.Fallback], the notifications
// that have no observer of their own. The name of a vendor's method does not say
// whether it is a request or a notification, so a gateway needs the two apart.
func (c *Client) FallbackObserver(h func(ctx context.Context, method string, params codec.Value)) {
	c.observer = h
}

func (c *Client) register(m tables.Descriptor, missing bool, h ClientHandler) {
	var err error
	for _, other := range c.handlers[m.Method()] {
		if other.method == m {
			err = fmt.Errorf("%s has two handlers", m.Method())
		}
	}
	switch {
	case missing:
		err = fmt.Errorf("the handler of %s is nil", m.Method())
	case !c.ownedSomewhere(m, tables.Server):
		err = fmt.Errorf("no row of the table lets a server send %s with these types", m.Method())
	}
	c.setupErr = errors.Join(c.setupErr, err)
	c.handlers[m.Method()] = append(c.handlers[m.Method()], clientRoute{m, h})
}

// ownHandler returns the handler that was registered for a row, or nil.
func (c *Client) ownHandler(row *tables.Row) ClientHandler {
	for _, rt := range c.handlers[row.Method] {
		if rt.method.Owns(*row) {
			return rt.handler
		}
	}
	return nil
}

// capabilities returns those of the config, and those that the handlers imply.
func (c *Client) capabilities(rev eras.Revision) (*mcptypes.ClientCapabilities, error) {
	text, err := c.config.Capabilities.MarshalJSON()
	if err != nil {
		return nil, err
	}
	for _, method := range c.table.Methods() {
		if row := c.row(method, rev, tables.Server); row.Kind != tables.KindNotification && c.ownHandler(&row) != nil {
			for _, need := range receiverNeeds(&row) {
				text = need.AddTo(text)
			}
		}
	}
	declared := new(mcptypes.ClientCapabilities)
	return declared, declared.UnmarshalJSON(text)
}

// Close fails the requests under way, cancels the handlers and closes the carrier.
func (c *Client) Close() (err error) {
	c.close.Do(func() {
		c.server.mu.Lock()
		c.fail(ErrClosed)
		c.server.mu.Unlock()
		err = c.carrier.Close()
	})
	return err
}

func (c *Client) fail(err error) {
	c.pending.fail(err)
	c.drop(c.link.Load(), err)
	c.stop(err)
}
