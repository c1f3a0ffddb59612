package dispatch

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// WithIdempotent says that the server may safely serve the request twice, so the
// client sends it again after [ErrStreamBroken]. The client knows that of the
// core methods that only read, and of the tools that it has listed with
// readOnlyHint or idempotentHint.
func WithIdempotent() RequestOption { return func(r *request) { r.idempotent = true } }

const (
	// maxSends is how often one request is sent in all, whatever made it fail.
	maxSends = 4
	// maxBackOff bounds the pause before a restart or a new subscription.
	maxBackOff = 30 * time.Second
)

// backOff returns the pause after so many earlier failures in a row. It doubles
// from about 100 ms, and is random so that clients do not return all at once.
func backOff(failures int) time.Duration {
	pause := min(100*time.Millisecond<<min(failures, 16), maxBackOff)
	return pause/2 + rand.N(pause/2)
}

func (c *Client) sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-c.ctx.Done():
		return context.Cause(c.ctx)
	}
}

// withRetries calls send with a link. It does so again if the server did not
// serve the message because this client's knowledge of it was stale, and after
// a broken connection if that is safe.
func (c *Client) withRetries(ctx context.Context, req *request, send func(*link) error) error {
	refreshed := false
	for sends := 1; ; sends++ {
		l, err := c.connect(ctx)
		switch {
		case err != nil:
			return err
		case c.ctx.Err() != nil:
			return context.Cause(c.ctx)
		}
		err = send(l)
		switch {
		case err == nil, ctx.Err() != nil, c.ctx.Err() != nil, sends == maxSends:
		case errors.Is(err, errNotSent):
			continue
		case errors.Is(err, ErrStreamBroken):
			if c.isIdempotent(l, req) {
				if err := c.sleep(ctx, backOff(sends-1)); err != nil {
					return err
				}
				continue
			}
		case !refreshed && c.refresh(ctx, l, req, err):
			refreshed = true
			continue
		}
		return forCaller(err)
	}
}

func (c *Client) isIdempotent(l *link, req *request) bool {
	if call, ok := req.sent.(*mcptypes.CallToolRequestParams); ok {
		_, listed := l.idempotentTools.Load(call.Name)
		return listed || req.idempotent
	}
	row := c.row(req.method, l.Revision, tables.Client)
	otherReads := []string{tables.MethodPing, tables.MethodReadResource, tables.MethodGetPrompt, tables.MethodComplete, tables.MethodGetTask, tables.MethodGetTaskPayload}
	return req.idempotent || row.Cacheable || row.Paged || slices.Contains(otherReads, req.method)
}

// learnIdempotentTools notes a page of tools. The first replaces all that is known.
func (l *link) learnIdempotentTools(params codec.Value, page *mcptypes.ListToolsResult) {
	if asked, _ := params.(*mcptypes.PaginatedRequestParams); asked == nil || asked.Cursor == nil {
		l.idempotentTools.Clear()
	}
	for i := range page.Tools {
		if tool := &page.Tools[i]; tool.Annotations.GetReadOnlyHint() || tool.Annotations.GetIdempotentHint() {
			l.idempotentTools.Store(strings.Clone(tool.Name), nil) // the name would keep the page's memory
		}
	}
}

// refresh mends the stale knowledge that err reveals, if any, and reports whether to send again.
func (c *Client) refresh(ctx context.Context, l *link, req *request, err error) bool {
	switch code := errorCode(err); {
	case errors.Is(err, ErrSessionLost), code == tables.CodeUnsupportedProtocolVersion:
		c.drop(l, err)
		return true
	case code == tables.CodeHeaderMismatch && req.method == tables.MethodCallTool && l.modern():
		return c.relistTools(ctx)
	case c.carrier.HTTP() && suggestsStaleLink(l, err) && c.dropIfStale(ctx, l):
		// With a status of success, the error may have come from a handler that ran.
		return httpStatus(err) != 0 || c.isIdempotent(l, req)
	}
	return false
}

// suggestsStaleLink reports that err may be how a server of the other era, or one
// that has forgotten the session, turns a request away. Servers differ too much to be sure.
func suggestsStaleLink(l *link, err error) bool {
	status, code := httpStatus(err), errorCode(err)
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok && rpc.Received() {
		text := strings.ToLower(rpc.Message)
		if strings.Contains(text, "protocol version") || strings.Contains(text, "session") || strings.Contains(text, "initializ") {
			return status == 0 || isRejection(status)
		}
		if l.modern() && status == 0 {
			return code == tables.CodeMethodNotFound // which a modern server sends with 404
		}
	}
	if refusal, ok := err.(*httpRefusal); ok && refusal.hasID && l.modern() {
		// These are a modern server's everyday refusals.
		if code == tables.CodeInvalidParams || code == tables.CodeMethodNotFound && status == httpNotFound || isModernCode(code) {
			return false
		}
	}
	return isRejection(status)
}

func isRejection(status int) bool {
	return status == httpBadRequest || status == httpNotFound || status == httpMethodNotAllowed
}

// dropIfStale sends a request that the server cannot refuse while it honours the
// link. If it does refuse, the link is dropped.
func (c *Client) dropIfStale(ctx context.Context, l *link) bool {
	var err error
	var stale bool
	if l.modern() {
		_, err = exchangeAs(ctx, c, l, tables.Discover, nil)
		stale = err != nil && c.judgeProbe(err) == surelyLegacy
	} else {
		_, err = exchangeAs(ctx, c, l, tables.Ping, nil)
		stale = isRejection(httpStatus(err)) && !errors.Is(err, ErrStreamBroken)
		err = fmt.Errorf("%w: %w", ErrSessionLost, err)
	}
	if stale || errorCode(err) == tables.CodeUnsupportedProtocolVersion {
		c.drop(l, err)
	}
	return l.ctx.Err() != nil
}
