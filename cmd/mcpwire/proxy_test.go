//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func mustDo(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ownCommand(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	mustDo(t, err)
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}

// startListening returns the URL that a program prints. It must end cleanly at SIGTERM, with any children.
func startListening(t *testing.T, cmd *exec.Cmd) (url string) {
	pipe, err := cmd.StderrPipe()
	mustDo(t, err)
	mustDo(t, cmd.Start())
	log := bufio.NewReader(pipe)
	t.Cleanup(func() {
		cmd.Process.Signal(syscall.SIGTERM)
		rest, _ := io.ReadAll(log)
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v: %s", err, rest)
		}
	})
	line, _ := log.ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !ok || !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("it printed %q", line)
	}
	return url
}

// callThrough calls the reference server's tool for audio, as a client of the oldest revision.
func callThrough(t *testing.T, cmd *exec.Cmd, overHTTP bool) {
	var carrier dispatch.Carrier
	var err error
	if overHTTP {
		carrier, err = streamable.NewCarrier(startListening(t, cmd), streamable.CarrierOptions{})
	} else {
		cmd.Stderr = io.Discard
		carrier, err = stdio.Start(cmd, stdio.CarrierOptions{Grace: time.Minute})
	}
	mustDo(t, err)
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "host", Version: "1"}, Revisions: []eras.Revision{eras.V20241105}})
	result, err := dispatch.Do(t.Context(), client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "test_audio_content"})
	mustDo(t, err)
	if text, _ := json.Marshal(result); !strings.Contains(string(text), "audio/wav") {
		t.Errorf("got %s", text)
	}
	mustDo(t, client.Close())
}

func TestProxyAndTap(t *testing.T) {
	server := example(t, "server")
	gateway := example(t, "gateway")
	commands := regexp.MustCompile(`(?m)^mcpwire (.*)$`).FindAllStringSubmatch(readManual(t, "docs/gateway.md")+readManual(t, "docs/tap.md"), -1)
	t.Chdir(t.TempDir())
	url := startListening(t, exec.Command(server, "-http", "127.0.0.1:0"))
	if len(commands) < 6 {
		t.Fatalf("the manual has only the commands %q", commands)
	}
	actual := strings.NewReplacer("bin/server", server, ":8080", ":0", "http://127.0.0.1:3000/mcp", url)
	for _, command := range commands {
		t.Run("the manual's "+command[1], func(t *testing.T) {
			if args := strings.Fields(actual.Replace(command[1])); args[0] != "check" {
				callThrough(t, ownCommand(t, args...), strings.Contains(command[1], "-http"))
			} else if got := succeed(t, args...); !strings.Contains(got, "0 errors and 0 warnings in 5 frames") {
				t.Error(got)
			}
		})
	}
	t.Run("the example", func(t *testing.T) { callThrough(t, exec.Command(gateway, server, "-era", "modern"), false) })
	t.Run("recording in front of a modern server", func(t *testing.T) {
		modern := []string{"-record", "proxy.jsonl", "--", server, "-era", "modern"}
		t.Run("stdio", func(t *testing.T) { callThrough(t, ownCommand(t, append([]string{"proxy"}, modern...)...), false) })
		t.Run("http", func(t *testing.T) {
			callThrough(t, ownCommand(t, append([]string{"proxy", "-http", "0"}, modern...)...), true)
		})
		if got := succeed(t, "check", "proxy.jsonl"); !strings.Contains(got, "0 errors and 0 warnings in 10 frames") {
			t.Error(got)
		}
	})
	t.Run("health", func(t *testing.T) {
		resp, err := http.Get(strings.TrimSuffix(startListening(t, ownCommand(t, "proxy", "-http", ":0", url)), "mcp") + "healthz")
		mustDo(t, err)
		if resp.Body.Close(); resp.StatusCode != http.StatusOK {
			t.Error(resp.Status)
		}
	})
}

func TestTapChangesNoByte(t *testing.T) {
	input := "\ufeff{ \"a\" : 1 }\r\n\n\x00\xff" + strings.Repeat("x", 1<<17) + "\nno newline"
	path := filepath.Join(t.TempDir(), "tap.jsonl")
	got := mcpwire(input, "tap", "-record", path, "--", "sh", "-c", "cat; printf oops >&2; exit 7")
	if got != (outcome{7, input, "oops"}) {
		t.Errorf("got exit %d, stdout %.80q, stderr %q", got.status, got.stdout, got.stderr)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || info.Size() < 2<<17 {
		t.Errorf("the recording is %v, %v", info, err)
	}
}

func TestTapPrintsFindingsAsTheyHappen(t *testing.T) {
	cmd := ownCommand(t, "tap", "-check", "--", "sh", "-c", `read line; echo '{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete"}}'; exec cat`)
	stdin, err := cmd.StdinPipe()
	mustDo(t, err)
	stderr, err := cmd.StderrPipe()
	mustDo(t, err)
	mustDo(t, cmd.Start())
	io.WriteString(stdin, `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",`+
		`"io.modelcontextprotocol/clientInfo":{"name":"c","version":"1"},"io.modelcontextprotocol/clientCapabilities":{}}}}`+"\n")
	if line, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.HasPrefix(line, "tap:2: error: /result/") {
		t.Errorf("got %q", line)
	}
	mustDo(t, cmd.Process.Signal(syscall.SIGTERM))
	if cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) {
		t.Error(cmd.ProcessState)
	}
}

func TestBadUsageOfProxyAndTap(t *testing.T) {
	const url = " http://127.0.0.1:1/mcp"
	for line, want := range map[string]string{
		"proxy":                                      "name a URL, or a command",
		"proxy -- no-such-program":                   "no-such-program",
		"proxy -timeout 0s" + url:                    "above zero",
		"proxy -forward Authorization" + url:         "HTTP on both sides",
		"proxy -http :0 -forward Content-Type" + url: "cannot be forwarded",
		"proxy -http :99999" + url:                   "-http: ",
		"tap -http :0 -- cat":                        "-http needs a URL",
		"tap -record - -- cat":                       "needs a file",
		"tap -record absent/file -- cat":             "open absent/file",
	} {
		t.Run(line, func(t *testing.T) { mcpwire("", strings.Fields(line)...).wantFailure(t, exitUsage, want) })
	}
}
