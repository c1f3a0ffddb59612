package proxy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// isForClient reports whether a status says that the client must sign in, or wait.
func isForClient(status *streamable.StatusError) bool {
	return slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable}, status.StatusCode)
}

// refusalOf returns the status in err if that is for the client, or nil.
func refusalOf(err error) *streamable.StatusError {
	if status, ok := errors.AsType[*streamable.StatusError](err); ok && isForClient(status) {
		return status
	}
	return nil
}

// errorFor returns what a client is told of err. The server's own responses pass.
// Any other error may name the server's address or files, so only the log has its text.
func (p *Proxy) errorFor(ctx context.Context, c *dispatch.Call, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	if !is[*streamable.StatusError](err) {
		forwarded := dispatch.Forward(err)
		if is[*tables.Interim](forwarded) {
			return forwarded
		}
		if rpc, ok := errors.AsType[*jsonrpc.Error](forwarded); ok && !rpc.Received() {
			if code := p.table.TranslateError(rpc, c.Revision()).Code; code != rpc.Code {
				p.log.once("changed an error code", "from", strconv.FormatInt(rpc.Code, 10), "to", strconv.FormatInt(code, 10), "revision", string(c.Revision()))
			}
			return rpc
		}
	}
	if unwritable, ok := errors.AsType[*codec.Error](err); ok && unwritable.Offset < 0 {
		if unwritable.Pointer == "/params" { // as with the two designs of tasks
			return dispatch.Errorf(tables.CodeMethodNotFound, "the upstream server's revision does not have this %s", c.Method())
		}
		return dispatch.Errorf(tables.CodeInvalidParams, "the upstream server's revision cannot carry the request: %v", unwritable)
	}
	level := slog.LevelError
	if r, refusal := httpRequestOf(ctx), refusalOf(err); r != nil && refusal != nil {
		r.refusal.Store(refusal)
		if refusal.StatusCode == http.StatusUnauthorized {
			level = slog.LevelInfo // which is how every client learns to sign in
		}
	}
	p.log.Log(ctx, level, "request failed", "method", c.Method(), "error", errorText(err))
	return dispatch.Errorf(tables.CodeInternalError, "the upstream server %s", describeFailure(err))
}

// describeFailure says what the server did, in words that give away nothing about it.
func describeFailure(err error) string {
	status, overHTTP := errors.AsType[*streamable.StatusError](err)
	invalid, isInvalid := errors.AsType[*codec.Error](err)
	switch {
	case overHTTP:
		return fmt.Sprint("answered ", status.StatusCode, " ", http.StatusText(status.StatusCode))
	case err == errTimeout, errors.Is(err, context.DeadlineExceeded):
		return "did not answer in time"
	case isInvalid:
		return "sent an invalid response: " + invalid.Error()
	case is[*jsonrpc.Error](err):
		return "refused the proxy's headers or revision"
	}
	return "could not be reached, or broke off"
}

// withoutURL takes the URL out of an error, for it may hold credentials.
func withoutURL(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return errors.New(strings.ReplaceAll(err.Error(), withURL.Error(), withURL.Err.Error()))
	}
	return err
}

// errorText is what the log says of an error.
func errorText(err error) string { return withoutURL(err).Error() }
