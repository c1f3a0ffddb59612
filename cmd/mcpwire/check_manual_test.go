package main

import (
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestManualOnCheckAndProbeShowsRealOutput(t *testing.T) {
	pages := readManual(t, "docs/check.md") + readManual(t, "docs/probe.md")
	sessions := regexp.MustCompile("(?s)```console\n\\$ cat (\\S+)\n(.*?)\\$ mcpwire ([^\n]*)\n(.*?)```").FindAllStringSubmatch(pages, -1)
	if len(sessions) != strings.Count(pages, "```console") {
		t.Fatalf("found only %d commands", len(sessions))
	}
	t.Chdir(t.TempDir())
	for _, session := range sessions {
		name, content, args, want := session[1], session[2], session[3], session[4]
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if runtime.GOOS == "windows" {
			want = strings.ReplaceAll(want, "$PATH", "%PATH%")
		}
		var got strings.Builder
		if run(strings.Fields(args), console{nil, &got, &got}); got.String() != want {
			t.Errorf("%s:\n got %s\nwant %s", args, &got, want)
		}
	}
}

func TestManualOnProbeHasCommandsThatWork(t *testing.T) {
	commands := regexp.MustCompile(`(?m)^mcpwire (probe .*)$`).FindAllStringSubmatch(readManual(t, "docs/probe.md"), -1)
	actual := strings.NewReplacer("bin/server", example(t, "server"), "$TOKEN", "s3cret", "http://127.0.0.1:8080/mcp", guardedServer(t, "add"), `"`, "")
	t.Chdir(t.TempDir())
	for _, command := range commands {
		var args []string
		for _, arg := range regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(command[1], -1) {
			args = append(args, actual.Replace(arg))
		}
		if got := mcpwire("", args...); got.status != exitOK || !strings.Contains(got.stdout, "0 errors and 0 warnings") {
			t.Errorf("%s: got %+v", command[1], got)
		}
	}
	if _, err := os.Stat("contract.json"); err != nil {
		t.Error(err)
	}
}
