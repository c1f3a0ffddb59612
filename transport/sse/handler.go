package sse

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/transport/internal/events"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// Options adjust a [Handler]. They mean what those of [streamable.Options] do,
// and a field that is zero takes the same default.
type Options struct {
	// Hosts are the names by which clients reach the server, and Origins the web
	// pages that may call it from a browser.
	Hosts, Origins []string
	// Principal names the authenticated user. A session is then theirs alone.
	Principal func(ctx context.Context) string
	// MaxSessions limits the open streams, and SessionBytes the memory in which they
	// keep what their clients said in initialize. Past either, a new one is refused.
	MaxSessions, SessionBytes int
	// SessionsPerPrincipal limits the streams of each user who has a name.
	SessionsPerPrincipal int
	// MaxBytes limits a request's body.
	MaxBytes int
	// KeepAlive is how long a stream may be quiet before it is sent a comment.
	KeepAlive time.Duration
	// WriteTimeout is how long a client may take to read one event.
	WriteTimeout time.Duration
}

// A Handler is both endpoints of HTTP+SSE, on whatever path it is mounted on:
// GET opens a session's stream, and POST takes its frames.
type Handler struct {
	router   *dispatch.Router
	gate     *httpserver.Gate
	sessions sessions
}

const (
	methods = "GET, POST"
	// sessionParam is the query parameter by which a POST names its session.
	sessionParam = "sessionId"
)

// NewHandler returns a handler for the router. It fails if the router has
// faults, or an option is not valid.
func NewHandler(r *dispatch.Router, opts Options) (*Handler, error) {
	if err := r.Err(); err != nil {
		return nil, err
	}
	gate, err := httpserver.NewGate(httpserver.Options(opts))
	if err != nil {
		return nil, fmt.Errorf("sse: %w", err)
	}
	return &Handler{router: r, gate: gate, sessions: sessions{quota: gate.NewQuota(), byID: map[string]*session{}}}, nil
}

// Drain readies the handler for its server's shutdown, which open streams would
// hold up for ever: pass it to [http.Server.RegisterOnShutdown]. It fails the
// handlers' waits for a client, and refuses further requests with 503. Each
// stream ends once its calls are answered. Drain does not wait.
func (h *Handler) Drain() { h.sessions.drain() }

// ServeHTTP serves GET and POST.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.gate.Serve(w, r, methods, h.serve)
}

func (h *Handler) serve(out *httpserver.Response, r *http.Request) *httpserver.Refusal {
	switch r.Method {
	case http.MethodGet:
		return h.get(out, r)
	case http.MethodPost:
		return h.post(out, r)
	}
	out.Header().Set("Allow", methods)
	return httpserver.Refuse(http.StatusMethodNotAllowed, "this request's method must be one of: %s", methods)
}

// get holds a new session's stream open.
func (h *Handler) get(out *httpserver.Response, r *http.Request) *httpserver.Refusal {
	if !media.Accepts(r, media.EventStream) {
		return httpserver.Refuse(http.StatusNotAcceptable, "the header Accept must admit %s", media.EventStream)
	}
	s := newSession(r.Context(), h.router, out, h.gate.Principal(r.Context()))
	defer s.close()
	if refused := h.sessions.add(s); refused != nil {
		return refused
	}
	defer h.sessions.remove(s)
	// A reference with no path still holds behind a proxy that rewrites paths.
	query := r.URL.Query()
	query.Set(sessionParam, s.id)
	switch err := out.Event(s.ctx, events.Endpoint, "?"+query.Encode()); {
	case err == nil:
		<-s.ctx.Done()
	case errors.Is(err, http.ErrNotSupported):
		log.Print("sse: ", err) // no client can ever connect
	}
	return nil
}

// post accepts a frame, whose reply goes to the session's stream.
func (h *Handler) post(out *httpserver.Response, r *http.Request) *httpserver.Refusal {
	id := r.URL.Query().Get(sessionParam)
	if id == "" {
		return httpserver.Refuse(http.StatusBadRequest, "this is an HTTP+SSE server: open its stream with GET, and post to the endpoint that it names")
	}
	s, refused := h.sessions.join(id, h.gate.Principal(r.Context()))
	if refused != nil {
		return refused
	}
	defer h.sessions.leave(s)
	frame, refused := h.gate.ReadFrame(out, r)
	if refused != nil {
		return refused
	}
	// The headers are left out: this transport does not repeat the body in them.
	job := s.conn.Accept(context.WithoutCancel(r.Context()), dispatch.Inbound{Frame: frame})
	if !job.Done() {
		s.awaitReader()
		h.sessions.hold(s)
		go func() {
			defer h.sessions.leave(s)
			h.deliver(s, frame, job.Run())
		}()
	} else if reply := job.Run(); answersNoRequest(reply) {
		out.Reply(r.Context(), reply)
		return nil
	} else if refused := h.deliver(s, frame, reply); refused != nil {
		return refused
	}
	out.WriteStatus(http.StatusAccepted)
	return nil
}

// answersNoRequest reports a refusal that the client could match to nothing if it came on the stream.
func answersNoRequest(reply dispatch.Reply) bool {
	if reply.Status != http.StatusBadRequest {
		return false
	}
	id := rawjson.Find(reply.Frame, "id")
	return id == nil || string(id) == "null"
}

// deliver writes the reply to a frame, unless that was an initialize for which there is no room.
func (h *Handler) deliver(s *session, frame []byte, reply dispatch.Reply) *httpserver.Refusal {
	defer reply.Release()
	if reply.Initialized {
		if refused := h.sessions.resize(s, httpserver.DecodedSize(frame)); refused != nil {
			s.end()
			return refused
		}
	}
	if reply.Frame != nil {
		s.reply(reply.Frame)
	}
	return nil
}
