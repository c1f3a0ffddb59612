package stdio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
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
	// ProcessGroup ends a child's descendants with it, as a launcher such as npx
	// or sh -c needs. The child then gets no Ctrl-C from the terminal, and on Unix
	// cannot ask there for a password.
	ProcessGroup bool
	// ReuseBuffer spares each frame a copy: it is then good only until receive
	// returns, which is all that a [dispatch.Client] needs.
	ReuseBuffer bool

	_ [0]func() // not comparable, so that it can gain any field
}

// A Carrier is the [dispatch.Carrier] to a server on a pair of streams. It
// passes frames on unread, so it also serves those who write their own.
type Carrier struct {
	opts    CarrierOptions
	command *exec.Cmd // a copy that is never started; nil unless Start made the carrier
	current atomic.Pointer[connection]

	mu     sync.Mutex // held while a child starts
	closed bool
}

// A connection is the pair of streams to one run of a server.
type connection struct {
	in      *reader
	out     *writer
	child   *child // or nil
	close   func() error
	reading sync.WaitGroup
}

func newConnection(r io.Reader, w io.Writer, opts CarrierOptions, stop func() error) *connection {
	conn := &connection{in: newReader(r, opts.MaxBytes), out: newWriter(w)}
	conn.close = sync.OnceValue(func() error {
		conn.out.close()
		return stop()
	})
	return conn
}

var _ dispatch.Carrier = (*Carrier)(nil)

// NewCarrier returns a carrier that reads a server's frames from r and writes
// to w. Closing it closes w, which must in time end r.
func NewCarrier(r io.Reader, w io.WriteCloser, opts CarrierOptions) *Carrier {
	c := &Carrier{opts: opts}
	c.current.Store(newConnection(r, w, opts, w.Close))
	return c
}

// Start has receive called with each line that is not blank, be it a frame or
// junk, and then fail with the reason why there are no more. For a child that
// failed, this wraps an [*exec.ExitError]. An error response with the same id
// stands in for a response that is over the limit.
func (c *Carrier) Start(receive func(frame []byte), fail func(error)) {
	deliver := receive
	if !c.opts.ReuseBuffer {
		deliver = func(frame []byte) { receive(bytes.Clone(frame)) }
	}
	conn := c.current.Load()
	conn.reading.Go(func() { fail(conn.child.exitErrorOr(conn.read(deliver))) })
}

func (c *connection) read(receive func(frame []byte)) error {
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

const refusalTimeout = 5 * time.Second

// refuse answers a request that was too long, or fails the call whose response was.
func (c *connection) refuse(line *oversizedLine, receive func(frame []byte)) {
	if frame, kind := line.refusal(); kind == jsonrpc.KindRequest {
		// The server may be blocked writing to us. If it never reads, the refusals must not pile up.
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), refusalTimeout)
			defer cancel()
			c.out.send(ctx, frame)
		}()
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
	conn := c.current.Load()
	err := conn.out.send(ctx, out.Frame)
	if err == nil || ctx.Err() != nil || err == dispatch.ErrClosed {
		return err
	}
	return conn.child.exitErrorOr(err)
}

// HTTP reports false.
func (c *Carrier) HTTP() bool { return false }

// Close ends the server's input. It waits for a child to exit, and ends one
// that does not with SIGTERM and then SIGKILL. The error is that of
// [exec.Cmd.Wait]. Closing twice does no harm.
func (c *Carrier) Close() error {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	return c.current.Load().close()
}
