//go:build unix

package proxy

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// The launcher leaves a process behind that reads no input, and holds a pipe open for as long as it lives.
func TestADescendantEndsWithItsLauncher(t *testing.T) {
	const launcher = `sleep 600 &
read probe
echo '{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{},"ttlMs":0,"cacheScope":"private"}}'
read next
exit 3`
	for _, crashes := range []bool{false, true} {
		alive, held, err := os.Pipe()
		must(t, err)
		defer alive.Close()
		r := newRigOn(t, func(*rig) Upstream {
			return Command(func() *exec.Cmd {
				cmd := exec.Command("sh", "-c", launcher)
				cmd.ExtraFiles = []*os.File{held}
				return cmd
			})
		})
		contains(t, r.converse(modernRequest("server/discover", "")), `"result"`)
		must(t, held.Close())
		if crashes {
			contains(t, r.converse(modernRequest("tools/list", "")), "broke off")
		} else if exit, ok := errors.AsType[*exec.ExitError](r.proxy.Close()); !ok || exit.ExitCode() != 3 {
			t.Errorf("closing gave the exit %v, want status 3", exit)
		}
		must(t, alive.SetReadDeadline(time.Now().Add(20*time.Second)))
		_, err = alive.Read(make([]byte, 1))
		equal(t, err, io.EOF)
	}
}
