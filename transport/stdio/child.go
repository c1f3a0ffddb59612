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
)

// exitDelay is how far apart a child's exit and the end of its pipes may be.
const exitDelay = time.Second

// A child is a server's process.
type child struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *os.File
	exited chan struct{}
	err    error // of Wait, once exited is closed
}

func startChild(cmd *exec.Cmd) (*child, error) {
	if cmd.Stdin != nil || cmd.Stdout != nil {
		return nil, errors.New("the command's Stdin and Stdout must be nil")
	}
	// Not StdoutPipe, which Wait closes with the last frames unread.
	output, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	cmd.Stdout, cmd.Stderr = childEnd, cmp.Or[io.Writer](cmd.Stderr, os.Stderr)
	cmd.WaitDelay = cmp.Or(cmd.WaitDelay, exitDelay/2)
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		output.Close()
		return nil, err
	}
	p := &child{cmd: cmd, input: input, output: output, exited: make(chan struct{})}
	go func() {
		// Wait also fails if a grandchild holds standard error open, which is no fault of the exit.
		if err := cmd.Wait(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
			p.err = err
		}
		close(p.exited)
		p.limitRead()
	}()
	return p, nil
}

// Read reads the output. Once the child has exited it does not wait long, for a
// grandchild that holds the pipe would hide the exit.
func (p *child) Read(buffer []byte) (int, error) {
	select {
	case <-p.exited:
		p.limitRead()
	default:
	}
	return p.output.Read(buffer)
}

func (p *child) limitRead() { p.output.SetReadDeadline(time.Now().Add(exitDelay)) }

func (p *child) exitsWithin(d time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(d):
		return false
	}
}

// exitErrorOr prefers a child's exit to the broken pipe that it leaves. p may be nil.
func (p *child) exitErrorOr(pipeErr error) error {
	if p == nil || !p.exitsWithin(exitDelay) {
		return pipeErr
	}
	if p.err != nil {
		return fmt.Errorf("stdio: the server exited: %w: %w", p.err, dispatch.ErrClosed)
	}
	return fmt.Errorf("stdio: the server exited: %w", dispatch.ErrClosed)
}

func (p *child) stop(grace time.Duration) error {
	defer p.output.Close()
	p.input.Close()
	// Windows has no SIGTERM, and says so.
	if !p.exitsWithin(grace) && (p.cmd.Process.Signal(syscall.SIGTERM) != nil || !p.exitsWithin(grace)) {
		if err := p.cmd.Process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
			return fmt.Errorf("stdio: stopping the server: %w", err)
		}
	}
	if <-p.exited; p.err != nil {
		return fmt.Errorf("stdio: the server exited: %w", p.err)
	}
	return nil
}
