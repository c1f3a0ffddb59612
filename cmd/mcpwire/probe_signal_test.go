//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The server and its child ignore their input's end and SIGTERM. Both hold a
// pipe open, which ends only when they have.
func TestProbeLeavesNoProcess(t *testing.T) {
	const stubborn = `trap "" TERM; exec 3>"$0"; sleep 60 & echo started >&3; wait`
	for name, signal := range map[string]os.Signal{"timeout": nil, "Ctrl-C": os.Interrupt, "SIGTERM": syscall.SIGTERM, "SIGHUP": syscall.SIGHUP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fifo, timeout, want := filepath.Join(t.TempDir(), "alive"), "1m", "interrupted"
			if signal == nil {
				timeout, want = "500ms", "it hangs"
			}
			var out strings.Builder
			cmd := exec.Command(os.Args[0], "probe", "-revision", "2025-11-25", "-timeout", timeout, "--", "sh", "-c", stubborn, fifo)
			cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), asCommand+"=1"), &out, &out
			if err := exec.Command("mkfifo", fifo).Run(); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			alive, err := os.Open(fifo)
			if err != nil {
				t.Fatal(err)
			}
			defer alive.Close()
			if _, err = bufio.NewReader(alive).ReadString('\n'); err == nil && signal != nil {
				err = cmd.Process.Signal(signal)
			}
			if _ = cmd.Wait(); err != nil || cmd.ProcessState.ExitCode() != exitInput || !strings.Contains(out.String(), want) {
				t.Errorf("%v, %v: %s", err, cmd.ProcessState, &out)
			}
			ended := make(chan struct{})
			go func() {
				io.Copy(io.Discard, alive)
				close(ended)
			}()
			select {
			case <-ended:
			case <-time.After(10 * time.Second):
				t.Error("a process is left")
			}
		})
	}
}
