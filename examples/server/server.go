package main

import (
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A server is the core that every transport and revision shares.
type server struct {
	router *dispatch.Router
	tools  map[string]*tool

	// The trigger tools change these, so that subscribers have news.
	spareTool, sparePrompt toggle
	watchedVersion         atomic.Int64
}

func newTable(keepPing bool) (*tables.Table, error) {
	changes := tables.Changes{tasks.Rows()}
	if keepPing {
		changes = append(changes, tables.Keep(tables.Ping))
	}
	return tables.Core().With(changes)
}

func newServer(keepPing bool) (*server, error) {
	table, err := newTable(keepPing)
	if err != nil {
		return nil, err
	}
	s := new(server)
	s.router = dispatch.NewRouter(table, s.config())
	dispatch.Handle(s.router, tables.ListTools, s.listTools)
	dispatch.Handle(s.router, tables.CallTool, s.callTool)
	dispatch.Handle(s.router, tables.ListPrompts, s.listPrompts)
	dispatch.Handle(s.router, tables.GetPrompt, s.getPrompt)
	dispatch.Handle(s.router, tables.ListResources, listResources)
	dispatch.Handle(s.router, tables.ListResourceTemplates, listResourceTemplates)
	dispatch.Handle(s.router, tables.ReadResource, s.readResource)
	dispatch.Handle(s.router, tables.Complete, s.complete)

	s.tools, err = compileTools(contentTools(), argumentTools(), inputTools(), s.notifyingTools(), newTaskStore(s.router).tools())
	return s, errors.Join(err, s.router.Err())
}

func (s *server) config() dispatch.Config {
	sameForAll := dispatch.CacheHint{TTL: 10 * time.Second, Scope: mcptypes.CacheScopePublic}
	return dispatch.Config{
		Info:         mcptypes.Implementation{Name: "mcpwire-example", Title: new("mcpwire's reference server"), Version: "1.0.0"},
		Instructions: "Each tool, prompt and resource shows one feature of the protocol. None touches anything outside this process.",
		Capabilities: mcptypes.ServerCapabilities{
			Logging:   json.RawMessage(`{}`),
			Tools:     &mcptypes.ToolsCapability{ListChanged: new(true)},
			Prompts:   &mcptypes.PromptsCapability{ListChanged: new(true)},
			Resources: &mcptypes.ResourcesCapability{Subscribe: new(true)},
		},
		Cache: map[string]dispatch.CacheHint{
			tables.MethodListTools:             sameForAll,
			tables.MethodListPrompts:           sameForAll,
			tables.MethodListResources:         sameForAll,
			tables.MethodListResourceTemplates: sameForAll,
		},
		FindTool: s.findTool,
		// An old client gets text in place of audio, links and the like.
		Wire: dispatch.WireConfig{Downgrade: true},
	}
}

// A toggle is off until it is flipped.
type toggle struct{ flips atomic.Int64 }

func (t *toggle) on() bool { return t.flips.Load()%2 == 1 }

// flip reports whether the toggle is now on.
func (t *toggle) flip() bool { return t.flips.Add(1)%2 == 1 }

// firstPage refuses a cursor: every list here is one page, so none was given out.
func firstPage(p *mcptypes.PaginatedRequestParams) error {
	if p != nil && p.Cursor != nil {
		return dispatch.Errorf(tables.CodeInvalidParams, "the cursor is not one of this server's")
	}
	return nil
}

func unknown(kind, name string) error {
	return dispatch.Errorf(tables.CodeInvalidParams, "there is no %s %.200q", kind, name)
}
