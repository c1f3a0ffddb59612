package proxy

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

const connectTimeout = time.Minute

// connect tries a legacy client's own era first, since a server that has both may
// do things there, such as tasks, that do not translate. It also spares a server
// that is known to be legacy the probe, which some ignore and some exit at.
func (conn *connection) connect() error {
	p := conn.proxy
	ctx, cancel := context.WithTimeout(conn.ctx, min(connectTimeout, max(p.config.Timeout, pingTimeout)))
	defer cancel()
	conn.declared = new(mcptypes.ClientCapabilities)
	if err := codec.Unmarshal(conn.openedFor.revision, []byte(conn.openedFor.capabilities()), conn.declared); err != nil {
		return err
	}
	refusedLegacy := false
	if p.lacksModern.Load() || isLegacy(conn.openedFor.revision) && !p.lacksLegacy.Load() {
		err := conn.connectAt(ctx, slices.DeleteFunc(eras.All(), func(rev eras.Revision) bool { return !isLegacy(rev) }))
		if !refusesEra(err) {
			return err
		}
		refusedLegacy = true
	}
	if err := conn.connectAt(ctx, nil); err != nil {
		return err
	}
	p.lacksModern.Store(!conn.modern())
	if refusedLegacy || !conn.modern() {
		p.lacksLegacy.Store(conn.modern())
	}
	return nil
}

// refusesEra reports whether err may be how a modern server answers initialize.
func refusesEra(err error) bool {
	if status, ok := errors.AsType[*streamable.StatusError](err); ok {
		return status.StatusCode/100 == 4 && !isForClient(status)
	}
	_, refused := errors.AsType[*jsonrpc.Error](err)
	return refused
}

func (conn *connection) connectAt(ctx context.Context, revisions []eras.Revision) error {
	p := conn.proxy
	if ctx.Err() != nil {
		return dispatch.ErrClosed // a handler that runs late must not start a server for a session that is over
	}
	carrier, err := p.upstream.dial(ctx, conn)
	if err != nil {
		return err
	}
	config := dispatch.ClientConfig{
		Info: conn.openedFor.info, Capabilities: *conn.declared, Revisions: revisions, LogLevel: conn.openedFor.level, Wire: p.wire(tables.Server),
	}
	if conn.shared() && takesQuestions(conn.declared) {
		config.Wire.Hooks = []dispatch.RequestHook{{Start: conn.noteRecipient}}
	}
	watched := &watchedCarrier{Carrier: carrier, conn: conn}
	client := dispatch.NewClient(p.table, watched, config)
	client.Fallback(conn.ask)
	client.FallbackObserver(conn.relayNotification)
	server, err := client.Connect(ctx)
	if err != nil {
		return errors.Join(err, client.Close())
	}
	conn.client, conn.server, conn.pipe = client, server, !carrier.HTTP()
	watched.connected.Store(true)
	if watched.failed.Load() {
		conn.stop()
	}
	p.log.Info("connected", "server", server.Info.Name, "revision", server.Revision)
	return nil
}
