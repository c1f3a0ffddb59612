//go:build unix

package subprocess

import (
	"cmp"
	"syscall"
	"time"
)

// asGroupLeader returns a copy of attr, which may be nil, that starts a process group.
func asGroupLeader(attr *syscall.SysProcAttr) *syscall.SysProcAttr {
	leader := *cmp.Or(attr, new(syscall.SysProcAttr))
	leader.Setpgid, leader.Pgid = !leader.Setsid, 0 // a new session is a new group already
	return &leader
}

// trackGroup returns what ends a process and its descendants.
func trackGroup(pid int, grace time.Duration) (end func(), err error) {
	signal := func(s syscall.Signal) (anyLeft bool) { return syscall.Kill(-pid, s) == nil }
	return func() {
		deadline := time.Now().Add(grace)
		for left := signal(syscall.SIGTERM); left; left = signal(0) {
			if time.Now().After(deadline) {
				signal(syscall.SIGKILL)
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	}, nil
}
