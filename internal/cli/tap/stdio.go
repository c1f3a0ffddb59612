package tap

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/protocol/subprocess"
	"github.com/mcpwire/mcpwire/tables"
)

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
		l.line.add(text)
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

// Run runs a server between in and out, passes it the signals, and returns how it
// exited. What is read is recorded before it is passed on, so that no response is
// recorded before its request.
func (r *Recorder) Run(cmd *exec.Cmd, in io.Reader, out io.Writer, signals <-chan os.Signal) error {
	server, err := subprocess.Start(cmd)
	if err != nil {
		return err
	}
	defer server.CloseOutput()
	fromClient, fromServer := r.Lines(tables.Client), r.Lines(tables.Server)
	defer fromServer.Close()
	go func() {
		defer server.Input.Close()
		if _, err := io.Copy(server.Input, io.TeeReader(in, fromClient)); err == nil {
			fromClient.Close()
		}
	}()
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		defer server.CloseOutput() // so that the server learns if the client has gone
		io.Copy(out, io.TeeReader(server, fromServer))
	}()
	for running, copying := server.Exited(), copied; running != nil || copying != nil; {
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
				return server.Wait() // the client does not read what is left
			}
			if err := cmd.Process.Signal(s); err != nil && !errors.Is(err, os.ErrProcessDone) {
				cmd.Process.Kill() // Windows can send nothing else
			}
		}
	}
	return server.Wait()
}
