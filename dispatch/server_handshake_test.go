package dispatch_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/tables"
)

// before returns middleware that runs f ahead of one method's handler.
func before(method string, f func(context.Context, *dispatch.Call) error) dispatch.Middleware {
	return func(next dispatch.Handler) dispatch.Handler {
		return func(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
			if c.Method() == method {
				if err := f(ctx, c); err != nil {
					return nil, err
				}
			}
			return next(ctx, c, params)
		}
	}
}

func TestHooksMayAskALegacyClientOnAPipe(t *testing.T) {
	for _, where := range []string{"Describe", "OnSubscribe", tables.MethodInitialize, tables.MethodInitialized, tables.MethodCancelled, tables.MethodProgress} {
		synctest.Test(t, func(t *testing.T) {
			start, answers, config := time.Now(), make(chan error, 8), changing()
			ping := func(ctx context.Context, c *dispatch.Call) error {
				_, err := dispatch.Do(ctx, c, tables.Ping, nil)
				answers <- err
				return err
			}
			if where == "Describe" {
				config.Describe = func(ctx context.Context, c *dispatch.Call, _ *dispatch.Description) error { return ping(ctx, c) }
			}
			r := newRouter(t, config, returning[*toolParams](says("served"), nil))
			if where == "OnSubscribe" {
				r.OnSubscribe(func(ctx context.Context, c *dispatch.Call, _ *dispatch.Subscription) error { return ping(ctx, c) })
			} else if where != "Describe" {
				r.Use(before(where, ping))
			}
			c, over := setting{rev: legacy}.dial(t, r, dispatch.ClientConfig{})
			over.(*pipe).session = legacy // a ping may come before the result that says so
			wantEqual(t, c.Notify(t.Context(), tables.MethodCancelled, new(dispatch.Raw(`{"requestId":99}`))), nil)
			wantEqual(t, c.Notify(t.Context(), tables.MethodProgress, new(dispatch.Raw(`{"progressToken":99,"progress":1}`))), nil)
			wantText(t, c, "t", "served")
			if err := next(t, answers); err != nil || time.Since(start) != 0 {
				t.Errorf("%s: got %v after %v", where, err, time.Since(start))
			}
			synctest.Wait()
		})
	}
}

func TestRequestsThatOvertakeASlowInitializeShareItsOutcome(t *testing.T) {
	for want, verdict := range map[string]error{"served": nil, "initialize has failed": errors.New("not you")} {
		synctest.Test(t, func(t *testing.T) {
			verdicts := make(chan error)
			r := newRouter(t, changing(), returning[*toolParams](says("served"), nil))
			r.Use(before(tables.MethodInitialize, func(context.Context, *dispatch.Call) error { return <-verdicts }))
			conn := newScript(t, r, dispatch.ConnOptions{}).conn
			accept := func(frame, id string) *dispatch.Job {
				return conn.Accept(t.Context(), dispatch.Inbound{Frame: []byte(strings.Replace(frame, `"id":1`, `"id":`+id, 1))})
			}
			opening, call := accept(initialize(legacy), "2"), accept(request("tools/call", `"name":"t"`), "3")
			wantReply(t, accept(request("ping", ""), "1").Run(), 200, success(""))
			replies := make(chan dispatch.Reply, 1)
			go func() { replies <- call.Run() }()
			synctest.Wait()
			wantEqual(t, len(replies), 0)

			verdicts <- verdict
			wantEqual(t, opening.Run().Initialized, verdict == nil)
			if got := string(next(t, replies).Frame); !strings.Contains(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
			_, initialized := conn.Session()
			wantEqual(t, initialized, verdict == nil)
			if verdict != nil {
				close(verdicts)
				wantEqual(t, accept(initialize(legacy), "4").Run().Initialized, true)
				wantReply(t, accept(request("tools/call", `"name":"t"`), "1").Run(), 200, success(`"content":[{"type":"text","text":"served"}]`))
			}
		})
	}
}

func TestAQuickHookHasSubscribedBeforeTheNextFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newPublisher(t, changing())
		r.OnSubscribe(func(context.Context, *dispatch.Call, *dispatch.Subscription) error {
			time.Sleep(100 * time.Millisecond)
			return nil
		})
		s := newScript(t, r, sessionAt(legacy))
		job := s.conn.Accept(t.Context(), dispatch.Inbound{Frame: []byte(notification("notifications/initialized", ""))})
		wantEqual(t, dispatch.Publish(t.Context(), r, tables.ToolListChanged, nil), nil)
		wantEqual(t, strings.Contains(next(t, s.sent), "tools/list_changed"), true)
		wantReply(t, job.Run(), 202, "")
	})
}

func TestChangesDuringASlowHookAreNotLost(t *testing.T) {
	for _, granted := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			r, decided := newPublisher(t, changing()), make(chan struct{})
			r.OnSubscribe(func(_ context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
				<-decided
				s.Granted.ToolsListChanged = &granted
				return nil
			})
			s := newScript(t, r, sessionAt(legacy))
			wantReply(t, s.serve(notification("notifications/initialized", "")), 202, "")
			wantEqual(t, dispatch.Publish(t.Context(), r, tables.ToolListChanged, nil), nil)
			wantEqual(t, dispatch.Publish(t.Context(), r, tables.PromptListChanged, nil), nil)
			synctest.Wait()
			wantEqual(t, len(s.sent), 0)

			close(decided)
			synctest.Wait()
			if granted {
				wantEqual(t, strings.Contains(next(t, s.sent), "tools/list_changed"), true)
			}
			wantEqual(t, len(s.sent), 0)
		})
	}
}
