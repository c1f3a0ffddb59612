package streamable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// Options adjust a [Handler]. A field that is zero takes its default.
type Options struct {
	// Hosts are the names, without ports, by which clients reach the server,
	// besides localhost and the loopback addresses. With none, a request that
	// arrives on loopback may name only those, and any other may name any host.
	Hosts []string
	// Origins are the web pages that may call the server from a browser, such
	// as "https://app.example.com". They are sent CORS headers. Any other
	// Origin is refused, but that of a local page calling a local server, and
	// that of a page on one of the Hosts calling its own.
	Origins []string

	// Stateless serves legacy clients without sessions, so that any replica can
	// take any request. They then cannot be asked for input or told of changes.
	Stateless bool
	// Principal names the authenticated user. A session is then theirs alone.
	// The default is the user whom package bearer has authenticated, if any.
	Principal func(ctx context.Context) string
	// MaxSessions limits the sessions. A new one then takes the place of that
	// which has been idle longest. The default is 10,000.
	MaxSessions int
	// SessionBytes limits the memory in which all sessions keep what their clients
	// said in initialize, and makes room as MaxSessions does. One session may take
	// a sixteenth of it. The default is 64 MiB.
	SessionBytes int
	// SessionsPerPrincipal limits the sessions of each user who has a name, and holds
	// them to a sixteenth of SessionBytes. A new one then takes the place of the
	// user's own that has been idle longest. By default there is no such limit.
	SessionsPerPrincipal int
	// IdleTimeout ends a session that has had no request or stream open for so
	// long. The default is 30 minutes.
	IdleTimeout time.Duration

	// MaxBytes limits a request's body. The default is 64 MiB, as is that of
	// the router's own limit, codec.MaxBytes.
	MaxBytes int
	// KeepAlive is how long an event stream may be quiet before it is sent a
	// comment. The default is 15 seconds.
	KeepAlive time.Duration
	// WriteTimeout is how long a client may take to read one event, or a JSON body
	// unless the http.Server has a WriteTimeout. The default is a minute.
	WriteTimeout time.Duration
}

// A Handler is an MCP endpoint. It serves whatever path it is mounted on.
type Handler struct {
	router    *dispatch.Router
	revisions []eras.Revision
	gate      *httpserver.Gate
	stateless bool
	sessions  *sessions

	ctx  context.Context // done once it drains
	stop context.CancelFunc
}

// NewHandler returns a handler for the router. It fails if the router has
// faults, or an option is not valid.
func NewHandler(r *dispatch.Router, opts Options) (*Handler, error) {
	if err := r.Err(); err != nil {
		return nil, err
	}
	if opts.IdleTimeout < 0 {
		return nil, errors.New("streamable: IdleTimeout must not be negative")
	}
	gate, err := httpserver.NewGate(httpserver.Options{
		Hosts: opts.Hosts, Origins: opts.Origins, Principal: opts.Principal,
		MaxSessions: opts.MaxSessions, SessionBytes: opts.SessionBytes, SessionsPerPrincipal: opts.SessionsPerPrincipal,
		MaxBytes: opts.MaxBytes, KeepAlive: opts.KeepAlive, WriteTimeout: opts.WriteTimeout,
	})
	if err != nil {
		return nil, fmt.Errorf("streamable: %w", err)
	}
	h := &Handler{router: r, revisions: r.Revisions(), gate: gate}
	h.stateless = opts.Stateless || h.revisions[0].Era() == eras.Modern
	h.sessions = newSessions(gate, cmp.Or(opts.IdleTimeout, 30*time.Minute))
	h.ctx, h.stop = context.WithCancel(context.Background())
	return h, nil
}

// Drain readies the handler for its server's shutdown, which open streams would
// hold up for ever: pass it to [http.Server.RegisterOnShutdown]. It ends the
// streams gracefully, fails the handlers' waits for a client, and refuses
// further requests with 503. Other handlers run until they return or their
// connection closes, and each session ends with its last. Drain does not wait.
func (h *Handler) Drain() {
	h.stop()
	h.sessions.drain()
}

// ServeHTTP serves POST, and for legacy sessions GET and DELETE.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.gate.Serve(w, r, sessionMethods, h.serve)
}

func (h *Handler) serve(out *httpserver.Response, r *http.Request) *httpserver.Refusal {
	switch {
	case h.ctx.Err() != nil:
		return httpserver.RefuseDraining()
	case r.Method == http.MethodPost:
		return h.post(out, r)
	case h.sessionless(r):
		out.Header().Set("Allow", http.MethodPost)
	case r.Method == http.MethodGet:
		return h.get(out, r)
	case r.Method == http.MethodDelete:
		return h.delete(out, r)
	default:
		out.Header().Set("Allow", sessionMethods)
	}
	return httpserver.Refuse(http.StatusMethodNotAllowed, "this request's method must be one of: %s", out.Header().Get("Allow"))
}

const sessionMethods = "GET, POST, DELETE"

func versionOf(r *http.Request) eras.Revision {
	return eras.Revision(r.Header.Get(headers.ProtocolVersion))
}

// sessionless reports that a request belongs to no session, even if it names one.
func (h *Handler) sessionless(r *http.Request) bool {
	version := versionOf(r)
	return h.stateless || version.Era() == eras.Modern && (version.Known() || r.Method == http.MethodPost)
}

// join returns the session that a request names, which the caller must leave.
func (h *Handler) join(r *http.Request) (*session, *httpserver.Refusal) {
	id, version := r.Header.Get(headers.SessionID), versionOf(r)
	if id == "" {
		return nil, httpserver.Refuse(http.StatusBadRequest, "the header %s is missing", headers.SessionID)
	}
	// The router checks the version of a frame.
	if r.Method != http.MethodPost && version != "" && !slices.Contains(h.revisions, version) {
		return nil, httpserver.Refuse(http.StatusBadRequest, "the revision %.40q is not served", version)
	}
	if s := h.sessions.join(id, h.gate.Principal(r.Context())); s != nil {
		return s, nil
	}
	return nil, httpserver.Refuse(http.StatusNotFound, "the session is unknown or has ended: initialize anew")
}

// get holds open the stream for what a session is sent outside any request.
func (h *Handler) get(out *httpserver.Response, r *http.Request) *httpserver.Refusal {
	if !media.Accepts(r, media.EventStream) {
		return httpserver.Refuse(http.StatusNotAcceptable, "the header Accept must admit %s", media.EventStream)
	}
	s, refused := h.join(r)
	if refused != nil {
		return refused
	}
	defer h.sessions.leave(s)
	ctx, end := context.WithCancel(r.Context())
	defer end()
	defer h.limitStream(ctx, end)()
	s.stream.serve(ctx, end, out)
	return nil
}

// limitStream has a stream of notifications end when the handler drains, or when
// the request's access token expires. The client then asks again, with a new one.
func (h *Handler) limitStream(ctx context.Context, end func()) (release func()) {
	limit, cancel := h.ctx, func() {}
	if expiry := authctx.Expiry(ctx); !expiry.IsZero() {
		limit, cancel = context.WithDeadline(limit, expiry)
	}
	stop := context.AfterFunc(limit, end)
	return func() {
		stop()
		cancel()
	}
}

func (h *Handler) delete(out *httpserver.Response, r *http.Request) *httpserver.Refusal {
	s, refused := h.join(r)
	if refused != nil {
		return refused
	}
	h.sessions.end(s)
	out.WriteStatus(http.StatusNoContent)
	return nil
}
