package probe

import "syscall"

// newProcessGroup keeps Ctrl-C for the probe, which then ends the process in order.
func newProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// trackDescendants returns what ends a process and its descendants. It puts the
// process in a job, which its children join.
func trackDescendants(pid int) (end func(), err error) {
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
