package toolset

import (
	"context"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Set is tools that are ready to serve. The zero Set is empty. It is safe for
// concurrent use, and may change while any number of routers serve it.
type Set struct {
	set           sets.Set[served]
	declaresTasks atomic.Bool // a router of the set tells clients that it takes tasks
}

// New returns the set of the entries. The error names every faulty definition
// and every name that is used twice.
func New(entries ...Entry) (*Set, error) {
	s := new(Set)
	if err := s.Add(entries...); err != nil {
		return nil, err
	}
	return s, nil
}

// Register has r serve a new set of the entries and check Mcp-Param-* headers against
// it, and returns the set. What would be an error from [New] goes to
// [dispatch.Router.Err], with which no transport starts.
func Register(r *dispatch.Router, entries ...Entry) *Set {
	s := new(Set)
	r.AddError(s.Add(entries...))
	r.SetFindTool(s.Find)
	s.Register(r)
	return s
}

// NewRouter returns a router for [tables.Core] that serves the set, and checks
// Mcp-Param-* headers against it. More handlers may be added to the router.
func (s *Set) NewRouter(config dispatch.Config) *dispatch.Router {
	r := dispatch.NewRouter(nil, config)
	r.SetFindTool(s.Find)
	s.Register(r)
	return r
}

// Add adds the entries and tells subscribers. If any is faulty, or its name is
// taken, it adds none.
func (s *Set) Add(entries ...Entry) error { return s.set.Add(unwrap(entries), false) }

// Replace is like [Set.Add], but an entry takes the place of one with its name.
func (s *Set) Replace(entries ...Entry) error { return s.set.Add(unwrap(entries), true) }

// Remove removes the tools with those names, tells subscribers, and reports
// whether there was any. Requests that are under way run to their end.
func (s *Set) Remove(names ...string) bool { return s.set.Remove(names) }

// VisibleIf is like [Entry.VisibleIf] for every tool that the set has or gets.
func (s *Set) VisibleIf(rule func(ctx context.Context, c *dispatch.Call, tool *mcptypes.Tool) bool) {
	s.set.VisibleIf(func(ctx context.Context, c *dispatch.Call, item served) bool {
		return rule != nil && rule(ctx, c, item.definition())
	})
}

// Definitions returns all the tools, whoever may see them, in the order of
// adding. What their members point to must not be changed.
func (s *Set) Definitions() []mcptypes.Tool { return sets.Definitions(s.set.View(), served.definition) }

// Warnings returns the faults that do not keep tools from being served. A router
// that serves the set reports them to its [dispatch.WireConfig.OnError].
func (s *Set) Warnings() []error { return s.set.Warnings() }

// Register has r serve tools/list and tools/call from the set, and send its changes.
// Give r's Config [Set.Find] as well, or Mcp-Param-* headers go unchecked.
func (s *Set) Register(r *dispatch.Router) {
	dispatch.Handle(r, tables.ListTools, s.List)
	dispatch.Handle(r, tables.CallTool, s.Call)
	for _, e := range s.set.View().Entries {
		if runner := e.Value.tool.runner; runner != nil {
			runner.Register(r)
			s.declaresTasks.Store(true)
		}
	}
	s.set.Attach(r)
}

// List handles tools/list: in the order of adding, or with [dispatch.Config.PageSize]
// in that of the names. An output schema that the peer's revision cannot carry is
// left out. The tools' members must not be changed.
func (s *Set) List(ctx context.Context, c *dispatch.Call, params *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
	view := s.set.View()
	page, err := sets.PageOf(ctx, c, view, tables.MethodListTools, params.GetCursor(), served.definition)
	if err != nil {
		return nil, err
	}
	tools, next := page.Result()
	list, _ := mcptypes.Downgrade(c.Revision(), &mcptypes.ListToolsResult{Tools: tools, NextCursor: next, CacheScope: view.Scope()})
	return list, nil
}

// Call handles tools/call. An unknown tool is an invalid-params error. So are
// invalid arguments before 2025-11-25; from then on they are a result with isError.
func (s *Set) Call(ctx context.Context, c *dispatch.Call, params *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
	e := s.set.Find(ctx, c, params.Name)
	if e == nil {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "unknown tool %.128q", params.Name)
	}
	if e.Value.tool.runner != nil {
		return serveTask(ctx, c, e, params)
	}
	if params.Task != nil && s.declaresTasks.Load() && c.Revision() == coreTasksRevision {
		return nil, dispatch.Errorf(tables.CodeMethodNotFound, "the tool %q cannot be called as a task", params.Name)
	}
	if err := e.Check(ctx, c); err != nil {
		return e.Value.fail(ctx, c, err)
	}
	return e.Value.serve(ctx, c, argumentsOf(params))
}

func argumentsOf(params *mcptypes.CallToolRequestParams) []byte {
	if len(params.Arguments) == 0 {
		return []byte("{}")
	}
	return params.Arguments
}

// Find is for [dispatch.Config.FindTool]. It returns nil for an unknown tool.
// The definition must not be changed.
func (s *Set) Find(ctx context.Context, c *dispatch.Call, name string) (*mcptypes.Tool, error) {
	if e := s.set.Find(ctx, c, name); e != nil {
		return e.Value.definition(), nil
	}
	return nil, nil
}
