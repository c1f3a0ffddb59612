package resourceset

import (
	"context"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Set is resources that are ready to serve. The zero Set is empty. It is safe for
// concurrent use, and may change while any number of routers serve it.
type Set struct {
	set   sets.Set[served]
	index atomic.Pointer[index]
}

// New returns the set of the entries. The error names every faulty definition
// and every URI or template that is used twice.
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

// Add adds the entries and tells subscribers. If any is faulty, or its URI or template is
// taken, it adds none.
func (s *Set) Add(entries ...Entry) error { return s.set.Add(unwrap(entries), false) }

// Replace is like [Set.Add], but an entry takes the place of one with its URI or
// template. Those who subscribe to a fixed resource are told that it has changed.
func (s *Set) Replace(entries ...Entry) error {
	if err := s.set.Add(unwrap(entries), true); err != nil {
		return err
	}
	for _, e := range entries {
		if fixed := e.entry.Value.resource; fixed != nil {
			s.Updated(fixed.URI)
		}
	}
	return nil
}

// Updated tells those who subscribe to the URI that its contents have changed.
// Clients can subscribe if [dispatch.Config.Capabilities] has resources.subscribe.
func (s *Set) Updated(uri string) {
	s.set.Publish(tables.ResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: uri})
}

// Remove removes the resources with those URIs or templates, tells subscribers, and reports
// whether there was any. Requests that are under way run to their end.
func (s *Set) Remove(uris ...string) bool {
	var keys []string
	for _, uri := range uris {
		keys = append(keys, uri, dispatch.URIKey(uri)) // as a template, and as a resource
	}
	return s.set.Remove(keys)
}

// VisibleIf is like [Entry.VisibleIf] for every resource that the set has or gets.
// The rule is given the URI of a fixed resource or of a file, or the text of a
// template. A file is visible only if its FS's template is too.
func (s *Set) VisibleIf(rule func(ctx context.Context, c *dispatch.Call, uri string) bool) {
	s.set.VisibleIf(func(ctx context.Context, c *dispatch.Call, item served) bool {
		return rule != nil && rule(ctx, c, item.address())
	})
}

// Definitions returns the fixed resources, whoever may see them, in the order of
// adding. What their members point to must not be changed.
func (s *Set) Definitions() []mcptypes.Resource {
	return sets.Definitions(s.set.View(), served.definition)
}

// Warnings returns the faults that do not keep resources from being served. A router
// that serves the set reports them to its [dispatch.WireConfig.OnError].
func (s *Set) Warnings() []error { return s.set.Warnings() }

// TemplateDefinitions is like [Set.Definitions] for the templates, among them that of each [FS].
func (s *Set) TemplateDefinitions() []mcptypes.ResourceTemplate {
	return sets.Definitions(s.set.View(), served.templateDefinition)
}

// Register has r serve both lists, resources/read and the completion of templates'
// variables from the set, and send its changes to those who may see them.
func (s *Set) Register(r *dispatch.Router) {
	dispatch.Handle(r, tables.ListResources, s.List)
	dispatch.Handle(r, tables.ListResourceTemplates, s.ListTemplates)
	dispatch.Handle(r, tables.ReadResource, s.Read)
	dispatch.HandleCompletion(r, s.Complete)
	r.OnSubscribe(s.narrowSubscription)
	s.set.Attach(r)
}
