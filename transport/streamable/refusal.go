package streamable

import (
	"fmt"
	"net/http"

	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A refusal answers a request that does not get as far as the router.
type refusal struct {
	status  int
	message string
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

func refuseDraining() *refusal {
	return refuse(http.StatusServiceUnavailable, "the server is shutting down")
}

func (r *refusal) write(out *response) {
	fault := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: r.message}
	if r.status == http.StatusServiceUnavailable {
		fault.Code = jsonrpc.CodeInternalError
		out.w.Header().Set("Retry-After", "1")
	}
	frame, _ := jsonrpc.AppendError(nil, jsonrpc.ID{}, fault) // which fails only for bad data
	out.writeJSON(r.status, frame)
}
