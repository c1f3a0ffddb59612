package dispatch

import (
	"bytes"
	lru "container/list"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// CacheConfig sets up a client's cache of the results that carry cache hints.
// A result is kept for its ttlMs, or until a notification says that it has changed.
type CacheConfig struct {
	// MaxBytes bounds the cache, which drops what was used longest ago. Zero turns it off.
	MaxBytes int
	// Principal names the credentials that a request is sent with. A private result
	// is then served only under the same name. It is required if the client's
	// credentials differ from request to request, or can become another user's.
	Principal func(ctx context.Context) string
}

// WithoutCache asks the server even if the cache has a fresh result, which the answer replaces.
func WithoutCache() RequestOption { return func(r *request) { r.refetch = true } }

const (
	// maxCacheTTL keeps a careless hint from outlasting many deployments.
	maxCacheTTL = 24 * time.Hour
	// cacheEntryOverhead is about what an entry costs besides its text.
	cacheEntryOverhead = 256
)

// A resultCache keeps results as text, so that each caller gets a value of its own.
type resultCache struct {
	config CacheConfig

	mu      sync.Mutex
	entries map[cacheKey]*lru.Element
	byUse   lru.List // of *cacheEntry, the last used first
	size    int
	// generation counts invalidations. A result that was under way during one may be stale.
	generation uint64
}

type cacheKey struct {
	method    string
	params    string
	public    bool
	principal string // empty if public
}

func (k cacheKey) asPublic() cacheKey {
	return cacheKey{method: k.method, params: k.params, public: true}
}

type cacheEntry struct {
	key     cacheKey
	uri     string // the URIKey of the resource that was read, if any
	text    []byte
	expires time.Time
}

func (e *cacheEntry) size() int {
	return len(e.key.params) + len(e.key.principal) + len(e.uri) + cap(e.text) + cacheEntryOverhead
}

// exchangeCached is exchange, by way of the cache if the result may be kept.
func (c *Client) exchangeCached(ctx context.Context, l *link, req *request) (codec.Value, error) {
	if c.cache.config.MaxBytes <= 0 {
		return c.exchange(ctx, l, req)
	}
	row := c.row(req.method, l.Revision, tables.Client)
	key, ok := c.cache.keyOf(ctx, &row, req)
	if !ok {
		return c.exchange(ctx, l, req)
	}
	entry, generation := c.cache.find(key)
	if entry != nil && !req.refetch && ctx.Err() == nil {
		if result, err := req.reader.decode(row, req.params, entry.text, c.Options...); err == nil {
			// Whoever passes the result on must not renew its life.
			setField(result, fieldTTL, new(max(time.Until(entry.expires).Milliseconds(), 0)))
			return result, nil
		}
	}
	result, err := c.exchange(ctx, l, req)
	switch {
	case err == nil:
		c.cache.store(key, newCacheEntry(key, &row, result), generation)
	case row.Paged && errorCode(err) == tables.CodeInvalidParams: // so the cached pages' cursors may be bad
		c.cache.removeIf(func(e *cacheEntry) bool { return e.key.method == req.method })
	}
	return result, err
}

// keyOf returns a request's private key, and reports whether its result may be kept.
func (rc *resultCache) keyOf(ctx context.Context, row *tables.Row, req *request) (cacheKey, bool) {
	if !row.Cacheable {
		return cacheKey{}, false
	}
	params, err := withMeta(req.params, func(meta *mcptypes.RequestMetaObject) {
		meta.ProgressToken, meta.ClientCapabilities = nil, req.capabilities
	})
	if err != nil {
		return cacheKey{}, false
	}
	text, err := genrt.MarshalJSON(params)
	if err != nil || rawjson.Find(text, keyInputResponses) != nil || rawjson.Find(text, keyRequestState) != nil {
		return cacheKey{}, false
	}
	for _, name := range traceKeys() {
		text = rawjson.With(text, nil, keyMeta, name)
	}
	if string(rawjson.Find(text, keyMeta)) == "{}" {
		text = rawjson.With(text, nil, keyMeta)
	}
	key := cacheKey{method: req.method, params: string(text)}
	if rc.config.Principal != nil {
		key.principal = rc.config.Principal(ctx)
	}
	return key, true
}

// newCacheEntry returns nil for a result that is stale at once.
func newCacheEntry(key cacheKey, row *tables.Row, result codec.Value) *cacheEntry {
	ttl := field[*int64](result, fieldTTL)
	if ttl == nil || *ttl == nil || **ttl <= 0 {
		return nil
	}
	text, err := row.AppendResult(nil, result)
	if err != nil { // it has what only lenient decoding takes
		return nil
	}
	if rawjson.Text(rawjson.Find(text, keyCacheScope)) == string(mcptypes.CacheScopePublic) {
		key = key.asPublic()
	}
	return &cacheEntry{
		key:     key,
		uri:     URIKey(rawjson.Text(rawjson.Find([]byte(key.params), "uri"))),
		text:    bytes.Clone(text),
		expires: expiry(**ttl),
	}
}

// expiry returns when a result that has just come with that ttlMs is stale.
func expiry(ttlMs int64) time.Time {
	return time.Now().Add(time.Duration(min(ttlMs, maxCacheTTL.Milliseconds())) * time.Millisecond)
}

// find returns the fresh entry for a private key, or nil.
func (rc *resultCache) find(key cacheKey) (found *cacheEntry, generation uint64) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	for _, key := range []cacheKey{key, key.asPublic()} {
		if element := rc.entries[key]; element != nil {
			if entry := element.Value.(*cacheEntry); time.Now().Before(entry.expires) {
				rc.byUse.MoveToFront(element)
				return entry, rc.generation
			}
			rc.remove(key)
		}
	}
	return nil, rc.generation
}

