//go:build unix

package probe

import (
	"syscall"
	"time"
)

// newProcessGroup starts a process as the leader of a group, which its children join.
func newProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// trackDescendants returns what ends a process and its descendants.
func trackDescendants(pid int) (end func(), err error) {
	signal := func(s syscall.Signal) (anyLeft bool) { return syscall.Kill(-pid, s) == nil }
	return func() {
		deadline := time.Now().Add(grace)
		for left := signal(syscall.SIGTERM); left; left = signal(0) {
			if time.Now().After(deadline) {
				signal(syscall.SIGKILL)
				return
			}
			time.Sleep(grace / 50)
		}
	}, nil
}
