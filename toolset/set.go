package toolset

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Set is tools that are ready to serve. It never changes, and is safe for
// concurrent use. For tools that come and go, or differ by user, write handlers
// that choose a Set and call its List, Call and Find.
type Set struct {
	definitions []mcptypes.Tool
	byName      map[string]Entry
}

// New returns the set of the entries, which it lists in the order given. The
// error names every faulty definition and every name that is used twice.
func New(entries ...Entry) (*Set, error) {
	s := &Set{byName: make(map[string]Entry, len(entries))}
	var faults []error
	for i, e := range entries {
		switch {
		case e.err != nil:
			faults = append(faults, e.err)
		case e.tool == nil:
			faults = append(faults, fmt.Errorf("toolset: entry %d is empty; make it with Handle", i))
		case s.byName[e.tool.definition.Name].tool != nil:
			faults = append(faults, fmt.Errorf("toolset: two tools are named %q", e.tool.definition.Name))
		default:
			s.definitions, s.byName[e.tool.definition.Name] = append(s.definitions, e.tool.definition), e
		}
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	return s, nil
}

// NewRouter returns a router for [tables.Core] that serves the set, and checks
// Mcp-Param-* headers against it. More handlers may be added to the router.
func (s *Set) NewRouter(config dispatch.Config) *dispatch.Router {
	if config.FindTool == nil {
		config.FindTool = s.Find
	}
	r := dispatch.NewRouter(nil, config)
	s.Register(r)
	return r
}

// Register has r serve tools/list and tools/call from the set. Give r's Config
// [Set.Find] as well, or Mcp-Param-* headers go unchecked.
func (s *Set) Register(r *dispatch.Router) {
	dispatch.Handle(r, tables.ListTools, s.List)
	dispatch.Handle(r, tables.CallTool, s.Call)
}

// List handles tools/list with one page. An output schema that the peer's
// revision cannot carry is left out. The tools' members must not be changed.
func (s *Set) List(_ context.Context, c *dispatch.Call, params *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
	if cursor := params.GetCursor(); cursor != "" {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "unknown cursor %.80q: the list has one page", cursor)
	}
	list, _ := mcptypes.Downgrade(c.Revision(), &mcptypes.ListToolsResult{Tools: slices.Clip(s.definitions)})
	return list, nil
}

// Call handles tools/call. An unknown tool is an invalid-params error. So are
// invalid arguments before 2025-11-25; from then on they are a result with isError.
func (s *Set) Call(ctx context.Context, c *dispatch.Call, params *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
	e, ok := s.byName[params.Name]
	if !ok {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "unknown tool %.128q", params.Name)
	}
	if len(params.Arguments) == 0 {
		return e.serve(ctx, c, []byte("{}"))
	}
	return e.serve(ctx, c, params.Arguments)
}

// Find is for [dispatch.Config.FindTool]. It returns nil for an unknown tool.
// The definition must not be changed.
func (s *Set) Find(_ context.Context, _ *dispatch.Call, name string) (*mcptypes.Tool, error) {
	if e, ok := s.byName[name]; ok {
		return &e.tool.definition, nil
	}
	return nil, nil
}
