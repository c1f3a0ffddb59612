package interop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
)

// An implementation can serve and call.
type implementation struct {
	name       string
	serveStdio func() error
	handler    func(rev eras.Revision) (http.Handler, error)
	sseHandler func() (http.Handler, error)
	connect    func(ctx context.Context, t *testing.T, to endpoint, rev eras.Revision, seen *sightings) (client, error)
}

// An endpoint is a command to run, or else a URL.
type endpoint struct {
	cmd *exec.Cmd
	url string
	// sse says that the URL is of HTTP+SSE, and oauth that the client must sign in.
	sse, oauth bool

	// If set, go-sdk's or mcp-go's client logs its frames here.
	log    io.Writer
	logger *slog.Logger
}

// A client is connected, listens for changes of the tools, and declines every elicitation.
type client interface {
	revision() string
	tools(ctx context.Context) ([]string, error)
	// call asks for progress, and returns the text of the result.
	call(ctx context.Context, tool, text string) (string, error)
	close() error
}

// sightings count the notifications that a client has had.
type sightings struct{ progress, changes atomic.Int64 }

// serverVariable makes the test binary a server on stdio.
const serverVariable = "INTEROP_SERVER"

func TestMain(m *testing.M) {
	for _, server := range []implementation{ours, goSDK, mcpGo} {
		if os.Getenv(serverVariable) == server.name {
			if err := server.serveStdio(); err != nil {
				log.Fatal(err)
			}
			return
		}
	}
	m.Run()
}

func overStdio(_ *testing.T, server implementation, _ eras.Revision) endpoint {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), serverVariable+"="+server.name)
	return endpoint{cmd: cmd}
}

func overHTTP(t *testing.T, server implementation, rev eras.Revision) endpoint {
	handler, err := server.handler(rev)
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(handler)
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return endpoint{url: site.URL}
}

func TestConversations(t *testing.T) {
	for _, pair := range []struct{ client, server implementation }{{goSDK, ours}, {mcpGo, ours}, {ours, goSDK}, {ours, mcpGo}} {
		for transport, open := range map[string]func(*testing.T, implementation, eras.Revision) endpoint{"stdio": overStdio, "http": overHTTP} {
			for _, rev := range eras.All() {
				t.Run(fmt.Sprintf("%s calls %s/%s/%s", pair.client.name, pair.server.name, transport, rev), func(t *testing.T) {
					converse(t, pair.client, open(t, pair.server, rev), rev)
				})
			}
		}
	}
}

func converse(t *testing.T, caller implementation, to endpoint, rev eras.Revision) {
	ctx, seen := wiretest.Context(t), new(sightings)
	c, err := caller.connect(ctx, t, to, rev, seen)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := c.close(); err != nil {
			t.Errorf("closing: %v", err)
		}
	}()
	expect := func(tool, text, want string) {
		t.Helper()
		if got, err := c.call(ctx, tool, text); got != want || err != nil {
			t.Fatalf("%s returned %q, %v; want %q", tool, got, err, want)
		}
	}
	if got := c.revision(); got != string(rev) {
		t.Fatalf("the revision is %s", got)
	}
	if names, err := c.tools(ctx); err != nil || !slices.Equal(names, []string{"ask", "change", "count", "echo", "hang"}) {
		t.Fatalf("the tools are %q, %v", names, err)
	}
	expect("echo", wiretest.Awkward, wiretest.Awkward)
	expect("count", "", "counted")
	wiretest.Eventually(t, "all progress has come", func() bool { return seen.progress.Load() == wiretest.Steps })
	if rev >= eras.V20250618 {
		expect("ask", "", "decline")
	}
	if _, err := c.call(ctx, "missing", ""); err == nil {
		t.Error("a tool that is missing gave no error")
	}
	cancelMidway(ctx, t, c, seen)
	// Not every client says when it has begun to listen.
	wiretest.Eventually(t, "a change is heard of", func() bool {
		expect("change", "", "changed")
		time.Sleep(20 * time.Millisecond)
		return seen.changes.Load() > 0
	})
}

func cancelMidway(ctx context.Context, t *testing.T, c client, seen *sightings) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	returned := make(chan error, 1)
	go func() {
		_, err := c.call(ctx, "hang", "")
		returned <- err
	}()
	wiretest.Eventually(t, "hang is under way", func() bool { return seen.progress.Load() > wiretest.Steps })
	cancel()
	if err := <-returned; !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call returned %v", err)
	}
}
