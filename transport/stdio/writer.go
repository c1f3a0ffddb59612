package stdio

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/mcpwire/mcpwire/dispatch"
)

// A writer puts whole frames on a stream, one at a time.
type writer struct {
	out  *bufio.Writer
	turn chan struct{} // a lock for which a sender can stop waiting
	// ctx is done once the writer has been stopped or has failed. Its cause says which.
	ctx  context.Context
	stop context.CancelCauseFunc
	// tryWrite writes without waiting, and returns how much. It is nil if the stream cannot.
	tryWrite func(p []byte) int
}

// newWriter returns a writer that the caller must close.
func newWriter(out io.Writer) *writer {
	w := &writer{out: bufio.NewWriterSize(out, bufferSize), turn: make(chan struct{}, 1)}
	w.ctx, w.stop = context.WithCancelCause(context.Background())
	restore := catchSIGPIPE(out)
	context.AfterFunc(w.ctx, func() {
		w.turn <- struct{}{} // after the last write
		restore()
	})
	return w
}

// send is a [dispatch.SendFunc]. A write that may wait is left to another goroutine, so that
// the caller can give up on a peer that does not read, and yet never leave half a line behind.
func (w *writer) send(ctx context.Context, frame []byte) error {
	if err := w.takeTurn(ctx); err != nil {
		return err
	}
	n := 0
	if w.tryWrite != nil && len(frame) < bufferSize && w.ctx.Err() == nil {
		line := append(append(w.out.AvailableBuffer(), frame...), '\n')
		if n = w.tryWrite(line); n == len(line) {
			<-w.turn
			return nil
		}
	}
	rest, written := frame[n:], make(chan error, 1)
	go func() { written <- w.writeAndEndTurn(rest) }()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-w.ctx.Done():
		return context.Cause(w.ctx)
	}
}

// write is send for a caller that never gives up, which spares it the other goroutine.
func (w *writer) write(frame []byte) error {
	if err := w.takeTurn(context.Background()); err != nil {
		return err
	}
	return w.writeAndEndTurn(frame)
}

func (w *writer) takeTurn(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case w.turn <- struct{}{}: // which spares most contexts their Done channel
		return nil
	default:
	}
	select {
	case w.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-w.ctx.Done():
		return context.Cause(w.ctx)
	}
}

func (w *writer) writeAndEndTurn(frame []byte) error {
	defer func() { <-w.turn }()
	if w.ctx.Err() == nil {
		w.out.Write(frame) // Flush reports the errors
		w.out.WriteByte('\n')
		err := w.out.Flush()
		if err == nil {
			return nil
		}
		w.stop(fmt.Errorf("stdio: writing: %w", err))
	}
	return context.Cause(w.ctx)
}

func (w *writer) close() { w.stop(dispatch.ErrClosed) }
