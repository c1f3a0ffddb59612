package dispatch_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A puppet is a pipe to a server that completes the handshake, and otherwise says what a test tells it to.
type puppet struct {
	receive func([]byte)
	// reply returns the frames that answer a request, in which ID stands for its id.
	reply func(out dispatch.Outbound) []string
	// respond takes the client's responses.
	respond func(ctx context.Context, frame string) error
}

func (p *puppet) Start(receive func([]byte), _ func(error)) { p.receive = receive }
func (*puppet) HTTP() bool                                  { return false }
func (*puppet) Close() error                                { return nil }

func (p *puppet) Send(ctx context.Context, out dispatch.Outbound) error {
	var frames []string
	switch {
	case out.Method == "":
		return p.respond(ctx, string(out.Frame))
	case out.ID.IsZero():
	case out.Method == tables.MethodDiscover:
		frames = resulting(`"supportedVersions":["2026-07-28"],"capabilities":{}`)
	case out.Method == tables.MethodInitialize:
		frames = resulting(`"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"s","version":"1"}`)
	default:
		frames = p.reply(out)
	}
	for _, frame := range frames {
		p.receive([]byte(strings.ReplaceAll(frame, "ID", out.ID.String())))
	}
	return nil
}

func resulting(members string) []string {
	return []string{`{"jsonrpc":"2.0","id":ID,"result":{` + members + `}}`}
}

func replying(frames ...string) *puppet {
	return &puppet{reply: func(dispatch.Outbound) []string { return frames }}
}

func speaking(rev eras.Revision) dispatch.ClientConfig {
	return dispatch.ClientConfig{Revisions: []eras.Revision{rev}}
}

const okContent = `"content":[{"type":"text","text":"ok"}]`

func TestClientAcceptsWhatTheSpecificationTellsItTo(t *testing.T) {
	wantText(t, newClient(t, replying(resulting(okContent)...), speaking(modern)), "t", "ok")
	for members, want := range map[string]string{
		``:                                    "0 private",
		`,"cacheScope":"public"`:              "0 public",
		`,"ttlMs":-5,"cacheScope":"public"`:   "0 public",
		`,"ttlMs":7,"cacheScope":"public"`:    "7 public",
		`,"resultType":"complete","ttlMs":-1`: "0 private",
		`,"ttlMs":"soon"`:                     "/result/ttlMs",
		`,"resultType":"novel"`:               "/result/resultType",
		`,"nextCursor":7`:                     "/result/nextCursor",
	} {
		c := newClient(t, replying(resulting(`"tools":[]`+members)...), speaking(modern))
		result, err := dispatch.Do(t.Context(), c, tables.ListTools, nil)
		if want[0] == '/' {
			wantError(t, err, want)
		} else {
			wantEqual(t, err, nil)
			wantEqual(t, fmt.Sprint(*result.TTLMs, " ", *result.CacheScope), want)
		}
	}
	wantError(t, codec.Unmarshal(modern, []byte(`{`+okContent+`}`), new(toolResult)), "resultType")
}

func TestAResponseToNoRequestIsReported(t *testing.T) {
	for id, reports := range map[string]int{`99`: 1, `"ID"`: 1, `0`: 1, `1`: 1} { // 1 was the handshake's, and has had its response
		config := speaking(legacy)
		var reported chan error
		config.Wire, reported = collecting()
		stray := `{"jsonrpc":"2.0","id":` + id + `,"result":{"content":[]}}`
		wantText(t, newClient(t, replying(stray, resulting(okContent)[0]), config), "t", "ok")
		wantEqual(t, len(reported), reports)
		if reports > 0 {
			wantError(t, next(t, reported), "which no request has")
		}
	}
}

func TestALateResponseIsNoFault(t *testing.T) {
	for _, givenUp := range []int{1, 200} {
		synctest.Test(t, func(t *testing.T) {
			var late []string
			server := &puppet{reply: func(out dispatch.Outbound) []string {
				late = append(late, strings.ReplaceAll(resulting(okContent)[0], "ID", out.ID.String()))
				return nil
			}}
			c := newClient(t, server, speaking(legacy)) // whose OnError fails the test
			for range givenUp {
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				_, err := callTool(ctx, c, "t")
				cancel()
				wantEqual(t, err, context.DeadlineExceeded)
			}
			for _, frame := range late {
				server.receive([]byte(frame))
			}
		})
	}
}

