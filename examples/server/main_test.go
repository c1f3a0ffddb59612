//go:build unix

package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// asServer makes the test binary the program itself.
const asServer = "MCPWIRE_TEST_AS_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(asServer) != "" {
		main()
		return
	}
	m.Run()
}

func program(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), asServer+"=1", "GORACE=atexit_sleep_ms=0")
	return cmd
}

func connect(t *testing.T, table *tables.Table, carrier dispatch.Carrier, rev eras.Revision) *dispatch.Client {
	c := dispatch.NewClient(table, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "test", Version: "1"}, Revisions: []eras.Revision{rev}})
	t.Cleanup(func() { c.Close() })
	return c
}

func TestKeepPing(t *testing.T) {
	t.Parallel()
	ping := func(args ...string) (codec.Value, error) {
		c := connect(t, must(newTable(true)), must(stdio.Start(program(t, args...), stdio.CarrierOptions{})), modern)
		return dispatch.Do(t.Context(), c, tables.Ping, nil)
	}
	fails(t, tables.CodeMethodNotFound)(ping())
	holds(t, `"resultType":"complete"`)(ping("-keep-ping"))
}

func TestBadUsage(t *testing.T) {
	t.Parallel()
	for status, args := range map[int][]string{1: {"-http", "127.0.0.1"}, 2: {"stray"}} {
		cmd := program(t, args...)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), args[len(args)-1]) {
			t.Errorf("%q: got %v and %s, want the status %d", args, cmd.ProcessState, output, status)
		}
	}
}

// occupy leaves a subscription open, and a call that waits for the user.
func occupy(t *testing.T, c *dispatch.Client) *dispatch.Feed {
	asked := make(chan bool, 1)
	dispatch.Answer(c, tables.Elicit, func(ctx context.Context, _ mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
		asked <- true
		<-ctx.Done()
		return nil, ctx.Err()
	})
	feed := must(c.Listen(t.Context(), mcptypes.SubscriptionFilter{ToolsListChanged: new(true)}, func(context.Context, string, codec.Value) {}))
	go call(t, c, "test_streaming_elicitation", "")
	next(t, asked)
	return feed
}

func terminate(t *testing.T, cmd *exec.Cmd, modernFeed *dispatch.Feed) {
	signalled := time.Now()
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := modernFeed.Wait(); err != nil {
		t.Errorf("the subscription did not end gracefully: %v", err)
	}
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	if took := time.Since(signalled); took > 2*time.Second {
		t.Errorf("the server took %v to end", took)
	}
}

func TestSIGTERMOverHTTP(t *testing.T) {
	cmd := program(t, "-http", "127.0.0.1:0")
	log := bufio.NewReader(must(cmd.StderrPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	url := strings.TrimPrefix(strings.TrimSpace(must(log.ReadString('\n'))), "listening on ")
	go io.Copy(os.Stderr, log)
	dial := func(rev eras.Revision) *dispatch.Client {
		return connect(t, nil, must(streamable.NewCarrier(url, streamable.CarrierOptions{})), rev)
	}
	occupy(t, dial(eras.V20251125))
	terminate(t, cmd, occupy(t, dial(modern)))
}

func TestSIGTERMOverStdio(t *testing.T) {
	cmd := program(t)
	carrier := stdio.NewCarrier(must(cmd.StdoutPipe()), must(cmd.StdinPipe()), stdio.CarrierOptions{})
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	terminate(t, cmd, occupy(t, connect(t, nil, carrier, modern)))
}
