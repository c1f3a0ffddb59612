package proxy

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"sync"
)

// A handlerTransport calls a handler in this process, and streams its response.
type handlerTransport struct{ handler http.Handler }

func (t handlerTransport) RoundTrip(out *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(out.Context())
	body, pipe := io.Pipe()
	context.AfterFunc(ctx, func() { pipe.CloseWithError(ctx.Err()) })
	w := &pipeResponse{header: http.Header{}, pipe: pipe, started: make(chan struct{})}
	w.response = &http.Response{Request: out, ContentLength: -1, Body: body}
	go func() {
		defer cancel()
		defer w.finish()
		t.handler.ServeHTTP(w, serverRequest(ctx, out))
	}()
	select {
	case <-w.started:
	case <-out.Context().Done():
		return nil, out.Context().Err()
	}
	if w.err != nil {
		return nil, w.err
	}
	return w.response, nil
}

// serverRequest returns a request as a server would have read it.
func serverRequest(ctx context.Context, out *http.Request) *http.Request {
	in := out.Clone(ctx)
	in.RequestURI, in.RemoteAddr = out.URL.RequestURI(), "127.0.0.1:0"
	if from := httpRequestOf(ctx); from != nil {
		header := in.Header
		in = from.request.Clone(ctx)
		in.Method, in.Header, in.ContentLength, in.TransferEncoding = out.Method, header, out.ContentLength, nil
	}
	in.Body = cmp.Or[io.ReadCloser](out.Body, http.NoBody)
	return in
}

// A pipeResponse hands each write to the response's reader at once.
type pipeResponse struct {
	header http.Header
	pipe   *io.PipeWriter

	start    sync.Once
	started  chan struct{} // closed once response has its status, or err is set
	response *http.Response
	err      error
}

func (w *pipeResponse) Header() http.Header { return w.header }

func (w *pipeResponse) WriteHeader(status int) {
	if status < http.StatusOK {
		return // an interim response
	}
	w.start.Do(func() {
		w.response.StatusCode, w.response.Header = status, w.header.Clone()
		close(w.started)
	})
}

func (w *pipeResponse) Write(p []byte) (int, error) {
	w.Flush()
	return w.pipe.Write(p)
}

func (w *pipeResponse) Flush() { w.WriteHeader(http.StatusOK) }

// finish must be deferred. As in net/http, a panic fails only its own request.
func (w *pipeResponse) finish() {
	var err error
	if cause := recover(); cause != nil {
		err = fmt.Errorf("the handler panicked: %v\n%s", cause, debug.Stack())
		w.start.Do(func() {
			w.err = err
			close(w.started)
		})
	}
	w.Flush()
	w.pipe.CloseWithError(err)
}
