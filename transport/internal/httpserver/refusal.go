package httpserver

import (
	"fmt"
	"net/http"

	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A Refusal answers a request that does not get as far as the router.
type Refusal struct {
	status  int
	message string
}

// Refuse returns a refusal with a message for the client.
func Refuse(status int, format string, args ...any) *Refusal {
	return &Refusal{status, fmt.Sprintf(format, args...)}
}

// RefuseDraining answers once the server has begun to shut down.
func RefuseDraining() *Refusal {
	return Refuse(http.StatusServiceUnavailable, "the server is shutting down")
}

func (r *Refusal) write(out *Response) {
	fault := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: r.message}
	if r.status == http.StatusServiceUnavailable {
		fault.Code = jsonrpc.CodeInternalError
		out.Header().Set("Retry-After", "1")
	}
	frame, _ := jsonrpc.AppendError(nil, jsonrpc.ID{}, fault) // which fails only for bad data
	out.writeJSON(r.status, frame)
}
