package stdio

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/mcpwire/mcpwire/dispatch"
)

// A writer puts whole frames on a stream. It writes on a goroutine of its own,
// so that a sender can give up on a peer that does not read, and yet never
// leave half a line behind.
type writer struct {
	writes chan write
	// ctx is done once the writer has been stopped or has failed. Its cause says which.
	ctx  context.Context
	stop context.CancelCauseFunc
}

type write struct {
	frame []byte
	done  chan struct{}
}

// newWriter returns a writer that the caller must close.
func newWriter(out io.Writer) *writer {
	w := &writer{writes: make(chan write)}
	w.ctx, w.stop = context.WithCancelCause(context.Background())
	go func() {
		defer catchSIGPIPE(out)()
		w.run(bufio.NewWriterSize(out, bufferSize))
	}()
	return w
}

func (w *writer) run(out *bufio.Writer) {
	for w.ctx.Err() == nil {
		select {
		case <-w.ctx.Done():
		case next := <-w.writes:
			out.Write(next.frame) // Flush reports the errors
			out.WriteByte('\n')
			if err := out.Flush(); err != nil {
				w.stop(fmt.Errorf("stdio: writing: %w", err))
				return
			}
			close(next.done)
		}
	}
}

// send is a [dispatch.SendFunc].
func (w *writer) send(ctx context.Context, frame []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	next := write{frame, make(chan struct{})}
	for writes := w.writes; ; writes = nil {
		select {
		case writes <- next:
		case <-next.done:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-w.ctx.Done():
			return context.Cause(w.ctx)
		}
	}
}

func (w *writer) close() { w.stop(dispatch.ErrClosed) }