// store replaces what is kept for a private key with the entry, which may be nil.
func (rc *resultCache) store(key cacheKey, entry *cacheEntry, generation uint64) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	rc.remove(key)
	rc.remove(key.asPublic())
	if entry == nil || generation != rc.generation || entry.size() > rc.config.MaxBytes {
		return
	}
	for rc.size+entry.size() > rc.config.MaxBytes {
		rc.remove(rc.byUse.Back().Value.(*cacheEntry).key)
	}
	if rc.entries == nil {
		rc.entries = map[cacheKey]*lru.Element{}
	}
	rc.entries[entry.key] = rc.byUse.PushFront(entry)
	rc.size += entry.size()
}

// remove needs the lock.
func (rc *resultCache) remove(key cacheKey) {
	if element := rc.entries[key]; element != nil {
		rc.size -= rc.byUse.Remove(element).(*cacheEntry).size()
		delete(rc.entries, key)
	}
}

func (rc *resultCache) removeIf(stale func(*cacheEntry) bool) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	rc.generation++
	for key, element := range rc.entries {
		if stale(element.Value.(*cacheEntry)) {
			rc.remove(key)
		}
	}
}

func (rc *resultCache) clear() { rc.removeIf(func(*cacheEntry) bool { return true }) }

// invalidate drops what a notification makes stale.
func (rc *resultCache) invalidate(method string, params codec.Value) {
	if rc.config.MaxBytes <= 0 {
		return
	}
	switch p := params.(type) {
	case *mcptypes.SubscriptionsAcknowledgedNotificationParams:
		rc.clear() // changes up to now were not reported
	case *mcptypes.ResourceUpdatedNotificationParams:
		// A resource changes with its parts, and they may with it.
		uri := URIKey(p.URI)
		rc.removeIf(func(e *cacheEntry) bool {
			return e.uri != "" && (strings.HasPrefix(uri, e.uri) || strings.HasPrefix(e.uri, uri))
		})
	default:
		// notifications/tools/list_changed is about tools/list, and so on.
		if family, ok := strings.CutSuffix(strings.TrimPrefix(method, "notifications/"), "list_changed"); ok {
			rc.removeIf(func(e *cacheEntry) bool { return strings.HasPrefix(e.key.method, family) })
		}
	}
}
