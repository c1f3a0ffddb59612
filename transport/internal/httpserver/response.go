package httpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// abortTimeout is how long a write may go on once its sender has given up.
const abortTimeout = 250 * time.Millisecond

// A Response is one JSON body, unless something is sent before the reply: then
// it becomes an event stream. Writes fail once [Gate.Serve] has returned.
type Response struct {
	w           http.ResponseWriter
	keepAlive   time.Duration
	timeout     time.Duration // of each write
	hasDeadline bool          // the server has set one for the whole response

	mu             sync.Mutex
	keepAliveTimer *time.Timer // nil until it is a stream
	err            error       // why nothing more can be written
}

// Header returns the headers that will be sent.
func (r *Response) Header() http.Header { return r.w.Header() }

// WriteStatus answers with no body.
func (r *Response) WriteStatus(status int) { r.w.WriteHeader(status) }

// limitRest bounds the rest of the response, which net/http finishes writing
// after ServeHTTP has returned. It lifts the deadline itself then.
func (r *Response) limitRest() {
	if !r.hasDeadline {
		http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(r.timeout))
		r.hasDeadline = true
	}
}

func (r *Response) writeJSON(status int, frame []byte) {
	r.limitRest()
	w := r.w
	w.Header().Set("Content-Type", media.JSON)
	w.Header().Set("Content-Length", strconv.Itoa(len(frame)))
	w.WriteHeader(status)
	w.Write(frame) // there is nobody to tell if the client has gone
}

// Reply ends the response.
func (r *Response) Reply(ctx context.Context, reply dispatch.Reply) {
	defer reply.Release()
	r.mu.Lock()
	defer r.mu.Unlock()
	switch streaming := r.keepAliveTimer != nil; {
	case streaming && reply.Frame != nil:
		r.write(ctx, eventStart, reply.Frame, eventEnd)
	case reply.Frame != nil:
		r.writeJSON(reply.Status, reply.Frame)
	case reply.ErrorBody != nil:
		r.writeJSON(reply.Status, reply.ErrorBody)
	case streaming, reply.Status == http.StatusOK:
		r.write(ctx, "", nil, "") // a cancelled request gets a stream with no response
	default:
		r.w.WriteHeader(reply.Status)
	}
}

const (
	eventStart = "event: message\ndata: "
	eventEnd   = "\n\n"
)

// Send is a [dispatch.SendFunc].
func (r *Response) Send(ctx context.Context, frame []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.write(ctx, eventStart, frame, eventEnd)
}

// Event sends an event of another type than message. The data is one line.
func (r *Response) Event(ctx context.Context, kind, data string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.write(ctx, "event: "+kind+"\ndata: "+data, nil, eventEnd)
}

// Comment sends what clients ignore, but shows them and proxies that the stream lives.
func (r *Response) Comment() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.write(context.Background(), ":", nil, eventEnd)
}

// write sends part of the stream at once. The caller holds the lock.
func (r *Response) write(ctx context.Context, prefix string, frame []byte, suffix string) error {
	if r.err != nil {
		return r.err
	}
	if r.keepAliveTimer == nil {
		r.w.Header().Set("Content-Type", media.EventStream)
		r.w.Header().Set("Cache-Control", "no-store, no-transform")
		r.w.Header().Set("X-Accel-Buffering", "no")
		r.keepAliveTimer = time.AfterFunc(r.keepAlive, r.Comment)
	}
	control := http.NewResponseController(r.w)
	r.hasDeadline = false
	defer limitWrite(ctx, control, r.timeout)()
	_, errPrefix := io.WriteString(r.w, prefix)
	_, errFrame := r.w.Write(frame)
	_, errSuffix := io.WriteString(r.w, suffix)
	switch err := errors.Join(errPrefix, errFrame, errSuffix, control.Flush()); {
	case errors.Is(err, http.ErrNotSupported):
		return fmt.Errorf("middleware hides the ResponseWriter's Flush, so give its wrapper an Unwrap method: %w", err)
	case err != nil:
		r.err = fmt.Errorf("%w: its stream has ended", dispatch.ErrUnreachable)
	default:
		r.keepAliveTimer.Reset(r.keepAlive)
	}
	return r.err
}

// limitWrite keeps a client that does not read from holding up a write for
// ever. Between writes there is no deadline, so the stream outlives the
// server's WriteTimeout. A ResponseWriter without deadlines has no limit.
func limitWrite(ctx context.Context, control *http.ResponseController, timeout time.Duration) (restore func()) {
	control.SetWriteDeadline(time.Now().Add(timeout))
	shortened := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		control.SetWriteDeadline(time.Now().Add(abortTimeout))
		close(shortened)
	})
	return func() {
		if !stop() {
			<-shortened
		}
		control.SetWriteDeadline(time.Time{})
	}
}

func (r *Response) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = dispatch.ErrUnreachable
	r.limitRest()
	if r.keepAliveTimer != nil {
		r.keepAliveTimer.Stop()
	}
}
