package bearer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
)

// An admission is a request that has passed a [Guard]. As its ResponseWriter, it
// puts a 403 in the place of the response if a handler has required more scope.
type admission struct {
	http.ResponseWriter
	guard *Guard
	token *Token

	mu       sync.Mutex
	required []string
	started  bool
	replaced bool
}

type admissionKey struct{}

// FromContext returns the token of the request, or nil if it passed no [Guard].
// Its Scopes include those that [Config.Implies] adds. Do not change it.
func FromContext(ctx context.Context) *Token {
	if a, ok := ctx.Value(admissionKey{}).(*admission); ok {
		return a.token
	}
	return nil
}

// Principal returns a name that is the same for all of a user's tokens and for
// nobody else's, or "" if the request passed no [Guard]. It is the default of the
// transports' Principal and of the router's State.Principal.
func Principal(ctx context.Context) string { return authctx.Principal(ctx) }

// Require returns an error unless the request's token has the scopes. The HTTP
// response is then a 403 that names them, so that the client can ask its user for
// them and send the request again. So call it before the handler does anything.
//
// Once the response has begun, and over HTTP+SSE, the client gets only the error.
func Require(ctx context.Context, scopes ...string) error {
	a, ok := ctx.Value(admissionKey{}).(*admission)
	switch {
	case !ok:
		return errors.New("bearer: the request has no access token")
	case a.token.HasScopes(scopes...):
		return nil
	}
	if err := checkScopes(scopes); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.required = append(a.required, scopes...)
	return fmt.Errorf("bearer: the access token needs the scope %s", strings.Join(scopes, " "))
}

// start begins the response if it has not begun, and reports whether the body is still wanted.
func (a *admission) start(status int) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.started {
		a.started = status >= http.StatusOK
		// After 202 the reply travels another way, so the request must not be sent again.
		a.replaced = a.started && len(a.required) > 0 && status != http.StatusAccepted
		if a.replaced {
			a.guard.refuse(a.ResponseWriter, insufficientScope(a.required))
		} else {
			a.ResponseWriter.WriteHeader(status)
		}
	}
	return !a.replaced
}

func (a *admission) WriteHeader(status int) { a.start(status) }

func (a *admission) Write(p []byte) (int, error) {
	if !a.start(http.StatusOK) {
		return len(p), nil
	}
	return a.ResponseWriter.Write(p)
}

func (a *admission) FlushError() error {
	a.start(http.StatusOK)
	return http.NewResponseController(a.ResponseWriter).Flush()
}

// Flush is for handlers that look for an [http.Flusher].
func (a *admission) Flush() { a.FlushError() }

func (a *admission) Unwrap() http.ResponseWriter { return a.ResponseWriter }
