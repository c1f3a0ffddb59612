package dispatch

import (
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// setRoute gives the call its route, and what its era knows of the peer.
func (c *Call) setRoute(rt *route, env *envelope) {
	c.route, c.retried = rt, env.hasInput
	legacy := c.Revision().Era() == eras.Legacy
	if legacy {
		c.session, c.handshake = c.conn.session.Load(), c.conn.handshakeBefore(&rt.row)
	}
	if c.send == nil && (legacy || c.header == nil) || c.id.IsZero() {
		c.send = c.conn.send
	}
}

// admit makes the checks that need the row, and returns the params. It decodes
// them first, unless it is given them, but reports faults in order.
func (c *Call) admit(m *jsonrpc.Message, env *envelope, params codec.Value) (codec.Value, error) {
	r, row := c.conn.router, &c.route.row
	var invalid error
	if params == nil && (row.Live() || isVendor(row)) {
		params, invalid = r.decodeParams(row, m.Params)
	}
	if err := c.checkName(params); err != nil {
		return nil, err
	}
	sameKind := isVendor(row) || row.Live() && (row.Kind == tables.KindRequest) == (m.Kind == jsonrpc.KindRequest)
	if !sameKind || c.route.handler == nil && r.fallback == nil {
		return nil, notServed(m.Method, *row)
	}
	if err := c.readMeta(params, env); err != nil {
		return nil, invalidParams(err)
	}
	if m.Kind == jsonrpc.KindRequest {
		if err := require(c.ClientCapabilities(), clientNeeds(row)); err != nil {
			return nil, err
		}
	}
	if invalid != nil {
		return nil, invalidParams(invalid)
	}
	if p, ok := params.(*mcptypes.InitializeRequestParams); ok && c.Revision().Era() == eras.Legacy {
		c.initializing, c.session = true, &Session{Revision: c.Revision(), Info: p.ClientInfo, Capabilities: p.Capabilities}
	}
	return params, nil
}

func (c *Call) checkName(params codec.Value) error {
	if c.header == nil || c.route.row.NameFrom == "" || c.id.IsZero() || c.Revision().Era() == eras.Legacy {
		return nil
	}
	name, ok := c.route.row.Name(params)
	if !ok {
		if name, ok = stringMember(c.rawParams, c.route.row.NameFrom); !ok {
			return nil // the params' own fault is the clearer one
		}
	}
	return verify(c.header, headers.Name, name)
}

func (c *Call) readMeta(params codec.Value, env *envelope) error {
	if typed, ok := params.(interface {
		GetMeta() *mcptypes.RequestMetaObject
	}); ok {
		c.meta = typed.GetMeta()
		return nil
	}
	if env.meta == nil || c.id.IsZero() {
		return nil
	}
	c.meta = new(mcptypes.RequestMetaObject)
	err := codec.Unmarshal(c.Revision(), env.meta, c.meta, c.conn.router.Options...)
	if fault, ok := err.(*codec.Error); ok {
		fault.Pointer = "/params/" + keyMeta + fault.Pointer
	}
	return err
}
