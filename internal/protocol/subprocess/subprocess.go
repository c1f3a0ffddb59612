// Package subprocess runs a server on standard input and output.
package subprocess

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// ExitDelay is how far apart a process's exit and the end of its pipes may be.
const ExitDelay = time.Second

// A Process is a command that has been started. Reading it reads its standard output.
type Process struct {
	// Input is its standard input.
	Input io.WriteCloser

	output   *os.File
	exited   chan struct{}
	err      error  // set once exited is closed
	endGroup func() // nil unless it leads a group
}

// Start starts a command whose Stdin and Stdout are nil. The caller must call [Process.CloseOutput].
func Start(cmd *exec.Cmd) (*Process, error) {
	if cmd.Stdin != nil || cmd.Stdout != nil {
		return nil, errors.New("the command's Stdin and Stdout must be nil")
	}
	// Not StdoutPipe, which Wait closes with the last frames unread.
	output, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	cmd.Stdout = childEnd
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		output.Close()
		return nil, err
	}
	p := &Process{Input: input, output: output, exited: make(chan struct{})}
	go func() {
		// Wait also fails if a descendant holds standard error open, which is no fault of the exit.
		if err := cmd.Wait(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
			p.err = err
		}
		close(p.exited)
		p.limitRead()
	}()
	return p, nil
}

// StartGroup is like [Start], but the process leads a group that its descendants
// join. [Process.EndGroup] gives them the grace between SIGTERM and SIGKILL.
func StartGroup(cmd *exec.Cmd, grace time.Duration) (*Process, error) {
	cmd.SysProcAttr = asGroupLeader(cmd.SysProcAttr)
	p, err := Start(cmd)
	if err != nil {
		return nil, err
	}
	end, err := trackGroup(cmd.Process.Pid, grace)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("tracking its processes: %w", err), cmd.Process.Kill(), p.CloseOutput())
	}
	p.endGroup = sync.OnceFunc(end)
	return p, nil
}

// EndGroup ends a process from [StartGroup], with its descendants. For any other it does nothing.
func (p *Process) EndGroup() {
	if p.endGroup != nil {
		p.endGroup()
	}
}

// Read does not wait long once the process has exited, for a descendant that
// holds the pipe would hide the exit.
func (p *Process) Read(buffer []byte) (int, error) {
	select {
	case <-p.exited:
		p.limitRead()
	default:
	}
	return p.output.Read(buffer)
}

func (p *Process) limitRead() { p.output.SetReadDeadline(time.Now().Add(ExitDelay)) }

// CloseOutput ends reading, and fails the process's writes.
func (p *Process) CloseOutput() error { return p.output.Close() }

// Exited returns a channel that is closed once the process has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// ExitsWithin reports whether the process has exited, or does so in time.
func (p *Process) ExitsWithin(d time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(d):
		return false
	}
}

// Wait waits for the exit, and returns the error of [exec.Cmd.Wait] unless the status is 0.
func (p *Process) Wait() error {
	<-p.exited
	return p.err
}
