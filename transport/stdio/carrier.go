package stdio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// CarrierOptions adjust a [Carrier]. A field that is zero takes its default.
type CarrierOptions struct {
	// MaxBytes limits a frame from the server. The default is 64 MiB, as is
	// that of the client's own limit, codec.MaxBytes.
	MaxBytes int
	// Grace is how long Close gives a child to exit, first when its input has
	// ended and again after SIGTERM. The default is 2 seconds.
	Grace time.Duration

	_ [0]func() // not comparable, so that it can gain any field
}

// A Carrier is the [dispatch.Carrier] to a server on a pair of streams. It
// passes frames on unread, so it also serves those who write their own.
type Carrier struct {
	in    *reader
	out   *writer
	child *child // nil unless Start made it
	close func() error
}

var _ dispatch.Carrier = (*Carrier)(nil)

// NewCarrier returns a carrier that reads a server's frames from r and writes
// to w. Closing it closes w, which must in time end r.
func NewCarrier(r io.Reader, w io.WriteCloser, opts CarrierOptions) *Carrier {
	return &Carrier{in: newReader(r, opts.MaxBytes), out: newWriter(w), close: sync.OnceValue(w.Close)}
}

// Start has receive called with each line that is not blank, be it a frame or
// junk, and then fail with the reason why there are no more. For a child that
// failed, this wraps an [*exec.ExitError]. An error response with the same id
// stands in for a response that is over the limit.
func (c *Carrier) Start(receive func(frame []byte), fail func(error)) {
	go func() { fail(c.child.exitErrorOr(c.read(receive))) }()
}

func (c *Carrier) read(receive func(frame []byte)) error {
	for {
		frame, err := c.in.next()
		skipped, tooLong := err.(*oversizedLine)
		switch {
		case tooLong:
			c.refuse(skipped, receive)
		case err == io.EOF:
			return fmt.Errorf("stdio: the server closed its output: %w", dispatch.ErrClosed)
		case err != nil:
			return fmt.Errorf("stdio: reading: %w", err)
		default:
			receive(frame)
		}
	}
}

// refuse answers a request that was too long, or fails the call whose response was.
func (c *Carrier) refuse(line *oversizedLine, receive func(frame []byte)) {
	if frame, kind := line.refusal(); kind == jsonrpc.KindRequest {
		go c.out.send(context.Background(), frame) // the server may be blocked writing to us
	} else {
		receive(frame)
	}
}

// Send writes out.Frame as one line. If ctx is done first, the line is written
// whole or not at all, so the frame must not be changed afterwards.
func (c *Carrier) Send(ctx context.Context, out dispatch.Outbound) error {
	if bytes.IndexByte(out.Frame, '\n') >= 0 {
		return errors.New("stdio: a frame must not hold a newline")
	}
	err := c.out.send(ctx, out.Frame)
	if err == nil || ctx.Err() != nil || err == dispatch.ErrClosed {
		return err
	}
	return c.child.exitErrorOr(err)
}

// HTTP reports false.
func (c *Carrier) HTTP() bool { return false }

// Close ends the server's input. It waits for a child to exit, and ends one
// that does not with SIGTERM and then SIGKILL. The error is that of
// [exec.Cmd.Wait]. Closing twice does no harm.
func (c *Carrier) Close() error {
	c.out.close()
	return c.close()
}
