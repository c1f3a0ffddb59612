package proxy

import (
	"cmp"
	"context"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A need says which connections could serve a call, and how to open one.
type need struct {
	groupKey
	client       *dispatch.Conn // over HTTP, each modern request is another
	overHTTP     bool
	revision     eras.Revision
	info         mcptypes.Implementation
	declared     *mcptypes.ClientCapabilities // nil if they are unknown, or cannot be used
	declaredText string                       // see capabilities
	level        mcptypes.LoggingLevel        // that a session has set
	handshake    bool                         // the call is an initialize
	notification bool                         // a modern one names no capabilities
	operation    *operation                   // to start on the connection, or nil
}

// A groupKey names the connections of one legacy session, or those that one user's other clients share.
type groupKey struct {
	session *dispatch.Conn
	user    string
}

// hasSession reports whether the call's client is legacy, and will be heard from again.
func (p *Proxy) hasSession(c *dispatch.Call) bool {
	return isLegacy(c.Revision()) && c.ClientInfo() != nil && !(p.config.HTTP.Stateless && c.Header() != nil)
}

func (p *Proxy) groupOf(ctx context.Context, c *dispatch.Call) groupKey {
	if p.hasSession(c) {
		return groupKey{session: c.Conn()}
	}
	return groupKey{user: userOf(ctx)}
}

func (p *Proxy) needOf(ctx context.Context, c *dispatch.Call) need {
	n := need{
		groupKey: p.groupOf(ctx, c), client: c.Conn(), overHTTP: c.Header() != nil, revision: c.Revision(),
		info: ownInfo(), handshake: c.Method() == tables.MethodInitialize, notification: c.ID().IsZero(),
	}
	if n.session != nil {
		session, _ := c.Conn().Session()
		n.info, n.level = *c.ClientInfo(), session.LogLevel
	}
	if n.session != nil || !isLegacy(n.revision) {
		n.declared = c.ClientCapabilities()
	}
	if n.session == nil && p.lacksModern.Load() {
		n.capabilities() // now, and not under the pool's lock
	}
	return n
}

// capabilities returns the client's as JSON, as far as its revision has them: peers
// often declare what only a later one could deliver. A legacy server hears them once.
func (n *need) capabilities() string {
	if n.declaredText == "" {
		// What was read at a revision can be written at it.
		text, _ := codec.Marshal(n.revision, cmp.Or(n.declared, new(mcptypes.ClientCapabilities)))
		n.declaredText = string(text)
	}
	return n.declaredText
}

func takesQuestions(declared *mcptypes.ClientCapabilities) bool {
	return declared != nil && (declared.Elicitation != nil || declared.Sampling != nil || declared.Roots != nil)
}
