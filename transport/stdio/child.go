package stdio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/protocol/subprocess"
)

// A child is a server's process.
type child struct {
	*subprocess.Process
	cmd   *exec.Cmd
	grace time.Duration
}

func startChild(cmd *exec.Cmd, opts CarrierOptions) (p *child, err error) {
	p = &child{cmd: cmd, grace: cmp.Or(opts.Grace, 2*time.Second)}
	cmd.Stderr = cmp.Or[io.Writer](cmd.Stderr, os.Stderr)
	cmd.WaitDelay = cmp.Or(cmd.WaitDelay, subprocess.ExitDelay/2)
	if !opts.ProcessGroup {
		p.Process, err = subprocess.Start(cmd)
		return p, err
	}
	if p.Process, err = subprocess.StartGroup(cmd, p.grace); err != nil {
		return nil, err
	}
	go func() {
		<-p.Exited()
		p.EndGroup() // now, before the group's id can be another's
	}()
	return p, nil
}

// exitErrorOr prefers a child's exit to the broken pipe that it leaves. p may be nil.
func (p *child) exitErrorOr(pipeErr error) error {
	if p == nil || !p.ExitsWithin(subprocess.ExitDelay) {
		return pipeErr
	}
	if err := p.Wait(); err != nil {
		return fmt.Errorf("stdio: the server exited: %w: %w", err, dispatch.ErrClosed)
	}
	return fmt.Errorf("stdio: the server exited: %w", dispatch.ErrClosed)
}

func (p *child) stop() error {
	defer p.CloseOutput()
	p.Input.Close()
	exited := p.ExitsWithin(p.grace)
	p.EndGroup()
	// Windows has no SIGTERM, and says so.
	if !exited && (p.cmd.Process.Signal(syscall.SIGTERM) != nil || !p.ExitsWithin(p.grace)) {
		if err := p.cmd.Process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) && !p.ExitsWithin(subprocess.ExitDelay) {
			return fmt.Errorf("stdio: stopping the server: %w", err)
		}
	}
	if err := p.Wait(); err != nil {
		return fmt.Errorf("stdio: the server exited: %w", err)
	}
	return nil
}
