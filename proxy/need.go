package proxy

import (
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
	client   *dispatch.Conn // over HTTP, each modern request is another
	overHTTP bool
	revision eras.Revision
	info     mcptypes.Implementation
	// capabilities are the client's, as far as its revision has them: peers often
	// declare what only a later one could deliver. A legacy server hears them once.
	capabilities string
	level        mcptypes.LoggingLevel // that a session has set
	handshake    bool                  // the call is an initialize
	notification bool                  // a modern one names no capabilities
	operation    *operation            // to start on the connection, or nil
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
		info: ownInfo(), capabilities: "{}", handshake: c.Method() == tables.MethodInitialize, notification: c.ID().IsZero(),
	}
	if n.session != nil {
		session, _ := c.Conn().Session()
		n.info, n.level = *c.ClientInfo(), session.LogLevel
	}
	if declared := c.ClientCapabilities(); declared != nil && (n.session != nil || !isLegacy(n.revision)) {
		if text, err := codec.Marshal(n.revision, declared); err == nil { // what was read at a revision can be written at it
			n.capabilities = string(text)
		}
	}
	return n
}

func takesQuestions(declared *mcptypes.ClientCapabilities) bool {
	return declared != nil && (declared.Elicitation != nil || declared.Sampling != nil || declared.Roots != nil)
}
