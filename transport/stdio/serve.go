package stdio

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
)

// Options adjust [Serve]. A field that is zero takes its default.
type Options struct {
	In  io.Reader // os.Stdin
	Out io.Writer // os.Stdout

	// MaxBytes limits a frame. The default is 64 MiB, as is that of the
	// router's own limit, codec.MaxBytes.
	MaxBytes int
	// Workers is how many handlers run at once, not counting
	// subscriptions/listen. The default is 256.
	Workers int
	// Grace is how long handlers may go on once the input has ended. The default is 5 seconds.
	Grace time.Duration

	_ [0]func() // not comparable, so that it can gain any field
}

// maxListenReplies is how many replies to listen requests may wait to be written.
const maxListenReplies = 64

// stopGrace is how long handlers may go on once the context of Serve is done.
const stopGrace = time.Second

// Serve serves one peer until the input ends or ctx is done. It then ends the
// subscriptions gracefully and waits for the handlers, for [Options.Grace] or,
// once ctx is done, a second at most. Those that still run are cancelled.
//
// It returns nil unless the router has faults, reading or writing failed, or
// the grace ran out. It closes neither stream, so a read or write that is
// blocked when it returns stays so until the caller closes that stream.
//
// While it writes to os.Stdout it catches SIGPIPE, so that a peer that has gone
// is a write error, and not the end of the process.
func Serve(ctx context.Context, r *dispatch.Router, opts Options) error {
	if err := r.Err(); err != nil {
		return err
	}
	s := &server{out: newWriter(cmp.Or[io.Writer](opts.Out, os.Stdout)), listenReplies: make(chan struct{}, maxListenReplies)}
	defer s.out.close()
	s.conn = r.NewConn(dispatch.ConnOptions{Send: s.out.send})
	defer s.conn.Close()
	s.workers = newWorkers(cmp.Or(max(opts.Workers, 0), 256))
	defer s.workers.close()

	ended := make(chan error, 1)
	go func() { ended <- s.read(ctx, newReader(cmp.Or[io.Reader](opts.In, os.Stdin), opts.MaxBytes)) }()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
	case <-s.out.ctx.Done():
	}
	return cmp.Or(err, s.finish(ctx, cmp.Or(opts.Grace, 5*time.Second)))
}

type server struct {
	conn          *dispatch.Conn
	out           *writer
	workers       *workers
	listenReplies chan struct{} // a semaphore
}

func (s *server) read(ctx context.Context, in *reader) error {
	calls := context.WithoutCancel(ctx) // closing the Conn cancels them, after the grace
	for {
		frame, err := in.next()
		skipped, tooLong := err.(*oversizedLine)
		switch {
		case ctx.Err() != nil, s.out.ctx.Err() != nil, err == io.EOF:
			return nil
		case tooLong:
			s.serve(calls, dispatch.Inbound{Frame: skipped.outline, Err: skipped})
		case err != nil:
			return fmt.Errorf("stdio: reading: %w", err)
		default:
			s.serve(calls, dispatch.Inbound{Frame: bytes.Clone(frame)})
		}
	}
}

func (s *server) serve(ctx context.Context, in dispatch.Inbound) {
	job := s.conn.Accept(ctx, in)
	switch {
	case job.Done():
		s.reply(job.Run())
	case job.Listens():
		s.listen(job)
	default:
		s.workers.start(func() { s.reply(job.Run()) })
	}
}

// listen runs a subscriptions/listen outside the workers. Once it has ended the
// router no longer counts it, so reading waits while too many replies are unwritten.
func (s *server) listen(job *dispatch.Job) {
	s.listenReplies <- struct{}{}
	<-s.listenReplies
	s.workers.spawn(func() {
		reply := job.Run()
		s.listenReplies <- struct{}{}
		s.reply(reply)
		<-s.listenReplies
	})
}

func (s *server) reply(reply dispatch.Reply) {
	if reply.Frame != nil {
		s.out.write(reply.Frame) // Serve returns any failure
		reply.Release()
	}
}

// finish waits for the handlers that still run.
func (s *server) finish(ctx context.Context, grace time.Duration) error {
	s.conn.Drain()
	idle, expired, stopping := s.workers.idle(), time.After(grace), ctx.Done()
	var stopped <-chan time.Time
	for {
		select {
		case <-stopping:
			stopping, stopped = nil, time.After(stopGrace)
			continue
		case <-expired:
			return fmt.Errorf("stdio: cancelled the requests that were unanswered %v after the input ended", grace)
		case <-idle:
		case <-stopped:
		case <-s.out.ctx.Done():
		}
		return context.Cause(s.out.ctx)
	}
}
