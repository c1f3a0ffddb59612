package check

import (
	"bytes"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// A pageKey is the method and cursor that ask for a list's next page.
type pageKey struct {
	method string
	cursor uint64
}

// notePage finds the cacheScope of the page that a request for another follows.
func (c *Conversation) notePage(m *message, r *request) {
	key := pageKey{r.method, hashText(rawjson.Find(m.Params, "cursor"))}
	r.cacheScope = c.pageScopes[key]
	delete(c.pageScopes, key)
}

// checkPage checks that a valid page of a modern list has the cacheScope of the one before.
func (c *Conversation) checkPage(m *message, r *request) {
	if r.cacheScope == "" && !bytes.Contains(m.Result, []byte(`"nextCursor"`)) {
		return
	}
	scope := rawjson.Text(rawjson.Find(m.Result, "cacheScope"))
	if r.cacheScope != "" && scope != r.cacheScope {
		c.errorf(RuleCacheScope, "/result/cacheScope", "is %q, but the page before is %q: give all pages of a list the same", scope, r.cacheScope)
	}
	if cursor := hashText(rawjson.Find(m.Result, "nextCursor")); cursor != 0 {
		putBounded(c.pageScopes, pageKey{r.method, cursor}, scope)
	}
}
