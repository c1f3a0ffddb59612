package dispatch

import (
	"bytes"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/tables"
)

// resultOf decodes a response. The codec is strict, so this is where the client
// allows for what the specification tells clients to accept.
func (c *Client) resultOf(w *waiter, row *tables.Row) (codec.Value, error) {
	result, err := w.result(*row, w.request.sent, c.Options)
	modern := row.Revision.Era() == eras.Modern
	if _, invalid := err.(*codec.Error); invalid && modern && w.err == nil {
		if text := withResultDefaults(row, w.text); !bytes.Equal(text, w.text) {
			return w.request.reader.decode(*row, w.request.sent, text, c.Options...)
		}
	}
	// Only since 2026-07-28 is "" a cursor. Older servers send it with the last page.
	if row.Paged && !modern && err == nil {
		if next := field[*string](result, fieldNextCursor); next != nil && *next != nil && **next == "" {
			*next = nil
		}
	}
	return result, err
}

// withResultDefaults makes a result complete unless it has another type, and
// stale and private unless it has valid cache hints.
func withResultDefaults(row *tables.Row, result []byte) []byte {
	const complete = `"complete"`
	result = rawjson.WithDefault(result, []byte(complete), keyResultType)
	if !row.Cacheable || string(rawjson.Find(result, keyResultType)) != complete {
		return result
	}
	if ttl := rawjson.Find(result, keyTTL); ttl == nil || bytes.HasPrefix(ttl, []byte("-")) {
		result = rawjson.With(result, []byte("0"), keyTTL)
	}
	return rawjson.WithDefault(result, []byte(`"private"`), keyCacheScope)
}
