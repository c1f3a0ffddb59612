package sets

import (
	"context"
	"slices"
	"sync"
	"weak"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/tables"
)

// routers are those that serve a set. They are held weakly, for a program may
// make one for each tenant or session from a set that lasts.
type routers struct {
	mu  sync.Mutex
	all []weak.Pointer[dispatch.Router]
}

func (rs *routers) attach(r *dispatch.Router) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if len(rs.all) == cap(rs.all) {
		rs.all = slices.DeleteFunc(rs.all, func(p weak.Pointer[dispatch.Router]) bool { return p.Value() == nil })
		rs.all = slices.Grow(rs.all, len(rs.all))
	}
	rs.all = append(rs.all, weak.Make(r))
}

func (rs *routers) live() (live []*dispatch.Router) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for _, p := range rs.all {
		if r := p.Value(); r != nil {
			live = append(live, r)
		}
	}
	return live
}

// Publish sends a change notification to the subscribers of every router.
func (rs *routers) Publish(m tables.Descriptor, params codec.Value) {
	for _, r := range rs.live() {
		if err := r.Publish(context.Background(), m.Method(), params); err != nil {
			report(r, []error{err})
		}
	}
}

func (rs *routers) report(errs ...error) {
	if len(errs) > 0 {
		for _, r := range rs.live() {
			report(r, errs)
		}
	}
}

// report leaves out the warnings about revisions that r does not serve.
func report(r *dispatch.Router, errs []error) {
	for _, err := range errs {
		if w, ok := err.(revisionWarning); !ok || slices.Contains(r.Revisions(), w.revision) {
			r.OnError(context.Background(), err)
		}
	}
}
