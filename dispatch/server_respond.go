package dispatch

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// respond returns the response that carries a handler's result.
func (c *Call) respond(ctx context.Context, dst []byte, params, result codec.Value) ([]byte, error) {
	r, row := c.conn.router, &c.route.row
	if kind, ok := row.ResultOf(result); ok {
		if !kind.Answers(params) {
			return nil, c.unsendable(ctx, fmt.Errorf("the request did not ask for a %s", kind.Type))
		}
		if err := require(c.ClientCapabilities(), clientNeeds(&tables.Row{Capability: kind.Capability, Extension: kind.Extension})); err != nil {
			return nil, err
		}
	}
	frame, err := c.appendResult(dst, r.downgrade(ctx, row, result))
	if err != nil {
		return nil, c.unsendable(ctx, err)
	}
	return frame, nil
}

// unsendable reports a result that cannot be sent, which is the server's fault.
func (c *Call) unsendable(ctx context.Context, cause error) error {
	err := fmt.Errorf("the result of %s cannot be sent: %w", peertext.Quote(c.Method()), cause)
	if r := c.conn.router; !r.hides(err) { // else it is reported as hidden
		r.report(ctx, fmt.Errorf("dispatch: %w", err))
	}
	return err
}

func (c *Call) appendResult(dst []byte, result codec.Value) ([]byte, error) {
	r, row := c.conn.router, &c.route.row
	if raw, ok := result.(*Raw); ok {
		text, err := translateResult(raw.text(), row.Revision)
		if err != nil {
			return nil, err
		}
		result = new(Raw(text))
	}
	if row.Revision.Era() == eras.Legacy {
		return appendResponse(dst, row, c.id, result)
	}
	if row.Cacheable && !c.retried {
		result = r.config.Cache[row.Method].apply(result)
	}
	if r.info == nil {
		return appendResponse(dst, row, c.id, result)
	}
	if identified, ok := c.withServerInfo(result); ok {
		return appendResponse(dst, row, c.id, identified)
	}
	frame, err := appendResponse(dst, row, c.id, result)
	return rawjson.WithDefault(frame, r.info, "result", keyMeta, keyServerInfo), err
}

// withServerInfo returns a result that has serverInfo, in a copy since a handler
// may share its results. It reports false for a _meta that only its text can tell.
func (c *Call) withServerInfo(result codec.Value) (codec.Value, bool) {
	r := c.conn.router
	if common, ok := result.(*mcptypes.CallToolResult); ok && common != nil && common.Meta == nil {
		c.toolResult = *common // with no reflection or allocation
		c.toolResult.Meta = r.infoMeta
		return &c.toolResult, true
	}
	typed, ok := result.(interface {
		GetMeta() *mcptypes.ResultMetaObject
	})
	switch {
	case !ok || isNil(result):
		return nil, false
	case typed.GetMeta() != nil:
		return result, typed.GetMeta().ServerInfo != nil
	}
	copied := shallowCopy(result)
	return copied, setField(copied, fieldMeta, r.infoMeta)
}

// translateResult gives a vendor method's result the members of rev's era.
func translateResult(text []byte, rev eras.Revision) ([]byte, error) {
	const complete = `"complete"`
	if rev.Era() == eras.Modern {
		return rawjson.WithDefault(text, []byte(complete), keyResultType), nil
	}
	switch tag := rawjson.Find(text, keyResultType); {
	case tag == nil:
		return text, nil
	case string(tag) != complete:
		return nil, fmt.Errorf("%s has no %s %s", rev, keyResultType, peertext.Quote(string(tag)))
	}
	for _, path := range features.ModernResultPaths {
		text = rawjson.With(text, nil, path...)
	}
	if string(rawjson.Find(text, keyMeta)) == "{}" {
		text = rawjson.With(text, nil, keyMeta)
	}
	return text, nil
}

// apply returns a copy of the result with the hints that it does not set itself.
func (h CacheHint) apply(result codec.Value) codec.Value {
	if h == (CacheHint{}) || isNil(result) {
		return result
	}
	result = shallowCopy(result)
	if ttl := field[*int64](result, fieldTTL); ttl != nil && *ttl == nil {
		*ttl = new(h.TTL.Milliseconds())
	}
	if scope := field[*mcptypes.CacheScope](result, fieldCacheScope); scope != nil && *scope == nil {
		*scope = nonZero(h.Scope)
	}
	return result
}

func (r *Router) checkHint(method string, h CacheHint) error {
	own, _ := r.table.Lookup(method, r.newestWith(method, tables.Client), tables.Client)
	core, _ := tables.Core().Lookup(method, eras.Latest(), tables.Client)
	switch {
	case !own.Cacheable && !core.Cacheable && r.serves(eras.Modern):
		return fmt.Errorf("Config.Cache names %q, whose result has no cache hints", method)
	case h.TTL < 0:
		return fmt.Errorf("the cache hint of %s has a negative TTL", method)
	case !slices.Contains([]mcptypes.CacheScope{"", mcptypes.CacheScopePrivate, mcptypes.CacheScopePublic}, h.Scope):
		return fmt.Errorf("the cache hint of %s has the unknown scope %q", method, h.Scope)
	}
	return nil
}
