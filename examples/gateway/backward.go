package main

import (
	"context"
	"errors"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// notifyTimeout bounds how long a peer that does not read holds up a connection.
const notifyTimeout = 5 * time.Second

var errNoRecipient = errors.New("no single client has a request under way that could carry it")

// ask takes a legacy server's request to the client that it is for.
func (g *gateway) ask(ctx context.Context, u *upstream, method string, params codec.Value) (codec.Value, error) {
	if u.shared() {
		return g.askModern(ctx, u, method, params)
	}
	return g.askLegacy(ctx, u, method, params)
}

// relayNotification takes a notification that no request or subscription has claimed.
func (g *gateway) relayNotification(ctx context.Context, u *upstream, method string, params codec.Value) {
	switch method {
	case tables.MethodProgress:
		return // its request is over
	case tables.MethodToolListChanged, tables.MethodPromptListChanged, tables.MethodResourceListChanged, tables.MethodResourceUpdated:
		if u.shared() {
			return // no subscription took it, so no modern client wants it
		}
	}
	if c := u.operations.callFor(ctx); c != nil {
		g.notify(ctx, c, method, params)
	} else if !u.shared() {
		g.notify(ctx, u.key.session, method, params)
	} else {
		g.dropped(method, errNoRecipient)
	}
}

func (g *gateway) notify(ctx context.Context, to dispatch.Notifier, method string, params codec.Value) {
	ctx, cancel := context.WithTimeout(ctx, notifyTimeout)
	defer cancel()
	if err := to.Notify(ctx, method, params); err != nil {
		g.dropped(method, err)
	}
}

// askLegacy passes a legacy server's request to the session that owns the connection.
func (g *gateway) askLegacy(ctx context.Context, u *upstream, method string, params codec.Value) (codec.Value, error) {
	var client dispatch.Peer = u.key.session
	if c := u.operations.callFor(ctx); c != nil {
		client = c // a client over HTTP need not have another stream open
	} else {
		select {
		case <-u.initialized: // the server's handshake ends before the client's
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	var opts []dispatch.RequestOption
	if token := progressToken(params); !token.IsZero() {
		opts = append(opts, dispatch.WithProgress(func(p *mcptypes.ProgressNotificationParams) {
			p.ProgressToken = token
			g.notify(ctx, u.client, tables.MethodProgress, p)
		}))
	}
	result, err := client.Request(ctx, method, params, opts...)
	return result, dispatch.Forward(err)
}

func progressToken(params codec.Value) jsonrpc.ID {
	if p, ok := params.(interface {
		GetMeta() *mcptypes.RequestMetaObject
	}); ok {
		return p.GetMeta().GetProgressToken()
	}
	return jsonrpc.ID{}
}
