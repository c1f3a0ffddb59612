// Package httpserver holds what the handlers of both HTTP transports share: the
// checks of Host and Origin, the limits, and the writing of bodies and events.
package httpserver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// Options are those that both transports document under the same names.
type Options struct {
	Hosts, Origins            []string
	Principal                 func(ctx context.Context) string
	MaxSessions, SessionBytes int
	SessionsPerPrincipal      int
	MaxBytes                  int
	KeepAlive, WriteTimeout   time.Duration
}

// A Gate checks requests before they reach a router. Its Options have their defaults.
type Gate struct {
	Options
	origins originPolicy
}

// NewGate fails if an option is not valid.
func NewGate(opts Options) (*Gate, error) {
	if min(opts.MaxSessions, opts.SessionBytes, opts.SessionsPerPrincipal, opts.MaxBytes) < 0 || min(opts.KeepAlive, opts.WriteTimeout) < 0 {
		return nil, errors.New("MaxSessions, SessionBytes, SessionsPerPrincipal, MaxBytes, KeepAlive and WriteTimeout must not be negative")
	}
	origins, err := newOriginPolicy(opts.Hosts, opts.Origins)
	if err != nil {
		return nil, err
	}
	if opts.Principal == nil {
		opts.Principal = authctx.Principal
	}
	opts.MaxSessions = cmp.Or(opts.MaxSessions, 10_000)
	opts.SessionBytes = cmp.Or(opts.SessionBytes, 64<<20)
	opts.MaxBytes = cmp.Or(opts.MaxBytes, codec.DefaultMaxBytes)
	opts.KeepAlive = cmp.Or(opts.KeepAlive, 15*time.Second)
	opts.WriteTimeout = cmp.Or(opts.WriteTimeout, time.Minute)
	return &Gate{opts, origins}, nil
}

// Serve checks Host and Origin, answers a browser's preflight for the methods,
// and passes any other request to serve.
func (g *Gate) Serve(w http.ResponseWriter, r *http.Request, methods string, serve func(*Response, *http.Request) *Refusal) {
	server, _ := r.Context().Value(http.ServerContextKey).(*http.Server)
	out := &Response{w: w, keepAlive: g.KeepAlive, timeout: g.WriteTimeout, hasDeadline: server != nil && server.WriteTimeout > 0}
	defer out.close()
	refused := g.origins.check(r)
	switch {
	case refused != nil:
	case g.origins.allowCORS(w.Header(), r) && r.Method == http.MethodOptions:
		answerPreflight(w, r, methods)
	default:
		refused = serve(out, r)
	}
	if refused != nil {
		refused.write(out)
	}
}

// ReadFrame returns the body of a POST.
func (g *Gate) ReadFrame(out *Response, r *http.Request) ([]byte, *Refusal) {
	if media.Type(r.Header.Get("Content-Type")) != media.JSON {
		return nil, Refuse(http.StatusUnsupportedMediaType, "the header Content-Type must be %s", media.JSON)
	}
	limit := int64(g.MaxBytes)
	if r.ContentLength <= limit {
		const maxPrealloc = 64 << 10 // how much is allocated on the word of Content-Length
		body := bytes.NewBuffer(make([]byte, 0, min(r.ContentLength, maxPrealloc)+bytes.MinRead))
		_, err := body.ReadFrom(http.MaxBytesReader(out.w, r.Body, limit))
		if err == nil {
			return bytes.TrimPrefix(body.Bytes(), []byte(media.ByteOrderMark)), nil
		}
		tooLarge, ok := errors.AsType[*http.MaxBytesError](err)
		if !ok {
			return nil, Refuse(http.StatusBadRequest, "the body cannot be read: %v", err)
		}
		limit = tooLarge.Limit // middleware may have set a lower one
	}
	return nil, Refuse(http.StatusRequestEntityTooLarge, "the body is longer than the limit of %d bytes", limit)
}
