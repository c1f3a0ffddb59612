package tasks

import (
	"context"
	"errors"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	// maxOutages is how often in a row a request is sent again to a server that is failing.
	maxOutages = 5
	maxBackOff = 30 * time.Second
)

// The HTTP statuses after which a request is sent again. This package does not link net/http.
const (
	httpTooManyRequests = 429
	httpBadGateway      = 502
	httpGatewayTimeout  = 504
)

// A statusError is a *streamable.StatusError.
type statusError interface {
	error
	HTTPStatus() int
	RetryAfter() time.Duration
}

// doWithRetries sends a request that is safe to repeat. The task goes on while its
// server limits the rate of requests or restarts, so neither is a reason to give it up.
func doWithRetries[P, R codec.Value](ctx context.Context, to dispatch.Peer, pause time.Duration, m tables.Request[P, R], params P, opts ...dispatch.RequestOption) (R, error) {
	for outages := 0; ; pause = max(pause, min(2*pause, maxBackOff)) {
		result, err := dispatch.Do(ctx, to, m, params, opts...)
		var status int
		var asked time.Duration
		if refusal, ok := errors.AsType[statusError](err); ok {
			status, asked = refusal.HTTPStatus(), min(refusal.RetryAfter(), maxInterval)
		}
		switch {
		case status == httpTooManyRequests:
			outages = 0
		case outages < maxOutages && isOutage(status, err):
			outages++
		default:
			return result, err
		}
		if err := sleep(ctx, max(pause, asked)); err != nil {
			return result, err
		}
	}
}

func isOutage(status int, err error) bool {
	rpc, _ := errors.AsType[*jsonrpc.Error](err)
	return status >= httpBadGateway && status <= httpGatewayTimeout || errors.Is(err, dispatch.ErrStreamBroken) || rpc != nil && rpc.Code == tables.CodeInternalError
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
