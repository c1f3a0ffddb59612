package proxy

import (
	"context"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// wire says how to read and write a peer's frames: mended and downgraded if need be, and never silently.
func (p *Proxy) wire(peer tables.Sender) dispatch.WireConfig {
	r := repairer{table: p.table, sender: peer, strict: p.config.Strict, log: p.log}
	return dispatch.WireConfig{
		Options:   r.options(),
		Repair:    r.repair,
		Downgrade: true,
		OnDowngrade: func(_ context.Context, method string, to eras.Revision, changes []mcptypes.Change) {
			for _, change := range changes {
				p.log.once("downgraded", "method", method, "for", string(peer), "revision", string(to), "pointer", change.Pointer, "change", change.What)
			}
		},
		OnError: func(_ context.Context, err error) { p.log.once("fault", "peer", string(peer), "error", errorText(err)) },
	}
}
