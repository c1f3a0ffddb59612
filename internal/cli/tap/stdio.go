package tap

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/tables"
)

// A buffer gathers one record's data, unless that grows too long.
type buffer struct {
	data    []byte
	tooLong bool
}

func (b *buffer) Write(p []byte) (int, error) {
	b.tooLong = b.tooLong || len(b.data)+len(p) > maxFrame
	if b.tooLong {
		b.data = nil
	} else {
		b.data = append(b.data, p...)
	}
	return len(p), nil
}

// flush gives the data, if there is any, to a record.
func (b *buffer) flush(r *Recorder, record check.Record) {
	record.Data = b.data
	if b.tooLong {
		r.skip()
	} else if len(b.data) > 0 {
		r.add(record)
	}
	*b = buffer{}
}

// Lines returns a writer that records each line as the sender's. Closing it records the end of that side.
func (r *Recorder) Lines(sender tables.Sender) io.WriteCloser {
	return &lines{recorder: r, sender: sender}
}

type lines struct {
	recorder *Recorder
	sender   tables.Sender

	mu     sync.Mutex
	line   buffer
	closed bool
}

func (l *lines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for part := range bytes.Lines(p) {
		text, ends := bytes.CutSuffix(part, []byte("\n"))
		l.line.Write(text)
		if ends {
			l.line.flush(l.recorder, check.Record{Sender: l.sender})
		}
	}
	return len(p), nil
}

func (l *lines) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.closed = true
		l.line.flush(l.recorder, check.Record{Sender: l.sender})
		l.recorder.add(check.Record{Sender: l.sender, End: true})
	}
	return nil
}

// Run runs a server between in and out, passes it the signals, and returns as
// [exec.Cmd.Wait] does. What is read is recorded before it is passed on, so
// that no response is recorded before its request.
func (r *Recorder) Run(server *exec.Cmd, in io.Reader, out io.Writer, signals <-chan os.Signal) error {
	output, serverEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer output.Close()
	server.Stdout = serverEnd
	input, err := server.StdinPipe()
	if err == nil {
		err = server.Start()
	}
	serverEnd.Close()
	if err != nil {
		return err
	}
	fromClient, fromServer := r.Lines(tables.Client), r.Lines(tables.Server)
	go func() {
		defer input.Close()
		if _, err := io.Copy(input, io.TeeReader(in, fromClient)); err == nil {
			fromClient.Close()
		}
	}()
	exited, copied := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(copied)
		defer output.Close() // so that the server learns if the client has gone
		io.Copy(out, io.TeeReader(outputReader{output, exited}, fromServer))
	}()
	var exit error
	go func() {
		exit = server.Wait()
		close(exited)
		output.SetReadDeadline(time.Now().Add(exitDelay))
	}()
	defer fromServer.Close()
	for running, copying := exited, copied; running != nil || copying != nil; {
		select {
		case <-running:
			running = nil
		case <-copying:
			copying = nil
			if closer, ok := out.(io.Closer); ok {
				closer.Close() // the client sees the end of the output, even if the server runs on
			}
		case s := <-signals:
			if running == nil {
				return exit // the client does not read what is left
			}
			if err := server.Process.Signal(s); err != nil && !errors.Is(err, os.ErrProcessDone) {
				server.Process.Kill() // Windows can send nothing else
			}
		}
	}
	return exit
}

// exitDelay is how long a server's output may stay open and silent once it has exited.
const exitDelay = time.Second

// An outputReader does not wait for ever on a pipe that the server's own child holds.
type outputReader struct {
	pipe   *os.File
	exited <-chan struct{}
}

func (r outputReader) Read(p []byte) (int, error) {
	select {
	case <-r.exited:
		r.pipe.SetReadDeadline(time.Now().Add(exitDelay))
	default:
	}
	return r.pipe.Read(p)
}
