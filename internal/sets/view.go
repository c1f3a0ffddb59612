package sets

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A View is a set at one moment. It never changes.
type View[V Item] struct {
	Entries []*Entry[V] // in the order of adding
	ByKey   []*Entry[V]

	restricted bool // what is listed may depend on who asks
	visible    func(context.Context, *dispatch.Call, V) bool
}

// Get returns the entry with the key, whoever may see it, or nil.
func (v *View[V]) Get(key string) *Entry[V] {
	if i, ok := v.search(key); ok {
		return v.ByKey[i]
	}
	return nil
}

func (v *View[V]) search(key string) (int, bool) {
	return slices.BinarySearchFunc(v.ByKey, key, func(e *Entry[V], key string) int { return cmp.Compare(e.Key, key) })
}

// Shows reports whether the call may see the entry.
func (v *View[V]) Shows(ctx context.Context, c *dispatch.Call, e *Entry[V]) bool {
	return e.shown(ctx, c, v.visible)
}

// HasRule reports whether a rule applies to all the entries.
func (v *View[V]) HasRule() bool { return v.visible != nil }

// Scope returns the cache scope that a list must have, or nil for any. It
// overrides the router's hints, lest a shared cache give one user another's list.
func (v *View[V]) Scope() *mcptypes.CacheScope {
	if v.restricted {
		return new(mcptypes.CacheScopePrivate)
	}
	return nil
}

// PageOf returns the page of a list that a cursor asks for, filled with the entries
// that the call may see. The function gives an entry's definition, or nil if it is in another list.
func PageOf[V Item, D any](ctx context.Context, c *dispatch.Call, v *View[V], list, cursor string, definition func(V) *D) (*Page[D], error) {
	p, err := NewPage[D](c, list, cursor)
	if err != nil {
		return nil, err
	}
	entries := v.Entries
	if p.sorted() {
		start, _ := v.search(p.From)
		entries = v.ByKey[start:]
	}
	p.Fill(func(yield func(string, *D) bool) {
		for _, e := range entries {
			if d := definition(e.Value); d != nil && v.Shows(ctx, c, e) && !yield(e.Key, d) {
				return
			}
		}
	})
	return p, nil
}

// Definitions returns those that the function gives, in the order of adding.
func Definitions[V Item, D any](v *View[V], definition func(V) *D) (all []D) {
	for _, e := range v.Entries {
		if d := definition(e.Value); d != nil {
			all = append(all, *d)
		}
	}
	return all
}
