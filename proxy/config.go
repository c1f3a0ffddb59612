package proxy

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// Config adjusts a [Proxy]. A field that is zero takes its default.
type Config struct {
	// KeepPing answers ping at the revisions that have removed it.
	KeepPing bool
	// Strict refuses a faulty message instead of mending it. A faulty item of a
	// list is still left out, and the rest of the list passed on.
	Strict bool
	// CheckSchemas holds a tool's arguments and structured content to the schemas
	// that the server lists. Set it to validate.Checker, from package schema/validate,
	// which the proxy does not link itself.
	CheckSchemas func(schema []byte) (check func(value []byte) error, err error)

	// ForwardHeaders names the headers of a client's HTTP request that reach a
	// server over HTTP, such as Authorization. The default is none.
	ForwardHeaders []string
	// HTTP adjusts [Proxy.ServeHTTP]. Its Principal names the user, whose sessions
	// and connections no other shares; the default is the user of ext/auth/bearer.
	// Without a name, a user is whoever sends the same Authorization, ForwardHeaders
	// and client certificate. MaxSessions defaults to MaxConnections.
	HTTP streamable.Options

	// StateKeys seal a modern client's requestState. They are secrets of at least 32 bytes:
	// the first seals, and any opens. The default is a random key, so replicas must set this.
	StateKeys [][]byte

	// MaxConnections limits the connections that modern clients share. The default
	// is 64 for a [Command], where each is a process, and else 10,000.
	MaxConnections int
	// Timeout gives up a request once the server has sent neither its response
	// nor progress for so long, unless it awaits an answer. The default is 10 minutes.
	Timeout time.Duration
	// AnswerTimeout is how long a legacy server's question waits for a modern
	// client's answer. The default is 5 minutes.
	AnswerTimeout time.Duration

	// Logger is told of connections and faults, and once of each kind of repair,
	// downgrade and dropped message. The default is [slog.Default].
	Logger *slog.Logger

	_ [0]func() // not comparable, so that it can gain any field
}

func (c Config) check() error {
	if c.MaxConnections < 0 || c.Timeout < 0 || c.AnswerTimeout < 0 {
		return errors.New("proxy: MaxConnections, Timeout and AnswerTimeout must not be negative")
	}
	for i, key := range c.StateKeys {
		if len(key) < sha256.Size {
			return fmt.Errorf("proxy: state key %d has %d bytes, and needs %d", i+1, len(key), sha256.Size)
		}
	}
	return checkForwardable(c.ForwardHeaders)
}

func (c Config) orDefaults(upstream Upstream) Config {
	connections := 10_000
	if upstream.processes {
		connections = 64
	}
	if c.HTTP.Principal == nil {
		c.HTTP.Principal = authctx.Principal
	}
	c.ForwardHeaders = slices.Clone(c.ForwardHeaders)
	c.MaxConnections = cmp.Or(c.MaxConnections, connections)
	c.HTTP.MaxSessions = cmp.Or(c.HTTP.MaxSessions, c.MaxConnections)
	c.HTTP.IdleTimeout = cmp.Or(c.HTTP.IdleTimeout, 30*time.Minute)
	c.Timeout = cmp.Or(c.Timeout, 10*time.Minute)
	c.AnswerTimeout = cmp.Or(c.AnswerTimeout, 5*time.Minute)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c
}
