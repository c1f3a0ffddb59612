package stdio

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
)

// Start starts a server, and returns a carrier that the caller must close. The
// command's Stdin and Stdout must be nil. If its Stderr is, it shares this
// process's; set io.Discard to silence it.
//
// A [dispatch.Client] may start a copy of the command again: see [Carrier.Restart].
func Start(cmd *exec.Cmd, opts CarrierOptions) (*Carrier, error) {
	c := &Carrier{opts: opts, command: copyCommand(cmd)}
	if err := c.launch(cmd); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Carrier) launch(cmd *exec.Cmd) error {
	p, err := startChild(cmd, c.opts)
	if err != nil {
		return fmt.Errorf("stdio: starting the server: %w", err)
	}
	conn := newConnection(p, p.Input, c.opts, p.stop)
	conn.child, conn.out.tryWrite = p, tryWriter(p.Input)
	c.current.Store(conn)
	return nil
}

// copyCommand copies a command that has not been started. Only a copy of the
// whole struct keeps the context of [exec.CommandContext].
func copyCommand(cmd *exec.Cmd) *exec.Cmd {
	copied := *cmd
	copied.Args, copied.Env = slices.Clone(cmd.Args), slices.Clone(cmd.Env)
	if cmd.Cancel != nil { // which would signal the first process
		copied.Cancel = func() error { return copied.Process.Kill() }
	}
	return &copied
}

// Restart ends the child as Close does, and starts a copy of its command. The
// functions given to [Carrier.Start] are not called after it has succeeded, so
// call Start again. If the command has a context, its end kills the copy,
// whatever the command's Cancel does.
//
// For a carrier from [NewCarrier] it returns [errors.ErrUnsupported].
func (c *Carrier) Restart(ctx context.Context) error {
	if c.command == nil {
		return errors.ErrUnsupported
	}
	old, ended := c.current.Load(), make(chan struct{})
	go func() {
		old.close() // how it exited has gone to fail
		old.reading.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-ctx.Done():
		return ctx.Err()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closed:
		return dispatch.ErrClosed
	case c.current.Load() != old:
		return nil // a concurrent call has done it
	}
	return c.launch(copyCommand(c.command))
}
