package dispatch

import (
	"cmp"
	"context"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Config describes a server. Info is required.
type Config struct {
	// Info goes in the result of initialize, and in the _meta of every modern result.
	Info mcptypes.Implementation
	// Instructions go in the results of initialize and server/discover.
	Instructions string
	// Capabilities adds those that no handler implies: logging, listChanged,
	// resources.subscribe and extensions' settings. One whose methods have no
	// handler is not advertised.
	Capabilities mcptypes.ServerCapabilities
	// LegacyExtensions names those of the declared extensions that a legacy client
	// is told of too. No legacy revision has that member, so by default it is left out.
	LegacyExtensions []string
	// Describe may change what one peer is told. It runs whenever the router
	// needs that: for initialize, server/discover, logging/setLevel and subscriptions.
	Describe func(ctx context.Context, c *Call, d *Description) error

	// Revisions are those to serve. The default is all of the table's.
	Revisions []eras.Revision
	// Cache holds cache hints by method, for results that set none of their own.
	Cache map[string]CacheHint
	// PageSize is the most items on a page of the lists that toolset, promptset
	// and resourceset serve. The default is one page with all of them.
	PageSize int
	// FindTool returns the tool of that name, or nil if there is none. Without
	// it, Mcp-Param-* headers are not checked.
	FindTool func(ctx context.Context, c *Call, name string) (*mcptypes.Tool, error)
	// URIKey makes two URIs match, in subscriptions, if it returns the same
	// for both. The default is [URIKey].
	URIKey func(uri string) string

	State  StateConfig
	Limits Limits
	Wire   WireConfig
}

// A Description is what a server says about itself.
type Description struct {
	Info         mcptypes.Implementation
	Capabilities mcptypes.ServerCapabilities
	Instructions string
}

// A CacheHint says how long, and for whom, a modern client may keep a result.
// The default scope is private.
type CacheHint struct {
	TTL   time.Duration
	Scope mcptypes.CacheScope
}

// StateConfig says how requestState is sealed.
type StateConfig struct {
	// Keys are secrets of at least 32 bytes. The first seals, and any opens.
	// The default is a random key, so replicas must set this to share state.
	Keys [][]byte
	// TTL is how long sealed state stays good. The default is 15 minutes.
	TTL time.Duration
	// Principal names the authenticated user, to whom the state is then bound.
	// The default is the user whom package bearer has authenticated, if any.
	Principal func(ctx context.Context) string
}

// Limits bound what peers may cost. A field that is zero takes its default.
type Limits struct {
	Calls    int // the messages that one Conn handles at once; 4,096
	Streams  int // the listen streams and subscribed legacy Conns of one Router; 16,384
	Backlog  int // the notifications that wait for one stream or Conn; 256
	URIs     int // the URIs that one stream or Conn watches; 1,024
	URIBytes int // the length of each; 8 KiB
	// CallBytes bounds the params of the messages that one Conn handles at once; 256 MiB.
	// Those of up to 4 KiB do not count, and a larger one always has room by itself.
	CallBytes int
	// SubscriptionBytes is about how much memory all of a Router's subscriptions may hold; 128 MiB.
	SubscriptionBytes int

	_ [0]func() // not comparable, so that it can gain any field
}

func (l Limits) orDefaults() Limits {
	return Limits{
		Calls:    cmp.Or(l.Calls, defaultCalls),
		Streams:  cmp.Or(l.Streams, 16384),
		Backlog:  cmp.Or(l.Backlog, 256),
		URIs:     cmp.Or(l.URIs, 1024),
		URIBytes: cmp.Or(l.URIBytes, 8<<10),

		CallBytes:         cmp.Or(l.CallBytes, 256<<20),
		SubscriptionBytes: cmp.Or(l.SubscriptionBytes, 128<<20),
	}
}

const (
	defaultCalls = 4096
	// maxRounds is how often one request may be answered with a need for input.
	maxRounds = 10
)

// WireConfig says how either side reads and writes frames.
type WireConfig struct {
	// Options apply to every frame read: limits, and [codec.Lenient].
	Options []codec.Option
	// Repair is given each frame, other than a batch, for which [tables.Table.Decode]
	// fails with these arguments, and returns what to read in its place. The
	// revision is a guess, so the frame may be valid. It must not change or keep it.
	Repair func(frame []byte, likely eras.Revision, pending tables.Pending) []byte
	// Downgrade passes what is sent through [mcptypes.Downgrade]. Without it, a
	// value that the peer's revision cannot carry is an error.
	Downgrade bool
	// OnDowngrade is told of each message that Downgrade changed.
	OnDowngrade func(ctx context.Context, method string, to eras.Revision, changes []mcptypes.Change)
	// OnError is told of faults that no caller or peer sees in full: a panic, a
	// result that could not be sent, a notification that was malformed, failed
	// or dropped. The default writes to package log.
	OnError func(ctx context.Context, err error)
	// Hooks see each request, sent or received, for logs, traces and metrics. They
	// start in this order, and are done in the reverse.
	Hooks []RequestHook
	// HideErrors keeps the text of a plain error, which may name files, hosts or
	// queries, from the peer. It is told "internal error", and OnError gets the
	// text. An error that was made for the peer, as by [Errorf], is sent as it is.
	HideErrors bool
}
