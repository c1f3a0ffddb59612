package streamable

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/headers"
)

func (h *Handler) post(out *response, r *http.Request) *refusal {
	switch {
	case mediaType(r.Header.Get("Content-Type")) != jsonType:
		return refuse(http.StatusUnsupportedMediaType, "the header Content-Type must be %s", jsonType)
	case !accepts(r, jsonType):
		return refuse(http.StatusNotAcceptable, "the header Accept must admit %s", jsonType)
	}
	frame, refused := h.readBody(out.w, r)
	if refused != nil {
		return refused
	}
	in := dispatch.Inbound{Frame: frame, Header: r.Header, Send: out.send}
	switch {
	case h.sessionless(r):
		h.serveStateless(r.Context(), in, out)
		return nil
	case r.Header.Get(headers.SessionID) == "":
		return h.serveInitialize(r, in, out)
	}
	return h.serveInSession(r, in, out)
}

func (h *Handler) readBody(w http.ResponseWriter, r *http.Request) ([]byte, *refusal) {
	const maxPrealloc = 64 << 10 // how much is allocated on the word of Content-Length
	limit := int64(h.opts.MaxBytes)
	if r.ContentLength <= limit {
		body := bytes.NewBuffer(make([]byte, 0, min(r.ContentLength, maxPrealloc)+bytes.MinRead))
		_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
		if err == nil {
			return bytes.TrimPrefix(body.Bytes(), []byte(byteOrderMark)), nil
		}
		tooLarge, ok := errors.AsType[*http.MaxBytesError](err)
		if !ok {
			return nil, refuse(http.StatusBadRequest, "the body cannot be read: %v", err)
		}
		limit = tooLarge.Limit // middleware may have set a lower one
	}
	return nil, refuse(http.StatusRequestEntityTooLarge, "the body is longer than the limit of %d bytes", limit)
}

// serveStateless serves a frame that shares nothing with any other. Closing the
// connection cancels it.
func (h *Handler) serveStateless(ctx context.Context, in dispatch.Inbound, out *response) {
	conn := h.router.NewConn(dispatch.ConnOptions{Stateless: true})
	defer conn.Close()
	job := conn.Accept(ctx, in)
	if job.Listens() {
		defer context.AfterFunc(h.ctx, conn.Drain)()
	}
	out.reply(ctx, job.Run())
}

// serveInitialize serves a legacy frame that names no session, and keeps one if
// it was an initialize that succeeded.
func (h *Handler) serveInitialize(r *http.Request, in dispatch.Inbound, out *response) *refusal {
	s := newSession(h.router, h.principal(r))
	in.Send = nil // the session's id is a header, so no stream may start before it is known
	reply := s.conn.Serve(r.Context(), in)
	if !reply.Initialized {
		s.close()
		out.reply(r.Context(), reply)
		return nil
	}
	if r.Context().Err() != nil {
		s.close()
		// A client that has only stopped writing looks like one that has gone, but still reads.
		return refuse(http.StatusBadRequest, "no session was started, as the connection was closing: keep it open until the response has come")
	}
	if refused := h.sessions.add(s, decodedSize(in.Frame)); refused != nil {
		s.close()
		return refused
	}
	defer h.sessions.leave(s)
	s.stream.expectGET()
	out.w.Header().Set(headers.SessionID, s.id)
	out.reply(r.Context(), reply)
	return nil
}

// serveInSession serves a frame whose handler outlives its connection, as the
// legacy era wants. The session is idle from then on, so its end cancels the handler.
func (h *Handler) serveInSession(r *http.Request, in dispatch.Inbound, out *response) *refusal {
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
		out.w.WriteHeader(http.StatusAccepted)
		return nil
	}
	out.reply(r.Context(), job.Run())
	return nil
}
