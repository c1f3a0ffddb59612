//go:build unix

package stdio

import (
	"io"
	"os"
	"os/signal"
	"syscall"
)

// catchSIGPIPE makes a write to a closed standard output fail, as on any other
// file. By default Go ends the process instead.
func catchSIGPIPE(out io.Writer) (restore func()) {
	if file, _ := out.(*os.File); file != os.Stdout && file != os.Stderr || signal.Ignored(syscall.SIGPIPE) {
		return func() {}
	}
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGPIPE)
	return func() { signal.Stop(caught) }
}
