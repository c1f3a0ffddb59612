package main

import (
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/promptset"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
)

// A server is the core that every transport and revision shares.
type server struct {
	router    *dispatch.Router
	tools     *toolset.Set
	prompts   *promptset.Set
	resources *resourceset.Set

	watchedVersion atomic.Int64
}

func newTable(keepPing bool) (*tables.Table, error) {
	changes := tables.Changes{tasks.Rows()}
	if keepPing {
		changes = append(changes, tables.Keep(tables.Ping))
	}
	return tables.Core().With(changes)
}

// newServer serves the given revisions, or all.
func newServer(keepPing bool, revisions ...eras.Revision) (*server, error) {
	table, err := newTable(keepPing)
	if err != nil {
		return nil, err
	}
	s := new(server)
	config := s.config()
	config.Revisions = revisions
	s.router = dispatch.NewRouter(table, config)
	tools := slices.Concat(contentTools(), argumentTools(), inputTools(), s.notifyingTools(), taskTools())
	s.tools = toolset.Register(s.router, tools...)
	s.prompts = promptset.Register(s.router, s.promptEntries()...)
	s.resources = resourceset.Register(s.router, s.resourceEntries()...)
	return s, s.router.Err()
}

func (s *server) config() dispatch.Config {
	sameForAll := dispatch.CacheHint{TTL: 10 * time.Second, Scope: mcptypes.CacheScopePublic}
	return dispatch.Config{
		Info:         mcptypes.Implementation{Name: "mcpwire-example", Title: new("mcpwire's reference server"), Version: "1.0.0"},
		Instructions: "Each tool, prompt and resource shows one feature of the protocol. None touches anything outside this process.",
		Capabilities: mcptypes.ServerCapabilities{
			Logging:   json.RawMessage(`{}`),
			Resources: &mcptypes.ResourcesCapability{Subscribe: new(true)},
		},
		Cache: map[string]dispatch.CacheHint{
			tables.MethodListTools:             sameForAll,
			tables.MethodListPrompts:           sameForAll,
			tables.MethodListResources:         sameForAll,
			tables.MethodListResourceTemplates: sameForAll,
		},
		// An old client gets a form in the shapes that it knows.
		Wire: dispatch.WireConfig{Downgrade: true},
	}
}
