package resourceset

import (
	"context"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// maxURIBytes is the longest URI that is matched against templates.
const maxURIBytes = 8 << 10

type entry = sets.Entry[served]

// An index is a view of the set with its templates sorted, the most specific
// first. The order of adding plays no part, so replicas agree.
type index struct {
	view      *sets.View[served]
	templates []*entry
}

// currentIndex sorts the templates only after the set has changed.
func (s *Set) currentIndex() *index {
	view := s.set.View()
	if last := s.index.Load(); last != nil && last.view == view {
		return last
	}
	templates := slices.DeleteFunc(slices.Clone(view.ByKey), func(e *entry) bool { return e.Value.pattern == nil })
	slices.SortStableFunc(templates, func(a, b *entry) int { return b.Value.pattern.Literals() - a.Value.pattern.Literals() })
	current := &index{view, templates}
	s.index.Store(current)
	return current
}

// A resolver finds the entries that URIs belong to, for one request.
type resolver struct {
	*index
	ctx  context.Context
	call *dispatch.Call
}

func (s *Set) resolver(ctx context.Context, c *dispatch.Call) *resolver {
	return &resolver{s.currentIndex(), ctx, c}
}

// find returns the entry that a URI belongs to, or nil if the request may not see
// it. A hidden entry keeps its URIs, so a broader template cannot give them away.
func (r *resolver) find(uri string) (*entry, variables) {
	e, texts := r.owner(uri)
	if e == nil || !r.view.Shows(r.ctx, r.call, e) {
		return nil, nil
	}
	// "a%2Fb" reaches the file "a/b", so a file is judged by the URI under which it is listed.
	if e.Value.files != nil && !r.showsFile(e, e.Value.files.uri(texts[pathVariable][0])) {
		return nil, nil
	}
	if e.Value.pattern != nil && r.belongsToAnother(e, uri, texts) {
		return nil, nil
	}
	return e, texts
}

// belongsToAnother reports whether the usual spelling of the template's URI for these
// values is another entry's. "a%2Fb" gives {+path} the same value as "a/b" does.
func (r *resolver) belongsToAnother(template *entry, uri string, texts variables) bool {
	usual, err := template.Value.pattern.Expand(texts)
	if err != nil || usual == uri {
		return false // there is no other spelling
	}
	owner, _ := r.owner(usual)
	return owner != nil && owner != template
}

func (r *resolver) owner(uri string) (*entry, variables) {
	if e := r.view.Get(dispatch.URIKey(uri)); e != nil && e.Value.resource != nil {
		return e, nil
	}
	if len(uri) > maxURIBytes {
		return nil, nil
	}
	for _, e := range r.templates {
		if texts, ok := e.Value.pattern.Match(uri); ok {
			return e, texts
		}
	}
	return nil, nil
}

// showsFile reports whether the URI belongs to the FS, and the set's rule lets it be seen.
func (r *resolver) showsFile(fsEntry *entry, uri string) bool {
	owner, _ := r.owner(uri)
	return owner == fsEntry && r.view.Shows(r.ctx, r.call, &entry{Value: served{resource: &mcptypes.Resource{URI: uri}}})
}
