package stdio_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

func TestAClosedStandardOutputEndsServeAndNotTheProcess(t *testing.T) {
	const variable = "STDIO_TEST_CLOSED_OUTPUT"
	if os.Getenv(variable) != "" {
		fmt.Fprint(os.Stderr, stdio.Serve(context.Background(), wiretest.NewServer(dispatch.Config{}).Router, stdio.Options{}))
		os.Exit(7)
	}
	unread, output, err := os.Pipe()
	must(t, err)
	defer output.Close()
	unread.Close()
	var said strings.Builder
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), variable+"=1"), strings.NewReader(ping), output, &said
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 7 || !strings.Contains(said.String(), "stdio: writing") {
		t.Errorf("got %v, after %q", err, &said)
	}
}

func TestAPeerThatDoesNotReadCannotPileUpRefusedListens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const frames = 2000
		input, toServer := io.Pipe()
		unread, output := io.Pipe()
		defer input.Close()
		defer unread.Close()
		r := wiretest.NewServer(dispatch.Config{Limits: dispatch.Limits{URIs: 1}}).Router
		go stdio.Serve(t.Context(), r, stdio.Options{In: input, Out: output})
		var read atomic.Int64
		go func() {
			for id := range frames {
				frame := strings.Replace(call(id, ""), `tools/call","params":{`, `subscriptions/listen","params":{"notifications":{"resourceSubscriptions":["a","b"]},`, 1)
				if _, err := io.WriteString(toServer, frame); err != nil {
					return
				}
				read.Add(1)
				time.Sleep(time.Millisecond) // until the request has ended, so that Limits.Calls is not what stops it
			}
		}()
		time.Sleep(time.Minute)
		if n := read.Load(); n < 2 || n > 100 {
			t.Errorf("the server read %d of %d requests, and could answer none", n, frames)
		}
	})
}

func TestAnOversizedLineIsRefusedAtThePeersRevision(t *testing.T) {
	const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`
	var outcomes []dispatch.Outcome
	hook := dispatch.RequestHook{Done: func(_ context.Context, r *dispatch.RequestInfo) { outcomes = append(outcomes, r.Outcome) }}
	s := wiretest.NewServer(dispatch.Config{Wire: dispatch.WireConfig{Hooks: []dispatch.RequestHook{hook}}})
	got := serveText(t, s, stdio.Options{MaxBytes: 200}, initialize+"\n"+strings.Repeat("x", 300))
	if !strings.Contains(got[1], `"id":null`) || fmt.Sprint(outcomes) != "[ok refused]" {
		t.Errorf("got %q, and the hook saw %v", got, outcomes)
	}
}
