package interop

import (
	"fmt"
	"log/slog"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
)

// A logFile may be read while it is written.
type logFile struct {
	mu   sync.Mutex
	text strings.Builder
}

func (f *logFile) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.text.Write(p)
}

func (f *logFile) String() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.text.String()
}

// A slogWriter logs each write as one field.
type slogWriter struct{ logger *slog.Logger }

func (w slogWriter) Write(p []byte) (int, error) {
	w.logger.Info("traffic", "bytes", len(p), "data", string(p))
	return len(p), nil
}

func TestRealLogs(t *testing.T) {
	debug := &slog.HandlerOptions{Level: slog.LevelDebug}
	asText := func(f *logFile) *slog.Logger { return slog.New(slog.NewTextHandler(f, debug)) }
	asJSON := func(f *logFile) *slog.Logger { return slog.New(slog.NewJSONHandler(f, debug)) }
	for name, c := range map[string]struct {
		client, server implementation
		open           func(*testing.T, implementation, eras.Revision) endpoint
		attach         func(*endpoint, *logFile)
	}{
		"go-sdk's client":       {goSDK, ours, overStdio, func(to *endpoint, f *logFile) { to.log = f }},
		"go-sdk's in slog text": {goSDK, ours, overStdio, func(to *endpoint, f *logFile) { to.log = slogWriter{asText(f)} }},
		"go-sdk's in slog JSON": {goSDK, ours, overStdio, func(to *endpoint, f *logFile) { to.log = slogWriter{asJSON(f)} }},
		"go-sdk's server": {goSDK, goSDK, overStdio, func(to *endpoint, f *logFile) {
			to.cmd.Env, to.cmd.Stderr = append(to.cmd.Env, logVariable+"=1"), f
		}},
		"mcp-go's as text":       {mcpGo, ours, overStdio, func(to *endpoint, f *logFile) { to.logger = asText(f) }},
		"mcp-go's as JSON":       {mcpGo, ours, overStdio, func(to *endpoint, f *logFile) { to.logger = asJSON(f) }},
		"mcp-go's as text, HTTP": {mcpGo, ours, overHTTP, func(to *endpoint, f *logFile) { to.logger = asText(f) }},
	} {
		for _, rev := range eras.All() {
			t.Run(name+"/"+string(rev), func(t *testing.T) {
				to, file := c.open(t, c.server, rev), new(logFile)
				c.attach(&to, file)
				converse(t, c.client, to, rev)
				judgeLog(t, file.String())
			})
		}
	}
}

// judgeLog wants no finding but the true ones, and then one more for a fault planted in the list of tools.
func judgeLog(t *testing.T, text string) {
	t.Helper()
	findings := func(text string) (found []string) {
		frames, err := check.Read(strings.NewReader(text), check.Options{}, func(f check.Finding) {
			// Both libraries do send members of other revisions.
			if f.Rule != check.RuleOtherRevision {
				found = append(found, f.String())
			}
		})
		if err != nil || frames < 2 {
			t.Errorf("%d frames: %v", frames, err)
		}
		return found
	}
	if found := findings(text); found != nil {
		t.Errorf("got\n%s\nin\n%s", strings.Join(found, "\n"), text)
	}
	line := 1 + len(regexp.MustCompile("\r\n|\r|\n").FindAllString(text[:max(strings.Index(text, "inputSchema"), 0)], -1))
	want := fmt.Sprintf(":%d: error: /result/tools/0/inputSchema: is required", line)
	found := findings(strings.Replace(text, "inputSchema", "inputShape", 1))
	if !slices.ContainsFunc(found, func(f string) bool { return strings.HasPrefix(f, want) }) {
		t.Errorf("the planted fault is not among %q", found)
	}
}

func TestRealCurl(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip(err)
	}
	for _, server := range []implementation{ours, goSDK, mcpGo} {
		for _, quiet := range []string{"-v", "-sv"} { // the first has the progress meter
			t.Run(server.name+quiet, func(t *testing.T) {
				url, text := overHTTP(t, server, eras.V20251125).url, ""
				post := func(frame string, headers ...string) {
					args := []string{quiet, "--noproxy", "*", url, "-d", frame}
					for _, header := range append(headers, "Content-Type: application/json", "Accept: application/json, text/event-stream") {
						args = append(args, "-H", header)
					}
					out, err := exec.Command("curl", args...).CombinedOutput()
					if err != nil {
						t.Fatalf("%v: %s", err, out)
					}
					text += string(out)
				}
				post(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"curl","version":"1"}}}`)
				session := []string{regexp.MustCompile(`(?i)mcp-session-id: \S+`).FindString(text), "MCP-Protocol-Version: 2025-11-25"}
				post(`{"jsonrpc":"2.0","method":"notifications/initialized"}`, session...)
				post(`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`, session...)
				post(`{"jsonrpc":"2.0","id":3,"method":"ping"}`, session...)
				judgeLog(t, text)
			})
		}
	}
}
