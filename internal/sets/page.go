package sets

import (
	"cmp"
	"encoding/base64"
	"iter"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/tables"
)

// A Page is one answer to a list request, being put together.
//
// A paged list is in the order of its keys, and a cursor holds the last key that
// was sent. So it means the same to every replica, and after any change.
type Page[D any] struct {
	From string // the least key that the page may hold

	prefix string // of a cursor: the format's version, and the list
	size   int
	items  []keyed[D]
}

type keyed[D any] struct {
	key        string
	definition *D
}

// NewPage returns the empty page of the named list that a cursor, or "", asks for.
func NewPage[D any](c *dispatch.Call, list, cursor string) (*Page[D], error) {
	p := &Page[D]{prefix: "1 " + list + " ", size: c.PageSize()}
	if cursor != "" {
		text, err := base64.RawURLEncoding.DecodeString(cursor)
		last, ok := strings.CutPrefix(string(text), p.prefix)
		if err != nil || !ok {
			return nil, dispatch.Errorf(tables.CodeInvalidParams, "unknown cursor %s: it is not from %s", peertext.Quote(cursor), list)
		}
		p.From = last + "\x00"
	}
	return p, nil
}

func (p *Page[D]) sorted() bool { return p.size > 0 || p.From != "" }

// Fill takes as much as could be needed from a source of keys and definitions,
// which starts at From and is in the order of its keys if the list is paged.
func (p *Page[D]) Fill(source iter.Seq2[string, *D]) {
	taken := 0
	for key, definition := range source {
		p.items = append(p.items, keyed[D]{key, definition})
		if taken++; p.size > 0 && taken > p.size { // one more shows that there is a next page
			return
		}
	}
}

// Result returns the page's definitions, and the cursor of the next if there is one.
func (p *Page[D]) Result() (definitions []D, next *string) {
	items := p.items
	if p.sorted() {
		slices.SortFunc(items, func(a, b keyed[D]) int { return cmp.Compare(a.key, b.key) })
	}
	if p.size > 0 && len(items) > p.size {
		items = items[:p.size]
		next = new(base64.RawURLEncoding.EncodeToString([]byte(p.prefix + items[p.size-1].key)))
	}
	definitions = make([]D, len(items))
	for i := range items {
		definitions[i] = *items[i].definition
	}
	return definitions, next
}
