package streamable

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/mcpwire/mcpwire/transport/internal/httpclient"
)

// A StatusError is an HTTP response that is not a success. Find it with
// errors.As in what a [dispatch.Client] returns. The client returns a plain
// *jsonrpc.Error instead if the body is the request's own response, unless the
// status is 401, 403, 429 or 503: their headers say what to do next.
type StatusError struct {
	StatusCode int
	Header     http.Header
	Body       []byte // the first MiB
}

func statusError(resp *http.Response) *StatusError {
	return &StatusError{resp.StatusCode, resp.Header, httpclient.ErrorBody(resp)}
}

// Error returns the status and the start of the body, made safe to print.
func (e *StatusError) Error() string {
	text := fmt.Sprintf("the server answered %d %s", e.StatusCode, http.StatusText(e.StatusCode))
	if to := e.Header.Get("Location"); to != "" {
		return fmt.Sprintf("%s, to %.200q", text, to)
	}
	if body := bytes.TrimSpace(e.Body); len(body) > 0 {
		return fmt.Sprintf("%s: %#.200q", text, body)
	}
	return text
}

// HTTPStatus returns StatusCode, for packages that do not link net/http.
func (e *StatusError) HTTPStatus() int { return e.StatusCode }

// RetryAfter returns how long the header Retry-After asks the client to wait,
// or zero if there is no such header or its time has passed.
func (e *StatusError) RetryAfter() time.Duration {
	value := e.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

func (e *StatusError) needsHeaders() bool {
	switch e.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return true
	}
	return false
}