func TestAnUnreadableResponseFailsItsCall(t *testing.T) {
	for _, frame := range []string{
		`{"result":{"content":[],"n":NaN},"jsonrpc":"2.0","id":ID}`,
		`{"jsonrpc":"2.0","id":ID,"result":{"content":[`,
		`{"result":{"text":"a "quote"},"id": ID, "jsonrpc": "2.0"}`,
		`{"result":{"text":"` + "\xff\t" + `"},"jsonrpc":"2.0","id":ID}`,
		`{"result":{"deep":` + strings.Repeat("[", 600) + strings.Repeat("]", 600) + `},"jsonrpc":"2.0","id":ID}`,
		`{"result":{"long":"` + strings.Repeat("x", 5000) + `"},"jsonrpc":"2.0","id":ID}`,
		`{"jsonrpc":"2.0","id":ID}`,
		`[{"result":{"n":NaN},"jsonrpc":"2.0","id":ID}]`,
	} {
		synctest.Test(t, func(t *testing.T) { // where a call that waits for ever is a deadlock
			config := speaking(legacy)
			config.Wire.Options = []codec.Option{codec.MaxBytes(4096)}
			_, err := callTool(t.Context(), newClient(t, replying(frame), config), "t")
			wantError(t, err, "malformed")
		})
	}
}

func TestJunkThatNamesAnIDFailsNoCall(t *testing.T) {
	for _, junk := range []string{`{"level":"info","id":ID}`, `got {"jsonrpc":"2.0","id":ID}`, `{"jsonrpc":"2.0","method":"ping","params":NaN,"id":ID}`} {
		config := speaking(legacy)
		var reported chan error
		config.Wire, reported = collecting()
		wantText(t, newClient(t, replying(junk, resulting(okContent)[0]), config), "t", "ok")
		wantError(t, next(t, reported), "malformed")
	}
}

