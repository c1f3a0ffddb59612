package main

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// guardedServer returns the URL of a server with one tool, which wants a token.
func guardedServer(t *testing.T, tool string) string {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "guarded\x1b[2J", Version: "1"}})
	dispatch.Handle(r, tables.ListTools, func(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
		return &mcptypes.ListToolsResult{Tools: []mcptypes.Tool{{Name: tool, InputSchema: []byte(`{"type":"object"}`)}}}, nil
	})
	handler, err := streamable.NewHandler(r, streamable.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if given := req.Header.Get("Authorization"); given != "Bearer s3cret" {
			http.Error(w, "not "+given, http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestProbeSavesToolsForGen(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("headers", []byte("\ufeffX-Trace: on-for-now\rAuthorization: Bearer s3cret\r\n\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	got := mcpwire("", "probe", "-strict", "-header", "@headers", "-tools", "tools.json", "-contract", "contract.json", guardedServer(t, "add"))
	for _, want := range []string{`guarded\x1b[2J 1`, "1 listed", "-32601 (removed)", "0 errors and 0 warnings"} {
		if got.status != exitOK || !strings.Contains(got.stdout, want) || strings.Count(got.stderr, "probing 20") != 5 {
			t.Fatalf("got %+v, want %q", got, want)
		}
	}
	succeed(t, "gen", "-tools", "tools.json", "-out", "tools")
	succeed(t, "gen", "-tools", "contract.json", "-out", "contract")
}

func TestProbeFindingsPointIntoTheTranscript(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"probe", "-revision", "2025-11-25", "-header", "Authorization: Bearer s3cret", "-transcript", "t.jsonl", guardedServer(t, "a b")}
	got := mcpwire("", args...)
	transcript, _ := os.ReadFile("t.jsonl")
	if got.status != exitOK || !strings.Contains(got.stdout, "t.jsonl:7: warning: /result/tools/0/name") || !strings.Contains(strings.Split(string(transcript), "\n")[6], `"a b"`) {
		t.Errorf("got %+v and the transcript\n%s", got, transcript)
	}
	got = mcpwire("", append(args, "-strict", "-format", "json")...)
	var report probe.Report
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil || got.status != exitInput || report.Version != 1 || report.Occurrences[0].Line != 7 {
		t.Errorf("got %+v: %v", got, err)
	}
}

func TestAFailedProbeKeepsTheOldTools(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tools.json")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	got := mcpwire("", "probe", "-header", "Authorization: Bearer s3cond", "-tools", path, "-contract", path+".new", guardedServer(t, "add"))
	if _, err := os.Stat(path + ".new"); err == nil {
		t.Error("a contract was written")
	}
	kept, _ := os.ReadFile(path)
	if got.status != exitInput || string(kept) != "old" || !strings.Contains(got.stderr, "was not written") ||
		!strings.Contains(got.stdout, `2025-11-25 initialize: error: the server answered 401 Unauthorized "not [hidden]"`) {
		t.Errorf("got %+v, and the file has %q", got, kept)
	}
}

func TestProbeUsage(t *testing.T) {
	url := guardedServer(t, "add")
	for line, want := range map[string]string{
		"":                        "name a URL",
		"no-such-program":         "no-such-program",
		"me:s3cret@127.0.0.1/mcp": "must start with http://",
		"ftp://me:s3cret@host":    "not a valid http",
		url + " s3cret":           "no other argument",
		"-header s3cret " + url:   "header 1 is not of the form",
		"-header A: " + url:       "header 1 has no value",
		"-header @absent " + url:  "open absent",
		"-timeout 0s " + url:      "above zero",
		"-tools - " + url:         "a file of their own",

		"-header A:s3cret\x01 " + url:                 "control character",
		"-header Authorization: Bearer s3cret " + url: "quote each header",
	} {
		got := mcpwire("", append([]string{"probe"}, strings.Fields(line)...)...)
		if got.wantFailure(t, exitUsage, want); strings.Contains(got.stderr, "s3cret") {
			t.Errorf("%s: the secret is in %q", line, got.stderr)
		}
	}
}
