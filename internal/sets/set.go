// Package sets is what toolset, promptset and resourceset share: entries that
// change while they are served, who may use them, and paging.
package sets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/tables"
)

// A Set is entries by key. The zero Set is empty, and it is safe for concurrent use.
type Set[V Item] struct {
	routers

	mu      sync.RWMutex
	byKey   map[string]*Entry[V]
	added   int // how many keys were ever added
	visible func(context.Context, *dispatch.Call, V) bool
	view    *View[V] // nil after a change, so that many changes cost one sort
}

// Add adds all of the entries or, if any is faulty, none. It refuses a key that
// the set has unless it may replace that entry, whose place the new one takes.
func (s *Set[V]) Add(entries []Entry[V], replace bool) error {
	if err := s.add(entries, replace); err != nil || len(entries) == 0 {
		return err
	}
	for _, e := range entries {
		s.report(e.Warnings...)
	}
	s.Publish(kindOf[V]().Changed, nil)
	return nil
}

func (s *Set[V]) add(entries []Entry[V], replace bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	kind, seen := kindOf[V](), map[string]bool{}
	var faults []error
	for i, e := range entries {
		switch {
		case e.err != nil:
			faults = append(faults, e.err)
		case !e.made:
			faults = append(faults, fmt.Errorf("%s: entry %d is empty; make it with Handle", kind.Package, i))
		case seen[e.Key] || !replace && s.byKey[e.Key] != nil:
			faults = append(faults, fmt.Errorf("%s: two %ss are named %q", kind.Package, kind.Noun, e.Key))
		default:
			seen[e.Key] = true
		}
	}
	if faults != nil {
		return errors.Join(faults...)
	}
	if s.byKey == nil {
		s.byKey = make(map[string]*Entry[V], len(entries))
	}
	for _, e := range entries {
		s.added++
		e.place = s.added
		if old := s.byKey[e.Key]; old != nil {
			e.place = old.place
		}
		s.byKey[e.Key] = &e
	}
	s.view = nil
	return nil
}

// Remove removes the entries with those keys, and reports whether there was any.
func (s *Set[V]) Remove(keys []string) (removed bool) {
	s.mu.Lock()
	for _, key := range keys {
		if s.byKey[key] != nil {
			delete(s.byKey, key)
			s.view, removed = nil, true
		}
	}
	s.mu.Unlock()
	if removed {
		s.Publish(kindOf[V]().Changed, nil)
	}
	return removed
}

// VisibleIf adds a rule that every entry must pass.
func (s *Set[V]) VisibleIf(rule func(context.Context, *dispatch.Call, V) bool) {
	s.mu.Lock()
	earlier := s.visible
	s.visible = func(ctx context.Context, c *dispatch.Call, v V) bool {
		return (earlier == nil || earlier(ctx, c, v)) && rule(ctx, c, v)
	}
	s.view = nil
	s.mu.Unlock()
	s.Publish(kindOf[V]().Changed, nil)
}

// Find returns the entry with the key, or nil if there is none that the call may see.
func (s *Set[V]) Find(ctx context.Context, c *dispatch.Call, key string) *Entry[V] {
	s.mu.RLock()
	e, rule := s.byKey[key], s.visible
	s.mu.RUnlock()
	if e == nil || !e.shown(ctx, c, rule) {
		return nil
	}
	return e
}

// View returns the set as it is now.
func (s *Set[V]) View() *View[V] {
	s.mu.RLock()
	view := s.view
	s.mu.RUnlock()
	if view != nil {
		return view
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.view == nil {
		sorted := slices.SortedFunc(maps.Values(s.byKey), func(a, b *Entry[V]) int { return cmp.Compare(a.Key, b.Key) })
		s.view = &View[V]{
			Entries:    slices.SortedFunc(slices.Values(sorted), func(a, b *Entry[V]) int { return a.place - b.place }),
			restricted: s.visible != nil || slices.ContainsFunc(sorted, func(e *Entry[V]) bool { return e.visible != nil }),
			ByKey:      sorted,
			visible:    s.visible,
		}
	}
	return s.view
}

// Warnings returns those of all the entries.
func (s *Set[V]) Warnings() (warnings []error) {
	for _, e := range s.View().Entries {
		warnings = append(warnings, e.Warnings...)
	}
	return warnings
}

// Attach has r advertise and send the set's changes, and report its warnings.
func (s *Set[V]) Attach(r *dispatch.Router) {
	changed, _ := r.Table().Lookup(kindOf[V]().Changed.Method(), slices.Max(r.Revisions()), tables.Server)
	r.DeclareCapability(changed.Capability.Path)
	s.attach(r)
	report(r, s.Warnings())
}
