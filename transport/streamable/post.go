package streamable

import (
	"context"
	"net/http"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/transport/internal/httpserver"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

func (h *Handler) post(out *httpserver.Response, r *http.Request) *httpserver.Refusal {
	if !media.Accepts(r, media.JSON) {
		return httpserver.Refuse(http.StatusNotAcceptable, "the header Accept must admit %s", media.JSON)
	}
	frame, refused := h.gate.ReadFrame(out, r)
	if refused != nil {
		return refused
	}
	in := dispatch.Inbound{Frame: frame, Header: r.Header, Send: out.Send}
	switch {
	case h.sessionless(r):
		h.serveStateless(r.Context(), in, out)
		return nil
	case r.Header.Get(headers.SessionID) == "":
		return h.serveInitialize(r, in, out)
	}
	return h.serveInSession(r, in, out)
}

// serveStateless serves a frame that shares nothing with any other. Closing the
// connection cancels it.
func (h *Handler) serveStateless(ctx context.Context, in dispatch.Inbound, out *httpserver.Response) {
	conn := h.router.NewConn(dispatch.ConnOptions{Stateless: true})
	defer conn.Close()
	job := conn.Accept(ctx, in)
	if job.Listens() {
		defer h.limitStream(ctx, conn.Drain)()
	}
	out.Reply(ctx, job.Run())
}

// serveInitialize serves a legacy frame that names no session, and keeps one if
// it was an initialize that succeeded.
func (h *Handler) serveInitialize(r *http.Request, in dispatch.Inbound, out *httpserver.Response) *httpserver.Refusal {
	s := newSession(h.router, h.gate.Principal(r.Context()))
	in.Send = nil // the session's id is a header, so no stream may start before it is known
	reply := s.conn.Serve(r.Context(), in)
	if !reply.Initialized {
		s.close()
		out.Reply(r.Context(), reply)
		return nil
	}
	if r.Context().Err() != nil {
		s.close()
		// A client that has only stopped writing looks like one that has gone, but still reads.
		return httpserver.Refuse(http.StatusBadRequest, "no session was started, as the connection was closing: keep it open until the response has come")
	}
	if refused := h.sessions.add(s, httpserver.DecodedSize(in.Frame)); refused != nil {
		s.close()
		return refused
	}
	defer h.sessions.leave(s)
	s.stream.expectGET()
	out.Header().Set(headers.SessionID, s.id)
	out.Reply(r.Context(), reply)
	return nil
}

// serveInSession serves a frame whose handler outlives its connection, as the
// legacy era wants. The session is idle from then on, so its end cancels the handler.
func (h *Handler) serveInSession(r *http.Request, in dispatch.Inbound, out *httpserver.Response) *httpserver.Refusal {
	s, refused := h.join(r)
	if refused != nil {
		return refused
	}
	leave := sync.OnceFunc(func() { h.sessions.leave(s) })
	defer leave()
	defer context.AfterFunc(r.Context(), leave)()
	job := s.conn.Accept(context.WithoutCancel(r.Context()), in)
	if job.Notifies() {
		// Its handler may ask something of a client that waits for this reply.
		go job.Run()
		out.WriteStatus(http.StatusAccepted)
		return nil
	}
	out.Reply(r.Context(), job.Run())
	return nil
}
