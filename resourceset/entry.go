package resourceset

import (
	"cmp"
	"context"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// An Entry is a resource with its handler, for [Register] or a [Set]. Its methods
// return a copy with one more option.
type Entry struct {
	//lint:ignore U1000 package mcpwire uses its method
	marker
	entry sets.Entry[served]
}

// marker makes an Entry one for mcpwire.NewServer.
type marker = sets.Marker

// VisibleIf hides the resource from each request that the rule refuses: it is not
// listed, and is answered as one that does not exist. Decide by the caller's
// authorization, for a list may not vary by connection.
func (e Entry) VisibleIf(rule func(ctx context.Context, c *dispatch.Call) bool) Entry {
	return Entry{entry: e.entry.VisibleIf(rule)}
}

// Authorize leaves the resource listed, but has the check see each request to read it
// first. An error refuses the request, and is treated as the handler's would be.
func (e Entry) Authorize(check func(ctx context.Context, c *dispatch.Call) error) Entry {
	return Entry{entry: e.entry.Authorize(check)}
}

// Complete has the completer suggest values for one of the template's variables.
func (e Entry) Complete(variable string, completer dispatch.Completer) Entry {
	var names []string
	if pattern := e.entry.Value.pattern; pattern != nil {
		for _, v := range pattern.Variables() {
			names = append(names, v.Name)
		}
	}
	return Entry{entry: e.entry.WithCompleter(variable, names, completer)}
}

// MIMEType sets the media type of the definition, which is also that of contents
// that name none.
func (e Entry) MIMEType(mediaType string) Entry {
	if item := &e.entry.Value; item.resource != nil {
		item.resource = new(*item.resource)
		item.resource.MIMEType = &mediaType
	} else if item.template != nil {
		item.template = new(*item.template)
		item.template.MIMEType = &mediaType
	}
	return e
}

// Cache sets how long, and for whom, a modern client may keep what it reads, in
// place of the hint in [dispatch.Config.Cache]. The handler's result can override
// it. The scope is always private for a resource that not everybody may read.
func (e Entry) Cache(hint dispatch.CacheHint) Entry {
	hint.Scope = cmp.Or(hint.Scope, mcptypes.CacheScopePrivate)
	if hint.TTL < 0 || hint.Scope != mcptypes.CacheScopePrivate && hint.Scope != mcptypes.CacheScopePublic {
		return Entry{entry: e.entry.Fail("the cache hint %+v, whose TTL is negative or scope unknown,", hint)}
	}
	e.entry.Value.cache = &hint
	return e
}

func unwrap(entries []Entry) []sets.Entry[served] {
	inner := make([]sets.Entry[served], len(entries))
	for i, e := range entries {
		inner[i] = e.entry
	}
	return inner
}
