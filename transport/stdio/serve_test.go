package stdio_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

func TestEveryRevision(t *testing.T) {
	s, ctx := wiretest.NewServer(dispatch.Config{}), wiretest.Context(t)
	for _, rev := range eras.All() {
		carrier, served := pipeTo(ctx, s.Router, stdio.Options{}, stdio.CarrierOptions{})
		client := wiretest.NewClient(t, carrier, rev)
		if err := wiretest.Converse(ctx, client, rev); err != nil {
			t.Errorf("%s: %v", rev, err)
		}
		wiretest.Eventually(t, "the cancelled call has ended", func() bool { return s.Hanging.Load() == 0 })
		must(t, client.Close())
		must(t, <-served)
	}
}

const (
	ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	pong = `{"jsonrpc":"2.0","id":1,"result":{}}`
)

func call(id int, tool string) string {
	const meta = `{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"_meta":%s}}`+"\n", id, tool, meta)
}

func serveText(t *testing.T, s *wiretest.Server, opts stdio.Options, input string) []string {
	var out strings.Builder
	opts.In, opts.Out = strings.NewReader(input), &out
	must(t, stdio.Serve(t.Context(), s.Router, opts))
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
}

func TestBadLineIsAnsweredAndTheNextServed(t *testing.T) {
	const tooLong = `"error":{"code":-32600,"message":"stdio: a line is longer than the limit of 100 bytes"}`
	padding := strings.Repeat(`\"}{\\`, 40_000)
	for _, c := range []struct{ line, want string }{
		{"junk", "-32700"},
		{"\xff\xfe", "-32700"},
		{"[]", "-32600"},
		{"\n \r\n\xef\xbb\xbf" + ping + "\r", pong},
		{"\xef\xbb\xbf" + strings.Replace(ping, ",", ","+strings.Repeat(" ", 100-len(ping)), 1) + "\r", pong},
		{strings.Replace(ping, ",", ","+strings.Repeat(" ", 101-len(ping)), 1), `"id":1,` + tooLong},
		{`{"jsonrpc":"2.0","id":"a","method":"ping","params":{"p":"` + padding + `"}}`, `"id":"a",` + tooLong},
		{`{"method":"ping","params":{"id":8,"p":["` + padding + `"]},"jsonrpc":"2.0","id":9}`, `"id":9,` + tooLong},
		{padding, `"2.0",` + tooLong},
	} {
		got := serveText(t, wiretest.NewServer(dispatch.Config{}), stdio.Options{MaxBytes: 100, Workers: 1}, c.line+"\n"+strings.Replace(ping, "1", "2", 1))
		if len(got) != 2 || !strings.Contains(got[0], c.want) || got[1] != strings.Replace(pong, "1", "2", 1) {
			t.Errorf("%.80q: got %q, want %s and then the next line's answer", c.line, got, c.want)
		}
	}
}

func TestFrameLimits(t *testing.T) {
	s, ctx, text := wiretest.NewServer(dispatch.Config{}), wiretest.Context(t), strings.Repeat("0123456789", 100_000)
	for _, c := range []struct {
		server, client int
		want           string
	}{{0, 0, "<nil>"}, {1000, 0, "limit of 1000"}, {0, 2000, "limit of 2000"}} {
		carrier, _ := pipeTo(ctx, s.Router, stdio.Options{MaxBytes: c.server}, stdio.CarrierOptions{MaxBytes: c.client})
		client := wiretest.NewClient(t, carrier)
		if err := wiretest.Call(ctx, client, "echo", text, text); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
		must(t, wiretest.Count(ctx, client))
	}
}

func TestOversizedQuestionOrAnswerFailsItsHandler(t *testing.T) {
	s, ctx, long := wiretest.NewServer(dispatch.Config{}), wiretest.Context(t), strings.Repeat("x", 2000)
	dispatch.Handle(s.Router, tables.ListPrompts, func(ctx context.Context, c *dispatch.Call, _ *mcptypes.PaginatedRequestParams) (*mcptypes.ListPromptsResult, error) {
		_, err := dispatch.Do(ctx, c, tables.Elicit, mcptypes.ElicitRequestParams(&mcptypes.ElicitRequestFormParams{Message: long}))
		return nil, err
	})
	for _, c := range []struct{ server, client int }{{1000, 0}, {0, 1000}} {
		carrier, _ := pipeTo(ctx, s.Router, stdio.Options{MaxBytes: c.server}, stdio.CarrierOptions{MaxBytes: c.client})
		client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Revisions: eras.Legacy.Revisions()})
		dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
			return nil, errors.New(long)
		})
		if _, err := dispatch.Do(ctx, client, tables.ListPrompts, nil); !strings.Contains(fmt.Sprint(err), "limit of 1000") {
			t.Errorf("%+v: got %.200v", c, err)
		}
		client.Close()
	}
}

func TestFloodIsSlowedAndNotRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const calls = 10_000
		var input strings.Builder
		for id := range calls {
			input.WriteString(call(id, "count"))
		}
		got := serveText(t, wiretest.NewServer(dispatch.Config{Limits: dispatch.Limits{Calls: 16}}), stdio.Options{Workers: 8}, input.String())
		if n := strings.Count(strings.Join(got, ""), "counted"); n != calls {
			t.Errorf("%d of %d calls were served", n, calls)
		}
	})
}

func TestWorkersAreBoundedYetCancellationsGetThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := wiretest.NewServer(dispatch.Config{})
		carrier, _ := pipeTo(t.Context(), s.Router, stdio.Options{Workers: 3}, stdio.CarrierOptions{})
		client := wiretest.NewClient(t, carrier)
		for range 3 {
			_, _, err := wiretest.Listen(t.Context(), client)
			must(t, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		var calls sync.WaitGroup
		for range 10 {
			calls.Go(func() { wiretest.Call(ctx, client, "hang", "", "") })
		}
		time.Sleep(time.Second)
		if n := s.Hanging.Load(); n != 3 {
			t.Errorf("%d handlers run, want 3", n)
		}
		cancel()
		calls.Wait()
		must(t, wiretest.Count(t.Context(), client))
	})
}

func TestEndOfInputLeavesAGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := wiretest.NewServer(dispatch.Config{})
		err := stdio.Serve(t.Context(), s.Router, stdio.Options{In: strings.NewReader(call(1, "hang")), Out: io.Discard})
		if synctest.Wait(); !strings.Contains(fmt.Sprint(err), "unanswered 5s after") || s.Hanging.Load() != 0 {
			t.Errorf("got %v, and %d calls hang", err, s.Hanging.Load())
		}
		time.AfterFunc(4*time.Second, func() { close(s.Release) })
		if got := serveText(t, s, stdio.Options{}, call(1, "hang")); !strings.Contains(got[0], "released") {
			t.Errorf("got %q", got)
		}
	})
}

func TestStoppingEndsFeedsGracefullyAndHandlersSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		carrier, served := pipeTo(ctx, wiretest.NewServer(dispatch.Config{}).Router, stdio.Options{}, stdio.CarrierOptions{})
		client := wiretest.NewClient(t, carrier)
		feed, _, err := wiretest.Listen(t.Context(), client)
		must(t, err)
		start := time.Now()
		time.AfterFunc(time.Minute, stop)
		if err := wiretest.Call(t.Context(), client, "hang", "", ""); !errors.Is(err, dispatch.ErrClosed) || time.Since(start) != time.Minute+time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		must(t, errors.Join(feed.Wait(), <-served))
	})
}

func TestServeReturnsFailures(t *testing.T) {
	r, broken := wiretest.NewServer(dispatch.Config{}).Router, errors.New("broken")
	if err := stdio.Serve(t.Context(), r, stdio.Options{In: iotest.ErrReader(broken)}); !errors.Is(err, broken) {
		t.Errorf("reading: got %v", err)
	}
	unread, out := io.Pipe()
	unread.CloseWithError(broken)
	if err := stdio.Serve(t.Context(), r, stdio.Options{In: strings.NewReader(ping), Out: out}); !errors.Is(err, broken) {
		t.Errorf("writing: got %v", err)
	}
	faulty := dispatch.NewRouter(nil, dispatch.Config{Revisions: []eras.Revision{"1999-01-01"}})
	if err := stdio.Serve(t.Context(), faulty, stdio.Options{In: strings.NewReader("")}); err == nil {
		t.Error("a router with faults was served")
	}
}

func TestLinksNoNetwork(t *testing.T) {
	out := testenv.Output(t, "", "", "go", "list", "-deps", ".")
	if deps := strings.Fields(out); slices.Contains(deps, "net") || !slices.Contains(deps, "os/exec") {
		t.Errorf("the dependencies are %s", deps)
	}
}
