package dispatch

import (
	"context"
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// describe returns what the call's peer is told of the server.
func (r *Router) describe(ctx context.Context, c *Call) (*Description, error) {
	d := &Description{Info: r.config.Info, Instructions: r.config.Instructions}
	text, err := r.config.Capabilities.MarshalJSON()
	if err == nil {
		err = d.Capabilities.UnmarshalJSON(r.matchHandlers(text, c.Revision()))
	}
	if err == nil && r.config.Describe != nil {
		err = r.config.Describe(ctx, c, d)
	}
	if err == nil && c.Revision().Era() == eras.Legacy && !c.conn.reachable() {
		err = withoutChanges(&d.Capabilities, c.Revision())
	}
	return d, err
}

// matchHandlers adds the capabilities that the handlers imply, and removes
// those whose methods nothing serves.
func (r *Router) matchHandlers(capabilities []byte, rev eras.Revision) []byte {
	var served, unserved []features.Capability
	for _, method := range r.table.Methods() {
		switch rt := r.route(method, rev); {
		case rt.builtin || rt.row.Kind != tables.KindRequest:
		case rt.handler != nil:
			served = append(served, receiverNeeds(&rt.row)...)
		case r.fallback == nil:
			unserved = append(unserved, receiverNeeds(&rt.row)...)
		}
	}
	for _, need := range unserved {
		if !slices.Contains(served, need) {
			capabilities = need.RemoveFrom(capabilities)
		}
	}
	for _, need := range served {
		capabilities = need.AddTo(capabilities)
	}
	return capabilities
}

// receiverNeeds returns what the receiver of a row's method declares. Both sides declare an extension.
func receiverNeeds(row *tables.Row) (needs []features.Capability) {
	for need := range features.Needs(row) {
		if need.Path == "" {
			need.Owner = row.Sender.Peer()
		}
		if need.Owner == row.Sender.Peer() {
			needs = append(needs, need)
		}
	}
	return needs
}

// withoutChanges withdraws the promise of change notifications. It replaces
// all of c, for Describe may have put shared values there.
func withoutChanges(c *mcptypes.ServerCapabilities, rev eras.Revision) error {
	text, err := c.MarshalJSON()
	if err != nil {
		return err
	}
	for _, change := range features.Changes {
		row, _ := tables.Core().Lookup(change.Method, rev, tables.Server)
		for need := range features.Needs(&row) {
			text = need.RemoveFrom(text)
		}
	}
	return c.UnmarshalJSON(text)
}
