package interop

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
)

// mcp-go really does send progress after the response, and a modern change outside any subscription.
var faultyInMCPGo = regexp.MustCompile(`(?m)^.*"notifications/(progress|tools/list_changed)".*\n`)

func TestRealTapLogs(t *testing.T) {
	program := filepath.Join(t.TempDir(), "mcpwire")
	build := exec.Command("go", "build", "-o", program, "./cmd/mcpwire")
	build.Dir = "../.."
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, pair := range []struct{ client, server implementation }{{goSDK, ours}, {mcpGo, ours}, {ours, goSDK}, {ours, mcpGo}} {
		for _, transport := range []string{"stdio", "http"} {
			for _, rev := range eras.All() {
				t.Run(fmt.Sprintf("%s calls %s/%s/%s", pair.client.name, pair.server.name, transport, rev), func(t *testing.T) {
					path, live := filepath.Join(t.TempDir(), "tap.jsonl"), new(logFile)
					tap := exec.Command(program, "tap", "-check", "-record", path)
					if transport == "stdio" {
						server := overStdio(t, pair.server, rev).cmd
						tap.Args, tap.Env, tap.Stderr = append(tap.Args, "--", server.Path), server.Env, live
						converse(t, pair.client, endpoint{cmd: tap}, rev)
					} else {
						tap.Args = append(tap.Args, overHTTP(t, pair.server, rev).url)
						url, stop := startTap(t, tap, live)
						converse(t, pair.client, endpoint{url: url}, rev)
						stop()
					}
					text, err := os.ReadFile(path)
					if err != nil {
						t.Fatal(err)
					}
					if pair.server.name == mcpGo.name {
						judgeLog(t, faultyInMCPGo.ReplaceAllString(string(text), ""))
					} else {
						judgeLog(t, string(text))
					}
					stored := 0
					if _, err := check.Read(strings.NewReader(string(text)), check.Options{}, func(check.Finding) { stored++ }); err != nil {
						t.Fatal(err)
					}
					if printed := strings.Count("\n"+live.String(), "\ntap:"); printed != stored {
						t.Errorf("the file has %d findings, and -check printed:\n%s", stored, live)
					}
				})
			}
		}
	}
}

func startTap(t *testing.T, tap *exec.Cmd, log io.Writer) (url string, stop func()) {
	pipe, err := tap.StderrPipe()
	if err == nil {
		err = tap.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tap.Process.Kill() })
	stderr := bufio.NewReader(pipe)
	line, _ := stderr.ReadString('\n')
	return strings.TrimSpace(strings.TrimPrefix(line, "listening on ")), func() {
		tap.Process.Signal(syscall.SIGTERM)
		io.Copy(log, stderr)
		if err := tap.Wait(); err != nil {
			t.Error(err)
		}
	}
}
