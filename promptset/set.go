package promptset

import (
	"context"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Set is prompts that are ready to serve. The zero Set is empty. It is safe for
// concurrent use, and may change while any number of routers serve it.
type Set struct{ set sets.Set[served] }

// New returns the set of the entries. The error names every faulty definition
// and every name that is used twice.
func New(entries ...Entry) (*Set, error) {
	s := new(Set)
	if err := s.Add(entries...); err != nil {
		return nil, err
	}
	return s, nil
}

// Register has r serve a new set of the entries, and returns the set. What would be
// an error from [New] goes to [dispatch.Router.Err], with which no transport starts.
func Register(r *dispatch.Router, entries ...Entry) *Set {
	s := new(Set)
	r.AddError(s.Add(entries...))
	s.Register(r)
	return s
}

// Add adds the entries and tells subscribers. If any is faulty, or its name is
// taken, it adds none.
func (s *Set) Add(entries ...Entry) error { return s.set.Add(unwrap(entries), false) }

// Replace is like [Set.Add], but an entry takes the place of one with its name.
func (s *Set) Replace(entries ...Entry) error { return s.set.Add(unwrap(entries), true) }

// Remove removes the prompts with those names, tells subscribers, and reports
// whether there was any. Requests that are under way run to their end.
func (s *Set) Remove(names ...string) bool { return s.set.Remove(names) }

// VisibleIf is like [Entry.VisibleIf] for every prompt that the set has or gets.
func (s *Set) VisibleIf(rule func(ctx context.Context, c *dispatch.Call, prompt *mcptypes.Prompt) bool) {
	s.set.VisibleIf(func(ctx context.Context, c *dispatch.Call, item served) bool {
		return rule != nil && rule(ctx, c, item.definition())
	})
}

// Definitions returns all the prompts, whoever may see them, in the order of
// adding. What their members point to must not be changed.
func (s *Set) Definitions() []mcptypes.Prompt {
	return sets.Definitions(s.set.View(), served.definition)
}

// Warnings returns the faults that do not keep prompts from being served. A router
// that serves the set reports them to its [dispatch.WireConfig.OnError].
func (s *Set) Warnings() []error { return s.set.Warnings() }

// Register has r serve prompts/list, prompts/get and the completion of prompts'
// arguments from the set, and send its changes.
func (s *Set) Register(r *dispatch.Router) {
	dispatch.Handle(r, tables.ListPrompts, s.List)
	dispatch.Handle(r, tables.GetPrompt, s.Get)
	dispatch.HandleCompletion(r, s.Complete)
	s.set.Attach(r)
}

// List handles prompts/list: in the order of adding, or with
// [dispatch.Config.PageSize] in that of the names.
func (s *Set) List(ctx context.Context, c *dispatch.Call, params *mcptypes.PaginatedRequestParams) (*mcptypes.ListPromptsResult, error) {
	view := s.set.View()
	page, err := sets.PageOf(ctx, c, view, tables.MethodListPrompts, params.GetCursor(), served.definition)
	if err != nil {
		return nil, err
	}
	prompts, next := page.Result()
	return &mcptypes.ListPromptsResult{Prompts: prompts, NextCursor: next, CacheScope: view.Scope()}, nil
}

// Get handles prompts/get. An unknown prompt is an invalid-params error, and so is
// an argument that is missing, unknown or does not fit its field. Content that the
// peer's revision lacks becomes text.
func (s *Set) Get(ctx context.Context, c *dispatch.Call, params *mcptypes.GetPromptRequestParams) (*mcptypes.GetPromptResult, error) {
	e, err := s.find(ctx, c, params.Name)
	if err == nil {
		err = e.Check(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	return e.Value.serve(ctx, c, params.Arguments)
}

// Complete is for [dispatch.HandleCompletion]. An argument with no completer has no suggestions.
func (s *Set) Complete(ctx context.Context, c *dispatch.Call, ref *mcptypes.PromptReference, params *mcptypes.CompleteRequestParams) (*mcptypes.CompleteResult, error) {
	e, err := s.find(ctx, c, ref.Name)
	if err != nil {
		return nil, err
	}
	return e.Complete(ctx, c, params, nil)
}

func (s *Set) find(ctx context.Context, c *dispatch.Call, name string) (*sets.Entry[served], error) {
	if e := s.set.Find(ctx, c, name); e != nil {
		return e, nil
	}
	return nil, dispatch.Errorf(tables.CodeInvalidParams, "unknown prompt %s", peertext.Quote(name))
}
