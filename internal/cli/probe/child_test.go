//go:build unix

package probe

import (
	"strings"
	"testing"
	"time"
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
	wantFindings(t, r, "error hang 2025-11-25 server/discover", "warning hang 2026-07-28 server/discover")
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
