package proxy

import (
	"context"
	"errors"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

var errNoRecipient = errors.New("no single client has a request under way that could carry it")

// ask takes a legacy server's request to the client that it is for.
func (conn *connection) ask(ctx context.Context, method string, params codec.Value) (codec.Value, error) {
	conn.questions.Add(1)
	defer func() {
		conn.lastAnswer.Store(new(time.Now()))
		conn.questions.Add(-1)
	}()
	if conn.shared() {
		return conn.askModern(ctx, method, params)
	}
	return conn.askLegacy(ctx, method, params)
}

// relayNotification takes a notification that no request or subscription has claimed.
func (conn *connection) relayNotification(ctx context.Context, method string, params codec.Value) {
	conn.group.tools.noteChange(method)
	switch {
	case method == tables.MethodProgress:
		return // its request is over
	case features.IsChange(method) && conn.shared():
		return // no subscription took it, so no modern client wants it
	}
	if op := conn.operationFor(ctx); op != nil {
		op.notify(method, params)
	} else if !conn.shared() {
		conn.proxy.notify(conn.openedFor.session, method, params)
	} else {
		conn.proxy.log.dropped(method, errNoRecipient)
	}
}

// askLegacy passes a legacy server's request to the session that owns the connection.
func (conn *connection) askLegacy(ctx context.Context, method string, params codec.Value) (codec.Value, error) {
	var client dispatch.Peer = conn.openedFor.session
	if op := conn.operationFor(ctx); op != nil && op.call.Load() != nil {
		client = op.call.Load() // a client over HTTP need not have another stream open
	} else {
		select {
		case <-conn.initialized: // the server's handshake ends before the client's
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	var opts []dispatch.RequestOption
	if token := progressToken(params); !token.IsZero() {
		opts = append(opts, dispatch.WithProgress(func(progress *mcptypes.ProgressNotificationParams) {
			progress.ProgressToken = token
			conn.proxy.notify(conn.client, tables.MethodProgress, progress)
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
