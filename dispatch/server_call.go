package dispatch

import (
	"context"
	"sync"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A Call is one request or notification being handled. It reads the same in
// either era. Its handler's goroutines may send through it concurrently, until
// the handler returns.
type Call struct {
	conn         *Conn
	route        *route
	id           jsonrpc.ID
	header       map[string][]string
	rawParams    []byte
	meta         *mcptypes.RequestMetaObject
	session      *Session        // nil for a modern peer, and for a legacy one that never initialized
	handshake    *handshake      // to be waited for, or nil
	ctx          context.Context // the handler's
	initializing bool            // it is an initialize, and session is the new one
	retried      bool            // its params have state or answers
	input        *input          // nil until the call has to do with input
	detached     *Detached       // nil unless the call outlives its request

	toolResult mcptypes.CallToolResult // room for withServerInfo's copy

	mu       sync.Mutex // held while sending
	send     SendFunc
	finished bool
	round    int      // how often a legacy peer has been asked for input
	progress *float64 // the last sent
}

// Method returns the method's name.
func (c *Call) Method() string { return c.route.row.Method }

// Revision returns the revision that the peer speaks in this call.
func (c *Call) Revision() eras.Revision { return c.route.row.Revision }

// ID returns the request's id, which is zero for a notification.
func (c *Call) ID() jsonrpc.ID { return c.id }

// Conn returns the Conn that serves the call.
func (c *Call) Conn() *Conn { return c.conn }

// Router returns the Router that serves the call.
func (c *Call) Router() *Router { return c.conn.router }

// PageSize returns [Config.PageSize], for a handler that pages a list of its own.
func (c *Call) PageSize() int { return c.conn.router.config.PageSize }

// Principal names the authenticated user, or is empty. It is what
// [StateConfig.Principal] returns, or else whom ext/auth/bearer let in.
func (c *Call) Principal(ctx context.Context) string {
	if name := c.conn.router.config.State.Principal; name != nil {
		return name(ctx)
	}
	return authctx.Principal(ctx)
}

// Header returns [Inbound.Header].
func (c *Call) Header() map[string][]string { return c.header }

// Meta returns the request's _meta, which may be nil.
func (c *Call) Meta() *mcptypes.RequestMetaObject { return c.meta }

// ClientInfo returns what the client said of itself, or nil. Do not change it.
func (c *Call) ClientInfo() *mcptypes.Implementation {
	switch {
	case c.session != nil:
		return &c.session.Info
	case c.Revision().Era() == eras.Modern:
		return c.meta.GetClientInfo()
	}
	return nil
}

// ClientCapabilities returns what the client declared, or nil if that is not
// known. Do not change it.
func (c *Call) ClientCapabilities() *mcptypes.ClientCapabilities {
	switch {
	case c.session != nil:
		return &c.session.Capabilities
	case c.Revision().Era() == eras.Modern:
		return c.meta.GetClientCapabilities()
	}
	return nil
}

// LogLevel returns the lowest level that the peer wants, or "" if it wants no
// logs. A legacy peer gets all until it sets one.
func (c *Call) LogLevel() mcptypes.LoggingLevel {
	if c.Revision().Era() == eras.Modern {
		return c.meta.GetLogLevel()
	}
	return c.conn.logLevel()
}

// ErrorText returns what the peer may be told of err, for a handler that puts
// an error in a result. It honours [WireConfig.HideErrors].
func (c *Call) ErrorText(ctx context.Context, err error) string {
	r := c.conn.router
	if !r.HideErrors {
		return err.Error()
	}
	r.reportIfHidden(ctx, err)
	return r.errorFor(c.Revision(), err).Message
}

func (conn *Conn) logLevel() mcptypes.LoggingLevel {
	if session := conn.session.Load(); session != nil && session.LogLevel != "" {
		return session.LogLevel
	}
	return mcptypes.LoggingLevelDebug
}
