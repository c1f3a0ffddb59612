package resourceset

import (
	"context"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// maxURIBytes is the longest URI that is matched against templates.
const maxURIBytes = 8 << 10

type entry = sets.Entry[served]

// A viewer is the set as one request sees it.
type viewer struct {
	ctx  context.Context
	call *dispatch.Call
	view *sets.View[served]
	// templates returns all of them, the most specific first. The order of adding
	// plays no part, so replicas agree.
	templates func() []*entry
}

func (s *Set) viewer(ctx context.Context, c *dispatch.Call) *viewer {
	view := s.set.View()
	return &viewer{ctx, c, view, sync.OnceValue(func() (templates []*entry) {
		for _, e := range view.ByKey {
			if e.Value.pattern != nil {
				templates = append(templates, e)
			}
		}
		slices.SortStableFunc(templates, func(a, b *entry) int { return b.Value.pattern.Literals() - a.Value.pattern.Literals() })
		return templates
	})}
}

// find returns the entry that a URI belongs to, or nil if the request may not see
// it. A hidden entry keeps its URIs, so a broader template cannot give them away.
func (v *viewer) find(uri string) (*entry, variables) {
	e, texts := v.owner(uri)
	if e == nil || !v.view.Shows(v.ctx, v.call, e) {
		return nil, nil
	}
	// "a%2Fb" reaches the file "a/b", so a file is judged by the URI under which it is listed.
	if e.Value.files != nil && !v.showsFile(e, e.Value.files.uri(texts[pathVariable][0])) {
		return nil, nil
	}
	if e.Value.pattern != nil && v.belongsToAnother(e, texts) {
		return nil, nil
	}
	return e, texts
}

// belongsToAnother reports whether the usual spelling of the template's URI for these
// values is another entry's. "a%2Fb" gives {+path} the same value as "a/b" does.
func (v *viewer) belongsToAnother(template *entry, texts variables) bool {
	usual, err := template.Value.pattern.Expand(texts)
	if err != nil {
		return false // there is no other spelling
	}
	owner, _ := v.owner(usual)
	return owner != nil && owner != template
}

func (v *viewer) owner(uri string) (*entry, variables) {
	if e := v.view.Get(dispatch.URIKey(uri)); e != nil && e.Value.resource != nil {
		return e, nil
	}
	if len(uri) > maxURIBytes {
		return nil, nil
	}
	for _, e := range v.templates() {
		if texts, ok := e.Value.pattern.Match(uri); ok {
			return e, texts
		}
	}
	return nil, nil
}

// showsFile reports whether the URI belongs to the FS, and the set's rule lets it be seen.
func (v *viewer) showsFile(fsEntry *entry, uri string) bool {
	owner, _ := v.owner(uri)
	return owner == fsEntry && v.passesRule(uri)
}

func (v *viewer) passesRule(uri string) bool {
	return v.view.Shows(v.ctx, v.call, &entry{Value: served{resource: &mcptypes.Resource{URI: uri}}})
}
