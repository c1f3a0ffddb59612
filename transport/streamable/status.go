package streamable

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
)

// A StatusError is an HTTP response that is not a success. A [dispatch.Client]
// returns the JSON-RPC error in its body instead, if there is one, but for the
// statuses 401, 403, 429 and 503: their headers say what to do next.
type StatusError struct {
	StatusCode int
	Header     http.Header
	Body       []byte // the first MiB
}

const maxErrorBody = 1 << 20

func succeeded(resp *http.Response) bool { return resp.StatusCode/100 == 2 }

func statusError(resp *http.Response) *StatusError {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status says enough without it
	return &StatusError{resp.StatusCode, resp.Header, body}
}

// Error returns the status and the start of the body, made safe to print.
func (e *StatusError) Error() string {
	text := fmt.Sprintf("streamable: the server answered %d %s", e.StatusCode, http.StatusText(e.StatusCode))
	if to := e.Header.Get("Location"); to != "" {
		return fmt.Sprintf("%s, to %.200q", text, to)
	}
	if body := bytes.TrimSpace(e.Body); len(body) > 0 {
		return fmt.Sprintf("%s: %#.200q", text, body)
	}
	return text
}

func (e *StatusError) needsHeaders() bool {
	switch e.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return true
	}
	return false
}
