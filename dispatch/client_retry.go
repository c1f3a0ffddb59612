package dispatch

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/codec"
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
		case errors.Is(err, ErrStreamBroken) && c.carrier.HTTP() && sends < maxSends: // a handshake is safe to repeat
			if err := c.sleep(ctx, backOff(sends-1)); err != nil {
				return err
			}
			continue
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
