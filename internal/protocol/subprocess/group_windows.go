package subprocess

import (
	"cmp"
	"syscall"
	"time"
)

// asGroupLeader returns a copy of attr, which may be nil, that keeps Ctrl-C for
// this process, which then ends the other in order.
func asGroupLeader(attr *syscall.SysProcAttr) *syscall.SysProcAttr {
	leader := *cmp.Or(attr, new(syscall.SysProcAttr))
	leader.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
	return &leader
}

// trackGroup returns what ends a process and its descendants. It puts the
// process in a job, which its children join.
func trackGroup(pid int, _ time.Duration) (end func(), err error) {
	const processSetQuota = 0x100
	process, err := syscall.OpenProcess(processSetQuota|syscall.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return func() {}, nil // it has exited already, which its first request will show
	}
	defer syscall.CloseHandle(process)
	kernel := syscall.NewLazyDLL("kernel32.dll")
	job, _, err := kernel.NewProc("CreateJobObjectW").Call(0, 0)
	if job == 0 {
		return nil, err
	}
	kernel.NewProc("AssignProcessToJobObject").Call(job, uintptr(process)) // which also fails for one that has exited
	return func() {
		kernel.NewProc("TerminateJobObject").Call(job, 1)
		syscall.CloseHandle(syscall.Handle(job))
	}, nil
}
