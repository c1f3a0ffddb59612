package stdio_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// roleVariable makes the test binary play a child.
const roleVariable = "STDIO_TEST_CHILD"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		m.Run()
	case "server":
		if err := stdio.Serve(context.Background(), wiretest.NewServer(dispatch.Config{}).Router, stdio.Options{}); err != nil {
			log.Fatal(err)
		}
	case "strict", "strict and polite":
		serveOnlyAfterInitialize(os.Getenv(roleVariable) != "strict")
	case "mortal":
		serveUntilToldToExit()
	case "crash":
		fmt.Print("Starting...\r\n\nlast words")
		os.Exit(3)
	case "parent":
		heir := command("heir")
		heir.Stdin, heir.Stdout = os.Stdin, os.Stdout
		log.Fatal(heir.Start())
	case "tidy parent":
		heir := command("heir")
		heir.Stderr = os.Stderr
		if err := heir.Start(); err != nil {
			log.Fatal(err)
		}
	case "heir":
		time.Sleep(5 * time.Second)
		fmt.Println("late")
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
		fallthrough
	case "deaf":
		fmt.Println("ready")
		time.Sleep(wiretest.Patience)
	}
}

func command(role string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), io.Discard
	return cmd
}

func start(t *testing.T, role string, opts stdio.CarrierOptions) *stdio.Carrier {
	carrier, err := stdio.Start(command(role), opts)
	must(t, err)
	t.Cleanup(func() { carrier.Close() })
	return carrier
}

func TestChildServes(t *testing.T) {
	ctx, client := wiretest.Context(t), wiretest.NewClient(t, start(t, "server", stdio.CarrierOptions{Grace: wiretest.Patience}))
	must(t, wiretest.Converse(ctx, client, eras.Latest()))
	must(t, client.Close())
}

func TestJunkAndExitReachTheCaller(t *testing.T) {
	carrier := start(t, "crash", stdio.CarrierOptions{})
	var lines []string
	failed := make(chan error)
	carrier.Start(func(line []byte) { lines = append(lines, string(line)) }, func(err error) { failed <- err })
	for _, err := range []error{<-failed, carrier.Send(t.Context(), dispatch.Outbound{Frame: []byte(ping)}), carrier.Close()} {
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 3 {
			t.Errorf("got %v", err)
		}
	}
	if !slices.Equal(lines, []string{"Starting...", "last words"}) {
		t.Errorf("got %q", lines)
	}
}

func TestGrandchildDoesNotHideTheExit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no deadlines on pipes")
	}
	t.Parallel()
	failed := make(chan error)
	start(t, "parent", stdio.CarrierOptions{}).Start(func([]byte) { t.Error("the carrier waited for the grandchild") }, func(err error) { failed <- err })
	if err := <-failed; !strings.Contains(fmt.Sprint(err), "exit status 1") {
		t.Errorf("got %v", err)
	}
}

func TestCleanExitIsNoFailure(t *testing.T) {
	t.Parallel()
	cmd := command("tidy parent")
	cmd.Stderr = new(strings.Builder) // so that Wait waits for the grandchild
	carrier, err := stdio.Start(cmd, stdio.CarrierOptions{Grace: wiretest.Patience})
	must(t, err)
	must(t, carrier.Close())
}

func TestChildThatHangsIsGivenUpAndEnded(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	t.Parallel()
	for role, want := range map[string]string{"deaf": "signal: terminated", "stubborn": "signal: killed"} {
		carrier, ready := start(t, role, stdio.CarrierOptions{Grace: 300 * time.Millisecond}), make(chan struct{})
		carrier.Start(func([]byte) { close(ready) }, func(error) {})
		<-ready
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if err := carrier.Send(ctx, dispatch.Outbound{Frame: make([]byte, 4<<20)}); err != context.DeadlineExceeded {
			t.Errorf("%s: sending: got %v", role, err)
		}
		if err := carrier.Close(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: closing: got %v, want %s", role, err, want)
		}
	}
}

func TestMisuse(t *testing.T) {
	taken := command("server")
	taken.Stdout = io.Discard
	for want, cmd := range map[string]*exec.Cmd{"must be nil": taken, "no-such-server": exec.Command("./no-such-server")} {
		if _, err := stdio.Start(cmd, stdio.CarrierOptions{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	err := start(t, "server", stdio.CarrierOptions{}).Send(t.Context(), dispatch.Outbound{Frame: []byte("{\n}")})
	if !strings.Contains(fmt.Sprint(err), "newline") {
		t.Errorf("a frame of two lines: got %v", err)
	}
}

// The pipe fills in the middle of a line, so that another goroutine writes the rest.
func TestLinesStayWholeWhenThePipeIsFull(t *testing.T) {
	cat, err := exec.LookPath("cat")
	if err != nil {
		t.Skip(err)
	}
	carrier, err := stdio.Start(exec.Command(cat), stdio.CarrierOptions{})
	must(t, err)
	defer carrier.Close()
	const lines = 40
	line := func(i int) string { return strings.Repeat(fmt.Sprint(i%10), 1+i*2500) }
	echoed := make(chan string)
	carrier.Start(func(frame []byte) { echoed <- string(frame) }, func(error) { close(echoed) })
	go func() {
		for i := range lines {
			carrier.Send(t.Context(), dispatch.Outbound{Frame: []byte(line(i))}) // a failure shows as a missing line
		}
	}()
	for i := range lines {
		if got := <-echoed; got != line(i) {
			t.Errorf("line %d has %d bytes, want %d of one digit", i, len(got), len(line(i)))
		}
	}
}
