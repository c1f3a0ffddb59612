package dispatch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// refresh mends the stale knowledge that err reveals, if any, and reports whether to send again.
func (c *Client) refresh(ctx context.Context, l *link, req *request, err error) bool {
	row := c.row(req.method, l.Revision, tables.Client)
	switch code := errorCode(err); {
	case errors.Is(err, ErrSessionLost), code == tables.CodeUnsupportedProtocolVersion:
		c.drop(l, err)
		return true
	case code == tables.CodeHeaderMismatch && req.method == tables.MethodCallTool && l.modern():
		return c.relistTools(ctx)
	case !c.carrier.HTTP(): // the server at the end of a pipe stays the same
	case code == tables.CodeMethodNotFound && l.checkExtension(&row) != nil: // so it was not sent
		return l.expiredFor(0) && c.dropIfStale(ctx, l)
	case suggestsStaleLink(l, err) && c.dropIfStale(ctx, l):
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
		if code == tables.CodeInvalidParams || code == tables.CodeMethodNotFound && status == statusNotFound || isModernCode(code) {
			return false
		}
	}
	return isRejection(status)
}

// isRejection reports a status with which servers turn away a message of the other era, or of no session.
func isRejection(status int) bool {
	switch status {
	case statusBadRequest, statusNotFound, statusMethodNotAllowed, statusGone, statusUnprocessable:
		return true
	}
	return false
}

// dropIfStale sends a request that the server cannot refuse while it honours the
// link. If it does refuse, or describes itself differently, the link is dropped.
func (c *Client) dropIfStale(ctx context.Context, l *link) bool {
	check := c.checkSession
	if l.modern() {
		check = c.checkDescription
	}
	if cause := check(ctx, l); cause != nil {
		c.drop(l, cause)
	}
	return l.ctx.Err() != nil
}

// checkSession returns why a legacy link is stale, or nil.
func (c *Client) checkSession(ctx context.Context, l *link) error {
	_, err := exchangeAs(ctx, c, l, tables.Ping, nil)
	if errorCode(err) == tables.CodeUnsupportedProtocolVersion || suggestsStaleLink(l, err) && !errors.Is(err, ErrStreamBroken) {
		return fmt.Errorf("%w: %w", ErrSessionLost, err)
	}
	return nil
}

// checkDescription returns why a modern link is stale, or nil.
func (c *Client) checkDescription(ctx context.Context, l *link) error {
	result, err := exchangeAs(ctx, c, l, tables.Discover, nil)
	switch {
	case err == nil && !reflect.DeepEqual(descriptionOf(result), l.Description):
		return errors.New("dispatch: the server has changed")
	case err == nil:
		l.renew(result)
	case errorCode(err) == tables.CodeUnsupportedProtocolVersion, c.judgeProbe(err) != notLegacy:
		return err
	}
	return nil
}

func descriptionOf(result *mcptypes.DiscoverResult) Description {
	d := Description{Capabilities: result.Capabilities, Instructions: result.GetInstructions()}
	if info := result.Meta.GetServerInfo(); info != nil {
		d.Info = *info
	}
	return d
}

// renew notes how long the server says that its description holds.
func (l *link) renew(result *mcptypes.DiscoverResult) {
	l.expires.Store(new(expiry(result.GetTTLMs())))
}

// expiredFor reports that a modern server's description has been stale for at least so long.
func (l *link) expiredFor(d time.Duration) bool {
	expires := l.expires.Load()
	return expires != nil && time.Since(*expires) >= d
}