func TestAServerThatAsksAndDoesNotReadIsBounded(t *testing.T) {
	for padding, limit := range map[int]int64{0: 4096, 8<<20 - 1000: 8} {
		synctest.Test(t, func(t *testing.T) {
			var waiting atomic.Int64
			reading := make(chan struct{})
			over := &puppet{respond: func(context.Context, string) error {
				waiting.Add(1)
				<-reading
				return nil
			}}
			config := speaking(legacy)
			var reported chan error
			config.Wire, reported = collecting()
			must(newClient(t, over, config).Connect(t.Context()))
			pad := strings.Repeat(" ", padding)
			ping := func(id int64) {
				over.receive(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"ping"}%s`, id, pad))
				synctest.Wait()
			}
			for id := range limit + 3 {
				ping(id)
			}
			wantEqual(t, waiting.Load(), limit)
			wantEqual(t, len(reported), 1)
			close(reading)
			synctest.Wait()
			ping(-1)
			wantEqual(t, waiting.Load(), limit+1)
		})
	}
}

func TestClientServesOnlyWhatItDeclared(t *testing.T) {
	const (
		url   = `"method":"elicitation/create","params":{"mode":"url","message":"m","elicitationId":"e","url":"https://example.com/"}`
		form  = `"method":"elicitation/create","params":{"message":"m","requestedSchema":{"type":"object","properties":{}}}`
		plain = `"method":"sampling/createMessage","params":{"messages":[],"maxTokens":1}`
		tools = `"method":"sampling/createMessage","params":{"messages":[],"maxTokens":1,"tools":[]}`
	)
	for _, c := range []struct{ declared, request, missing string }{
		{`{}`, url, "elicitation.url"},
		{`{}`, tools, "sampling.tools"},
		{`{"elicitation":{"url":{}}}`, form, "elicitation.form"},
		{`{}`, form, ""},
		{`{}`, plain, ""},
		{`{"elicitation":{"url":{}}}`, url, ""},
		{`{"sampling":{"tools":{}}}`, tools, ""},
	} {
		for _, rev := range []eras.Revision{legacy, modern} {
			config, responses := speaking(rev), make(chan string, 1)
			wantEqual(t, config.Capabilities.UnmarshalJSON([]byte(c.declared)), nil)
			over := replying(resulting(`"resultType":"input_required","inputRequests":{"k":{` + c.request + `}}`)...)
			over.respond = func(_ context.Context, frame string) error { responses <- frame; return nil }
			client := newClient(t, over, config)
			reached := dispatch.Errorf(4000, "the handler ran")
			dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
				return nil, reached
			})
			dispatch.Answer(client, tables.CreateMessage, func(context.Context, *mcptypes.CreateMessageRequestParams) (*mcptypes.CreateMessageResult, error) {
				return nil, reached
			})
			must(client.Connect(t.Context()))
			var err error
			if rev == modern {
				_, err = callTool(t.Context(), client, "t")
			} else {
				over.receive([]byte(`{"jsonrpc":"2.0","id":1,` + c.request + `}`))
				err = must(jsonrpc.Parse([]byte(next(t, responses)))).Error
			}
			wantCode(t, err, map[bool]int64{true: 4000, false: -32602}[c.missing == ""], c.missing)
		}
	}
}

func TestAnAcceptedFormGetsItsDefaults(t *testing.T) {
	var requests mcptypes.InputRequests
	wantEqual(t, json.Unmarshal([]byte(`{"k":{"method":"elicitation/create","params":{"message":"m","requestedSchema":{"type":"object","properties":{
		"given":{"type":"string","default":"no"},"none":{"type":"string"},"text":{"type":"string","default":"a"},
		"count":{"type":"integer","default":30},"score":{"type":"number","default":95.5},"flag":{"type":"boolean","default":false},
		"one":{"type":"string","enum":["x","y"],"default":"y"},"many":{"type":"array","items":{"type":"string","enum":["x"]},"default":["x"]}}}}}}`), &requests), nil)
	given := map[string]mcptypes.ElicitValue{"given": mcptypes.StringElicitValue("")}
	for answer, want := range map[*mcptypes.ElicitResult]string{
		{Action: mcptypes.ElicitActionAccept, Content: given}: `{"action":"accept","content":{"count":30,"flag":false,"given":"","many":["x"],"one":"y","score":95.5,"text":"a"}}`,
		{Action: mcptypes.ElicitActionDecline}:                `{"action":"decline"}`,
	} {
		c := newClient(t, new(puppet), speaking(modern))
		dispatch.Answer(c, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
			return answer, nil
		})
		wantEqual(t, string(must(c.AnswerInput(t.Context(), requests))["k"]), want)
	}
	wantEqual(t, len(given), 1)
}

func TestWaitTellsTheServersEndFromClose(t *testing.T) {
	everywhere(t, modern, func(t *testing.T, s setting) {
		r, subscriptions := newPublisher(t, changing()), make(chan *dispatch.Subscription, 1)
		r.OnSubscribe(func(_ context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
			subscriptions <- s
			return nil
		})
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		ignore := func(context.Context, string, codec.Value) {}
		feed := must(c.Listen(t.Context(), watching("a:b"), ignore, dispatch.WithFeedEndError()))
		next(t, subscriptions).End()
		wantEqual(t, feed.Wait(), error(dispatch.ErrFeedEnded))
		feed = must(c.Listen(t.Context(), watching("a:b"), ignore, dispatch.WithFeedEndError()))
		feed.Close()
		wantEqual(t, feed.Wait(), nil)
	})
}

// withStuckSubscription returns a legacy client with a feed, and a second one whose subscription gets no answer.
func withStuckSubscription(t *testing.T, config dispatch.ClientConfig) (*dispatch.Client, *dispatch.Feed) {
	serverConfig := changing()
	serverConfig.Capabilities.Logging = []byte("{}")
	r := newPublisher(t, serverConfig)
	r.OnSubscribe(func(ctx context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
		if slices.Contains(s.Requested.ResourceSubscriptions, "a:stuck") {
			<-ctx.Done()
		}
		return nil
	})
	c, _ := setting{rev: eras.V20251125}.dial(t, r, config)
	ignore := func(context.Context, string, codec.Value) {}
	feed := must(c.Listen(t.Context(), watching("a:b"), ignore))
	go c.Listen(t.Context(), watching("a:stuck"), ignore)
	synctest.Wait()
	return c, feed
}

func TestAStuckSubscriptionHoldsUpNoOtherFeedsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, feed := withStuckSubscription(t, dispatch.ClientConfig{})
		feed.Close()
		wantEqual(t, feed.Wait(), nil)
	})
}

func TestAStuckSubscriptionHoldsUpNoRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := withStuckSubscription(t, dispatch.ClientConfig{LogLevel: mcptypes.LoggingLevelInfo})
		must(dispatch.Do(t.Context(), c, tables.Ping, nil))
	})
}

func TestAFeedSubscribesAgainWithBackOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var refusing atomic.Bool
		r, subscriptions := newPublisher(t, changing()), make(chan *dispatch.Subscription, 1)
		r.OnSubscribe(func(_ context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
			if refusing.Load() {
				return dispatch.Errorf(4000, "not now")
			}
			subscriptions <- s
			return nil
		})
		wire, reported := collecting()
		c, _ := setting{rev: modern}.dial(t, r, dispatch.ClientConfig{Wire: wire})
		events := make(chan string, 1)
		feed := must(c.Listen(t.Context(), watching("a:b"), func(_ context.Context, method string, _ codec.Value) { events <- method },
			dispatch.WithResubscribe(func(_ context.Context, granted mcptypes.SubscriptionFilter) { events <- asJSON(&granted) })))
		refusing.Store(true)
		next(t, subscriptions).End()
		time.Sleep(time.Minute)
		if n := len(reported); n < 7 || n > 11 { // from 200 ms, doubling up to 30 s, each cut by up to a half
			t.Errorf("it tried %d times in a minute", n)
		}
		wantError(t, next(t, reported), "subscribing again: not now")
		refusing.Store(false)
		wantEqual(t, <-events, `{"resourceSubscriptions":["a:b"]}`)
		publishUpdate(t, r, "a:b")
		wantEqual(t, next(t, events), tables.MethodResourceUpdated)
		c.Close()
		wantEqual(t, errors.Is(feed.Wait(), dispatch.ErrClosed), true)
	})
}

// A mortal is a puppet that can be restarted.
type mortal struct {
	puppet
	fail     func(error)
	restarts []time.Time
}

func (m *mortal) Start(receive func([]byte), fail func(error)) { m.receive, m.fail = receive, fail }

func (m *mortal) Restart(context.Context) error {
	m.restarts = append(m.restarts, time.Now())
	return nil
}

func TestRestartsBackOffUntilTheServerRunsSteadily(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		over, config := &mortal{puppet: *replying(resulting(okContent)...)}, speaking(modern)
		config.Restart = true
		c := newClient(t, over, config)
		wantText(t, c, "t", "ok")
		wantPause := func(most time.Duration) {
			t.Helper()
			exited := time.Now()
			over.fail(dispatch.ErrClosed)
			wantText(t, c, "t", "ok")
			if pause := over.restarts[len(over.restarts)-1].Sub(exited); pause < most/2 || pause > most {
				t.Errorf("it waited %v, want up to %v", pause, most)
			}
		}
		for exits := range 12 {
			wantPause(min(100*time.Millisecond<<exits, 30*time.Second))
		}
		time.Sleep(time.Minute)
		wantPause(100 * time.Millisecond)
	})
}

func TestHooksSeeEachOfAClientsRequestsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seen, config := make(chan string, 16), speaking(legacy)
		config.Wire.Hooks = []dispatch.RequestHook{{Done: func(_ context.Context, r *dispatch.RequestInfo) {
			seen <- fmt.Sprint(r.Outgoing, " ", r.Method, " ", r.Revision, " ", r.Outcome)
		}}}
		over := replying(resulting(okContent)...)
		over.respond = func(context.Context, string) error { return nil }
		c := newClient(t, over, config)
		wantText(t, c, "t", "ok")
		_, err := dispatch.Do(t.Context(), c, tables.ListTools, nil)
		wantError(t, err, "tools")
		for _, method := range []string{"ping", "roots/list"} {
			over.receive([]byte(request(method, "")))
			synctest.Wait()
		}
		for _, want := range []string{"true initialize 2025-11-25 ok", "true tools/call 2025-11-25 ok", "true tools/list 2025-11-25 error",
			"false ping 2025-11-25 ok", "false roots/list 2025-11-25 refused"} {
			wantEqual(t, next(t, seen), want)
		}
		wantEqual(t, len(seen), 0)
	})
}
