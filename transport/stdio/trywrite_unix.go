//go:build unix

package stdio

import (
	"io"
	"syscall"
)

// tryWriter returns a function that writes as much as the pipe has room for, and
// never waits. The pipe must be non-blocking, as one from [os.Pipe] is.
func tryWriter(pipe io.Writer) func(p []byte) int {
	file, ok := pipe.(syscall.Conn)
	if !ok {
		return nil
	}
	raw, err := file.SyscallConn()
	if err != nil {
		return nil
	}
	return func(p []byte) (n int) {
		raw.Write(func(fd uintptr) (done bool) { // the write of the rest reports any error
			n, _ = syscall.Write(int(fd), p)
			return true
		})
		return max(n, 0)
	}
}
