package probe

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/internal/protocol/subprocess"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

const (
	// grace is how long processes get to end before they are told more firmly.
	grace = 500 * time.Millisecond
	lag   = subprocess.ExitDelay
)

// A child is the carrier to a server that the probe started. Unlike that of
// [stdio.Start], it sees output that is not yet a line. Closing it also ends the
// processes that the server started, as launchers such as npx do.
type child struct {
	*stdio.Carrier
	process *subprocess.Process
	drained chan struct{} // closed once the output has ended

	stderr     tail
	unfinished tail // the output since its last newline
	recent     tail // the output since the input was closed, if it has been
}

func startChild(cmd *exec.Cmd) (*child, error) {
	c := &child{drained: make(chan struct{})}
	cmd.Stderr, cmd.WaitDelay = &c.stderr, grace
	var err error
	if c.process, err = subprocess.StartGroup(cmd, grace); err != nil {
		return nil, err
	}
	c.Carrier = stdio.NewCarrier(c, c.process.Input, stdio.CarrierOptions{})
	return c, nil
}

// Read reads the server's output, until its first error.
func (c *child) Read(p []byte) (int, error) {
	n, err := c.process.Read(p)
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
	c.process.ExitsWithin(grace)
	c.process.EndGroup()
	select {
	case <-c.drained:
	case <-time.After(lag):
	}
	return errors.Join(err, c.process.CloseOutput())
}

// exitText starts a sentence about a server whose input or output has failed.
func (c *child) exitText() string {
	switch {
	case !c.process.ExitsWithin(lag + grace):
		return "the server closed its input or output"
	case c.process.Wait() != nil:
		return fmt.Sprintf("the server exited (%v)", c.process.Wait())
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
