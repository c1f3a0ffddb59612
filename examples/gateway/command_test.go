package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// asGateway makes the test binary the gateway itself.
const asGateway = "MCPWIRE_RUN_GATEWAY"

func TestMain(m *testing.M) {
	if os.Getenv(asGateway) != "" {
		main()
		return
	}
	m.Run()
}

func command(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), asGateway+"=1")
	return cmd
}

// The chain is a 2024-11-05 client, a gateway on HTTP, its child gateway on
// stdio, and a modern-only server on HTTP.
func TestTheOldestClientReachesAModernOnlyServer(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no SIGTERM")
	}
	cmd := command(t, append([]string{"-http", "127.0.0.1:0", "--"}, command(t, endpoint(t, newOrigin(t, modern).Router).URL).Args...)...)
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	log := bufio.NewReader(stderr)
	line, err := log.ReadString('\n')
	must(t, err)
	carrier, err := streamable.NewCarrier(strings.TrimSpace(strings.TrimPrefix(line, "listening on ")), streamable.CarrierOptions{})
	must(t, err)

	u := newUser(t, carrier, eras.V20241105, `{"roots":{},"sampling":{}}`)
	list, err := dispatch.Do(t.Context(), u, tables.ListTools, nil)
	must(t, err)
	equal(t, list.Tools[0].Name, "echo")
	for tool, want := range map[string]string{"count": "counted", "audio": "audio/wav", "sample": "read file:///home"} {
		got, err := u.call(t.Context(), tool, "")
		must(t, err)
		contains(t, got, want)
	}

	must(t, cmd.Process.Signal(syscall.SIGTERM))
	rest, err := io.ReadAll(log) // which ends only when the child has, too
	must(t, err)
	contains(t, string(rest), "downgraded method=tools/call")
	must(t, cmd.Wait())
}

func TestItEndsWithItsInput(t *testing.T) {
	cmd := command(t, endpoint(t, newOrigin(t, eras.V20241105).Router).URL)
	cmd.Stderr = io.Discard
	carrier, err := stdio.Start(cmd, stdio.CarrierOptions{})
	must(t, err)
	u := newUser(t, carrier, modern, `{}`)
	got, err := u.call(t.Context(), "count", "")
	must(t, err)
	equal(t, got, "counted")
	must(t, u.Close())
}

func TestBadUsage(t *testing.T) {
	for args, want := range map[string]string{
		"":                                  "name the upstream server",
		"no-such-program":                   "no-such-program",
		"ftp://127.0.0.1/":                  "http",
		"http://127.0.0.1/ -http :0":        "flags go before the URL",
		"-connections 0 http://127.0.0.1/x": "above zero",
	} {
		cmd := command(t, strings.Fields(args)...)
		out, _ := cmd.CombinedOutput()
		message, _, _ := strings.Cut(string(out), "\n")
		contains(t, message, want)
		equal(t, cmd.ProcessState.ExitCode(), 2)
	}
}
