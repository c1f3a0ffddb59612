package probe

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// grace is how long processes get to end before they are told more firmly.
const grace = 500 * time.Millisecond

// A child is the carrier to a server that the probe started. Closing it also
// ends the processes that the server started, as launchers such as npx do.
type child struct {
	dispatch.Carrier
	stderr          tail
	killDescendants func()
}

func startChild(args []string) (dispatch.Carrier, error) {
	c, cmd := new(child), exec.Command(args[0], args[1:]...)
	cmd.Stderr, cmd.SysProcAttr = &c.stderr, newProcessGroup()
	carrier, err := stdio.Start(cmd, stdio.CarrierOptions{Grace: grace})
	if err != nil {
		return nil, err
	}
	c.Carrier = carrier
	c.killDescendants, err = trackDescendants(cmd.Process.Pid)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("tracking the server's processes: %w", err), carrier.Close())
	}
	return c, nil
}

func (c *child) Close() error {
	defer c.killDescendants()
	return c.Carrier.Close()
}

// stderrTail continues a sentence with the end of a child's standard error, if there is any.
func (c *child) stderrTail() string {
	if c == nil {
		return ""
	}
	c.stderr.mu.Lock()
	defer c.stderr.mu.Unlock()
	if text := bytes.TrimSpace(c.stderr.text); len(text) > 0 {
		return fmt.Sprintf("; its standard error ends with %q", bytes.ToValidUTF8(text, nil))
	}
	return ""
}

func exitOf(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Sprintf("the server exited (%v)", exit)
	}
	return "the server exited, or closed its input or output,"
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const limit = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p[max(0, len(p)-limit):]...)
	t.text = t.text[max(0, len(t.text)-limit):]
	return len(p), nil
}
