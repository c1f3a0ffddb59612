//go:build unix

package probe

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/eras"
)

// script returns a 2025-11-25 server in the shell. It runs the commands given
// for a pattern before its usual answer.
func script(pattern, commands string) []string {
	return []string{"sh", "-c", `while read -r frame; do
		id=${frame#*'"id":'}; id=${id%%,*}
		case $frame in ` + pattern + `) ` + commands + `;; esac
		case $frame in
		*'"initialize"'*) members='` + handshake + `';;
		*'"ping"'*) members='"result":{}';;
		*'"tools/list"'*) members='"result":{"tools":[]}';;
		*'"id":'*'"method"'*) members='"error":{"code":-32601,"message":"no"}';;
		*) continue;;
		esac
		echo '{"jsonrpc":"2.0","id":'$id,$members'}'
	done`}
}

func TestChildFaults(t *testing.T) {
	for name, c := range map[string]struct {
		args []string
		want []string
	}{
		"junk":       {script("*ping*", `echo starting; echo '{"level":"info"}'`), []string{`error junk … standard output (2 in all): "starting"`}},
		"later exit": {script("*tools/list*", "echo boom >&2; exit 3"), []string{`error exit … tools/list … exited (exit status 3) … "boom"`}},
		"clean exit": {[]string{"true"}, []string{"error exit … initialize … exited", "no-revision"}},
		"flood":      {script("*ping*", `exec yes '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}'`), nil},
		"asks back":  {script("*tools/list*", `echo '{"jsonrpc":"2.0","id":"s","method":"ping"}'; read -r pong`), []string{}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := run(t, only(legacy), c.args)
			if name == "flood" {
				r.Findings, c.want = r.Findings[:1], []string{"error flood"}
			}
			wantFindings(t, r, c.want...)
		})
	}
}

func TestAnIgnoredRequestDoesNotHideTheNext(t *testing.T) {
	t.Parallel()
	r := run(t, Options{Timeout: time.Second}, script("*discover*", "continue"))
	wantFindings(t, r, "warning hang 2025-11-25 server/discover … also at 2026-07-28")
	wantRow(t, r, "tools/list", "- | - | - | 0 listed | -")
}

func TestEndlessJunkIsNotKept(t *testing.T) {
	t.Parallel()
	opts := only(legacy)
	opts.Timeout = 500 * time.Millisecond
	r := run(t, opts, []string{"yes", strings.Repeat("y", 1000)})
	wantFindings(t, r, "error hang", `error junk … yyy…"`, "no-revision")
	if r.Frames() != 1 {
		t.Errorf("it kept %d frames", r.Frames())
	}
}

func TestTheCauseOfASilenceIsNamed(t *testing.T) {
	const answer = `{"jsonrpc":"2.0","id":1,"result":{}}`
	for want, commands := range map[string]string{
		"only when its input was closed": `while read -r line; do :; done; echo '` + answer + `'`,
		"no newline":                     `printf %s '` + answer + `'`,
		"Content-Length":                 `printf 'Content-Length: 36\r\n\r\n%s' '` + answer + `'`,
		"to standard error":              `echo '` + answer + `' >&2`,
		"another id":                     `echo '` + strings.Replace(answer, "1", `"1"`, 1) + `'`,
		"it hangs":                       `:`,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			opts := only(legacy)
			opts.Timeout = time.Second
			r := run(t, opts, []string{"sh", "-c", "read -r line; " + commands + "; read -r line"})
			wantFindings(t, r, "error hang … "+want, "no-revision")
		})
	}
}

func TestAServerThatExitsOnDiscovery(t *testing.T) {
	const refusal = `echo '{"jsonrpc":"2.0","id":'$id',"error":{"code":-32601,"message":"no"}}'; `
	opts := Options{Revisions: []eras.Revision{legacy, eras.V20260728}}
	wantFindings(t, run(t, opts, script("*discover*", "exit 1")), "warning exit … before it answered … modern clients send server/discover first … also at 2026-07-28")
	wantFindings(t, run(t, opts, script("*discover*", refusal+"exit 1")), "warning exit 2026-07-28 server/discover … after it refused")
}

func TestAServerOfAConfiguration(t *testing.T) {
	t.Setenv("PANTRY_TOKEN", "t0k")
	dir := t.TempDir()
	server := script("*ping*", `echo "$TOKEN $FROM_FILE $(pwd) $*" >&2; exit 1`)[2]
	if err := errors.Join(os.WriteFile(dir+"/pantry", []byte("#!/bin/sh\n"+server), 0o700), os.WriteFile(dir+"/.env", []byte("# a=b\nexport FROM_FILE=\"fil3 value\"\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	config, err := ReadConfig(dir+"/.vscode/mcp.json", []byte(`{"servers": {"pantry": {
		"command": "pantry", "cwd": "${workspaceFolder}", "envFile": ".env",
		"args": ["-y", "@acme/pantry@1.2", "--api-key", "plain", "--port=80", "postgres://me:pw0rd@db/x", "Zq81x7Kp0", "sk-live-abc"],
		"env": {"PATH": "${workspaceFolder}", "TOKEN": "${env:PANTRY_TOKEN}", "SHELF": 1}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	targets, err := config.Targets(nil)
	if err != nil {
		t.Fatal(err)
	}
	const args = "-y @acme/pantry@1.2 --api-key [hidden] --port=80 [hidden] [hidden] [hidden]"
	if got := targets[0].Action(); got != "starting pantry "+args {
		t.Error(got)
	}
	r, err := Run(t.Context(), targets[0], Options{Revisions: []eras.Revision{legacy}, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	wantFindings(t, r, `error exit … "[hidden] [hidden] … `+filepath.Base(dir)+" "+args)
}
