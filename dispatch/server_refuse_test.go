package dispatch_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestOnlyWhatIsTakenGets202(t *testing.T) {
	const response = `{"jsonrpc":"2.0","id":9,"result":{}}`
	ready, badProgress := notification("notifications/initialized", ""), notification("notifications/progress", `"progress":"x"`)
	stateless, session := dispatch.ConnOptions{Stateless: true}, sessionAt(eras.V20250326)
	wire, _ := collecting()
	r := newRouter(t, dispatch.Config{Wire: wire}, interview)
	for _, c := range []struct {
		conn           dispatch.ConnOptions
		version, frame string
		status         int
		why            string
	}{
		{session, "2025-03-26", ready, 202, ""},
		{stateless, "2025-11-25", ready, 202, ""},
		{session, "2025-03-26", notification("notifications/roots/list_changed", ""), 202, ""},
		{session, "2025-03-26", notification("acme/hello", ""), 202, ""},
		{session, "2025-03-26", response, 202, ""},
		{session, "1999-01-01", ready, 400, "is not served"},
		{session, "1999-01-01", response, 400, "is not served"},
		{session, "2025-03-26", badProgress, 400, "invalid params"},
		{session, "2025-03-26", "[" + ready + "," + badProgress + "]", 400, ""},
		{session, "2025-03-26", notification("tools/call", `"name":"t"`), 400, "-32601"},
		{dispatch.ConnOptions{}, "2025-11-25", ready, 400, headers.SessionID},
		{dispatch.ConnOptions{}, "2025-11-25", response, 400, headers.SessionID},
		{stateless, "2026-07-28", ready, 400, "was removed"},
		{stateless, "2026-07-28", response, 400, "takes no response"},
	} {
		in := dispatch.Inbound{Frame: []byte(c.frame), Header: map[string][]string{headers.ProtocolVersion: {c.version}}}
		got := newScript(t, r, c.conn).conn.Serve(t.Context(), in)
		if got.Status != c.status || got.Frame != nil || !strings.Contains(string(got.ErrorBody), c.why) || (got.ErrorBody == nil) != (c.why == "") {
			t.Errorf("%s at %s: got %d %s, want %d %s", c.frame, c.version, got.Status, got.ErrorBody, c.status, c.why)
		}
	}
}

func TestAnUnknownIDIsNullWhereTheRevisionWantsOne(t *testing.T) {
	r := newRouter(t, dispatch.Config{}, nil)
	for _, rev := range eras.All() {
		for _, frame := range []string{`{"jsonrpc":`, `[`, `7`, `{"jsonrpc":"2.0","id":1.5,"method":"ping"}`} {
			replies := []dispatch.Reply{newScript(t, r, dispatch.ConnOptions{Stateless: true}).serve(frame, headers.ProtocolVersion, string(rev))}
			if rev.Era() == eras.Legacy {
				replies = append(replies, newScript(t, r, sessionAt(rev)).serve(frame))
			}
			for _, got := range replies {
				if strings.Contains(string(got.Frame), `"id":null`) != (rev < legacy) {
					t.Errorf("%s at %s: got %s", frame, rev, got.Frame)
				}
			}
		}
	}
}

func TestNothingIsSentOfACancelledRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := dispatch.Config{Capabilities: mcptypes.ServerCapabilities{Logging: []byte("{}")}}
		s := newScript(t, newRouter(t, config, func(ctx context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
			<-ctx.Done()
			cleanup := context.WithoutCancel(ctx)
			_, err := dispatch.Do(cleanup, c, tables.Ping, nil)
			for _, err := range []error{err, c.Progress(cleanup, 1, 0, ""), c.Log(cleanup, mcptypes.LoggingLevelError, "undoing"), c.Notify(cleanup, "acme/bye", nil)} {
				wantEqual(t, errors.Is(err, dispatch.ErrCancelled), true)
			}
			return nil, ctx.Err()
		}), sessionAt(legacy))
		replies := make(chan dispatch.Reply)
		go func() { replies <- s.serve(request("tools/call", `"name":"t","_meta":{"progressToken":1}`)) }()
		synctest.Wait()
		s.serve(notification("notifications/cancelled", `"requestId":1`))
		wantReply(t, next(t, replies), 200, "")
		wantEqual(t, len(s.sent), 0)
	})
}

func TestSubscriptionsAreBoundedInBytesAcrossPeers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := changing()
		config.Limits.SubscriptionBytes = 10_000
		r, uri := newPublisher(t, config), "file:///"+strings.Repeat("x", 4000)
		subscribe := func() (*script, string) {
			s := newScript(t, r, sessionAt(legacy))
			return s, string(s.serve(request("resources/subscribe", fmt.Sprintf(`"uri":%q`, uri))).Frame)
		}
		first, _ := subscribe()
		_, second := subscribe()
		_, third := subscribe()
		listen := newScript(t, r, dispatch.ConnOptions{}).serve(request("subscriptions/listen", fmt.Sprintf(`"notifications":{"acme/pad":%q},`, uri)+modernMeta))
		wantEqual(t, second, success(""))
		wantEqual(t, strings.Count(third+string(listen.Frame), "the limit is 10000 bytes"), 2)
		first.conn.Close()
		synctest.Wait()
		_, fourth := subscribe()
		wantEqual(t, fourth, success(""))
	})
}

func TestRequestsInFlightAreBoundedInBytes(t *testing.T) {
	r := newRouter(t, dispatch.Config{Limits: dispatch.Limits{CallBytes: 25_000}}, returning[*toolParams](says("served"), nil))
	conn, id := newScript(t, r, sessionAt(legacy)).conn, 1
	accept := func(size int, want bool) *dispatch.Job {
		t.Helper()
		id++
		frame := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"%s"}}`, id, strings.Repeat("t", size))
		job := conn.Accept(t.Context(), dispatch.Inbound{Frame: []byte(frame)})
		if refused := job.Done() && strings.Contains(string(job.Run().Frame), "the limit is 25000 bytes"); refused == want {
			t.Errorf("request %d, of %d bytes: refused is %v", id, size, refused)
		}
		return job
	}
	accept(30_000, true).Run()
	first, second := accept(10_000, true), accept(10_000, true)
	accept(10_000, false)
	accept(4_000, true).Run()
	first.Run()
	accept(10_000, true).Run()
	second.Run()
}

func TestAnUnreadableAnswerFailsTheHandlersRequest(t *testing.T) {
	for _, frame := range []string{
		`{"result":{"n":NaN},"jsonrpc":"2.0","id":1}`,
		`{"result":{"deep":` + strings.Repeat("[", 600) + strings.Repeat("]", 600) + `},"jsonrpc":"2.0","id":1}`,
		`{"jsonrpc":"2.0","id":1,"result":{"n":NaN}}`,
	} {
		synctest.Test(t, func(t *testing.T) { // where a request that waits for ever is a deadlock
			s := newScript(t, newRouter(t, dispatch.Config{}, func(ctx context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
				_, err := dispatch.Do(ctx, c, tables.Ping, nil)
				wantError(t, err, "malformed")
				return says("done"), nil
			}), sessionAt(legacy))
			go func() {
				<-s.sent
				wantEqual(t, len(s.conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(frame)}).Frame), 0)
			}()
			s.serve(request("tools/call", `"name":"t"`))
		})
	}
}
