package probe

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/transport/stdio"
)

const (
	// grace is how long processes get to end before they are told more firmly.
	grace = 500 * time.Millisecond
	// lag is how far apart a process's exit and the end of its output may be.
	lag = time.Second
)

// A child is the carrier to a server that the probe started. Unlike that of
// [stdio.Start], it sees output that is not yet a line. Closing it also ends the
// processes that the server started, as launchers such as npx do.
type child struct {
	*stdio.Carrier
	stdout          *os.File
	killDescendants func()

	exited, drained chan struct{}
	exit            error // of Wait, once exited is closed

	stderr     tail
	unfinished tail // the output since its last newline
	recent     tail // the output since the input was closed, if it has been
}

func startChild(cmd *exec.Cmd) (*child, error) {
	// Not StdoutPipe, which Wait closes with the last frames unread.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	c := &child{stdout: stdout, exited: make(chan struct{}), drained: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr, cmd.WaitDelay = theirs, &c.stderr, newProcessGroup(), grace
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	c.killDescendants, err = trackDescendants(cmd.Process.Pid)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("tracking the server's processes: %w", err), cmd.Process.Kill(), stdout.Close())
	}
	go func() {
		c.exit = cmd.Wait()
		close(c.exited)
		_ = stdout.SetReadDeadline(time.Now().Add(lag)) // a descendant that holds the pipe would hide the exit
	}()
	c.Carrier = stdio.NewCarrier(c, stdin, stdio.CarrierOptions{})
	return c, nil
}

// Read reads the server's output, until its first error.
func (c *child) Read(p []byte) (int, error) {
	n, err := c.stdout.Read(p)
	c.recent.Write(p[:n])
	end := bytes.LastIndexByte(p[:n], '\n')
	if end >= 0 {
		c.unfinished.reset()
	}
	c.unfinished.Write(p[end+1 : n])
	if err != nil {
		close(c.drained)
	}
	return n, err
}

func (c *child) Close() error {
	c.recent.reset()
	err := c.Carrier.Close()
	closesWithin(c.exited, grace)
	c.killDescendants()
	closesWithin(c.drained, lag)
	return errors.Join(err, c.stdout.Close())
}

func closesWithin(done <-chan struct{}, d time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(d):
		return false
	}
}

// exitText starts a sentence about a server whose input or output has failed.
func (c *child) exitText() string {
	switch {
	case !closesWithin(c.exited, lag+grace):
		return "the server closed its input or output"
	case c.exit != nil && !errors.Is(c.exit, exec.ErrWaitDelay):
		return fmt.Sprintf("the server exited (%v)", c.exit)
	}
	return "the server exited"
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

const tailSize = 1000

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p[max(0, len(p)-tailSize):]...)
	t.text = t.text[max(0, len(t.text)-tailSize):]
	return len(p), nil
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = nil
}

func (t *tail) bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return bytes.Clone(t.text)
}
