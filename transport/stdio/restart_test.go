package stdio_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// serveOnlyAfterInitialize plays an older server, which exits at any other first message.
func serveOnlyAfterInitialize(answersFirst bool) {
	in := bufio.NewReader(os.Stdin)
	first, _ := in.ReadString('\n')
	if !strings.Contains(first, `"initialize"`) {
		if answersFirst {
			fmt.Println(`{"jsonrpc":"2.0","id":1,"error":{"code":-32600,"message":"initialize first"}}`)
		}
		os.Exit(1)
	}
	stdio.Serve(context.Background(), wiretest.NewServer(dispatch.Config{}).Router, stdio.Options{In: io.MultiReader(strings.NewReader(first), in)})
}

// serveUntilToldToExit plays a server that crashes at a call of the tool "exit".
func serveUntilToldToExit() {
	r := wiretest.NewServer(dispatch.Config{}).Router
	r.Use(func(next dispatch.Handler) dispatch.Handler {
		return func(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
			if call, ok := params.(*mcptypes.CallToolRequestParams); ok && call.Name == "exit" {
				os.Exit(4)
			}
			return next(ctx, c, params)
		}
	})
	stdio.Serve(context.Background(), r, stdio.Options{})
}

func wantExit(t *testing.T, err error, code int) {
	t.Helper()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != code {
		t.Errorf("got %v, want the exit status %d", err, code)
	}
}

func TestAServerThatExitsOnTheProbeIsStartedAgain(t *testing.T) {
	for _, role := range []string{"strict", "strict and polite"} {
		carrier := start(t, role, stdio.CarrierOptions{Grace: wiretest.Patience})
		client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "c", Version: "1"}, ProbeTimeout: wiretest.Patience})
		must(t, wiretest.Change(wiretest.Context(t), client))
		must(t, client.Close())
	}
}

func TestWithoutRestartAnExitIsFinal(t *testing.T) {
	for role, code := range map[string]int{"mortal": 4, "crash": 3} {
		client := dispatch.NewClient(nil, start(t, role, stdio.CarrierOptions{}), dispatch.ClientConfig{
			Info: mcptypes.Implementation{Name: "c", Version: "1"},
			Wire: dispatch.WireConfig{OnError: func(context.Context, error) {}}, // the crash prints junk
		})
		wantExit(t, wiretest.Call(wiretest.Context(t), client, "exit", "", ""), code)
		wantExit(t, wiretest.Call(wiretest.Context(t), client, "echo", "a", "a"), code)
	}
}

func TestADeadChildIsRestartedAndItsFeedComesBack(t *testing.T) {
	for _, rev := range []eras.Revision{eras.V20251125, eras.V20260728} {
		ctx := wiretest.Context(t)
		client := dispatch.NewClient(nil, start(t, "mortal", stdio.CarrierOptions{Grace: wiretest.Patience}), dispatch.ClientConfig{
			Info: mcptypes.Implementation{Name: "c", Version: "1"}, Revisions: []eras.Revision{rev}, Restart: true,
		})
		events := make(chan string, 1)
		feed, err := client.Listen(ctx, mcptypes.SubscriptionFilter{ToolsListChanged: new(true)},
			func(context.Context, string, codec.Value) { events <- "changed" },
			dispatch.WithResubscribe(func(context.Context, mcptypes.SubscriptionFilter) { events <- "resubscribed" }))
		must(t, err)
		await := func(want string) {
			t.Helper()
			select {
			case got := <-events:
				if got != want {
					t.Fatalf("%s: got %s, want %s", rev, got, want)
				}
			case <-ctx.Done():
				t.Fatalf("%s: the feed was not %s", rev, want)
			}
		}
		for range 2 {
			err := wiretest.Call(ctx, client, "exit", "", "")
			if wantExit(t, err, 4); !errors.Is(err, dispatch.ErrStreamBroken) {
				t.Errorf("%s: got %v", rev, err)
			}
			await("resubscribed")
			must(t, wiretest.Call(ctx, client, "change", "", "changed"))
			await("changed")
		}
		feed.Close()
		must(t, errors.Join(feed.Wait(), client.Close()))
	}
}

func TestARestartedChildEndsWithItsCommandsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := exec.CommandContext(ctx, os.Args[0])
	cmd.Env = command("server").Env
	carrier, err := stdio.Start(cmd, stdio.CarrierOptions{})
	must(t, err)
	must(t, carrier.Restart(ctx))
	failed := make(chan error)
	carrier.Start(func([]byte) {}, func(err error) { failed <- err })
	cancel()
	if _, killed := errors.AsType[*exec.ExitError](<-failed); !killed {
		t.Error("the child was not killed")
	}
	carrier.Close()
	if err := carrier.Restart(t.Context()); err != dispatch.ErrClosed {
		t.Errorf("once closed: got %v", err)
	}
}

func TestOpenStreamsCannotBeRestarted(t *testing.T) {
	serving, stop := context.WithCancel(t.Context())
	carrier, served := pipeTo(serving, wiretest.NewServer(dispatch.Config{}).Router, stdio.Options{}, stdio.CarrierOptions{})
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "c", Version: "1"}, Restart: true})
	defer client.Close()
	ctx := wiretest.Context(t)
	feed, err := client.Listen(ctx, mcptypes.SubscriptionFilter{}, func(context.Context, string, codec.Value) {}, dispatch.WithResubscribe(nil))
	stop()
	must(t, errors.Join(err, <-served))
	if err := feed.Wait(); err == nil || ctx.Err() != nil {
		t.Errorf("the feed ended with %v", err)
	}
}
