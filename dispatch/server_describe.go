package dispatch

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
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
	if c.Revision().Era() == eras.Legacy && !c.conn.reachable() {
		withoutChanges(&d.Capabilities)
	}
	return d, err
}

// matchHandlers adds the capabilities that the handlers imply, and removes
// those whose methods nothing serves.
func (r *Router) matchHandlers(capabilities []byte, rev eras.Revision) []byte {
	var served, unserved [][]string
	for _, method := range r.table.Methods() {
		switch rt := r.route(method, rev); {
		case rt.builtin || rt.row.Kind != tables.KindRequest:
		case rt.handler != nil:
			served = append(served, capabilityPaths(&rt.row)...)
		case r.fallback == nil:
			unserved = append(unserved, capabilityPaths(&rt.row)...)
		}
	}
	for _, path := range unserved {
		if !slices.ContainsFunc(served, func(other []string) bool { return slices.Equal(path, other) }) {
			capabilities = rawjson.With(capabilities, nil, path...)
		}
	}
	for _, path := range served {
		capabilities = declare(capabilities, path)
	}
	return capabilities
}

// capabilityPaths returns what the receiver of a row's method declares.
func capabilityPaths(row *tables.Row) (paths [][]string) {
	if row.Capability.Owner == row.Sender.Peer() {
		paths = append(paths, strings.Split(row.Capability.Path, "."))
	}
	if row.Extension != "" {
		paths = append(paths, extensionPath(row.Extension))
	}
	return paths
}

func extensionPath(id string) []string { return []string{keyExtensions, id} }

// declare adds a capability unless it is there. All are objects but two flags.
func declare(capabilities []byte, path []string) []byte {
	if last := path[len(path)-1]; last == "subscribe" || last == "listChanged" {
		return rawjson.WithDefault(capabilities, []byte("true"), path...)
	}
	return rawjson.WithDefault(capabilities, []byte("{}"), path...)
}

// withoutChanges withdraws the promise of change notifications. It changes
// copies, for Describe may have put shared values there.
func withoutChanges(c *mcptypes.ServerCapabilities) {
	if c.Tools != nil {
		c.Tools = &mcptypes.ToolsCapability{Extra: c.Tools.Extra}
	}
	if c.Prompts != nil {
		c.Prompts = &mcptypes.PromptsCapability{Extra: c.Prompts.Extra}
	}
	if c.Resources != nil {
		c.Resources = &mcptypes.ResourcesCapability{Extra: c.Resources.Extra}
	}
}
