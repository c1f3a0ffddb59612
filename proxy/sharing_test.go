package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

const (
	legacy = eras.V20251125
	modern = eras.V20260728
)

func TestClientsGetOnlyTheirOwnQuestions(t *testing.T) {
	for _, over := range []transport{overStdio, overHTTP} {
		r := newRig(t, legacy, over)
		var users sync.WaitGroup
		for i := range 20 {
			u, message := r.newUser(modern, overHTTP), fmt.Sprintf(`{"to":"user %d"}`, i)
			users.Go(func() {
				got, err := u.call(t.Context(), "elicit", message)
				equal(t, fmt.Sprint(got, err), fmt.Sprintf(`accept {"name":"user %d"}<nil>`, i))
				equal(t, len(u.asked) == 1 && <-u.asked == message, true)
			})
		}
		users.Wait()
	}
}

func TestOneClientsCallsDoNotWaitForEachOther(t *testing.T) {
	r := newRig(t, legacy, overStdio)
	u := r.newUser(modern, overStdio)
	var calls sync.WaitGroup
	for i := range 30 {
		calls.Go(func() {
			got, err := u.call(t.Context(), "elicit", fmt.Sprintf(`{"to":"%d"}`, i))
			equal(t, fmt.Sprint(got, err), fmt.Sprintf(`accept {"name":"%d"}<nil>`, i))
		})
	}
	calls.Wait()

	ctx, cancel := context.WithCancel(t.Context())
	calls.Go(func() { _, _ = u.call(ctx, "wait", "") })
	await(t, r.origin.events, "waiting")
	got, err := u.call(t.Context(), "count", "")
	equal(t, fmt.Sprint(got, err), "counted<nil>")
	cancel()
	calls.Wait()
}

func TestALogThatMayBeAnothersIsDropped(t *testing.T) {
	r := newRig(t, modern, overStdio)
	waiter, logger := r.newUserWith(modern, overStdio, `{}`), r.newUserWith(modern, overStdio, `{}`)
	debug := dispatch.WithLogLevel(mcptypes.LoggingLevelDebug)
	ctx, cancel := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	calls.Go(func() { _, _ = waiter.call(ctx, "wait", "", debug) })
	await(t, r.origin.events, "waiting")
	_, err := logger.call(t.Context(), "log", "", debug)
	must(t, err)
	cancel()
	calls.Wait()
	equal(t, len(waiter.heard), 0)
	contains(t, r.log.String(), "dropped method=notifications/message")
}

// askWithoutAnswering starts an elicitation, and returns the params of its retry.
func askWithoutAnswering(t *testing.T, u *user) *mcptypes.CallToolRequestParams {
	params := &mcptypes.CallToolRequestParams{Name: "elicit"}
	result, err := u.Request(t.Context(), tables.MethodCallTool, params, dispatch.WithoutAnswering())
	must(t, err)
	need := result.(*mcptypes.InputRequiredResult)
	params.RequestState = need.RequestState
	params.InputResponses, err = u.AnswerInput(t.Context(), need.InputRequests)
	must(t, err)
	return params
}

func TestAnAbandonedQuestionGivesUpItsTurn(t *testing.T) {
	r := newRig(t, legacy, overStdio, func(c *Config) { c.AnswerTimeout, c.MaxConnections = 30*time.Millisecond, 1 })
	slow := r.newUser(modern, overHTTP)
	retry := askWithoutAnswering(t, slow)
	got, err := r.newUser(modern, overHTTP).call(t.Context(), "count", "")
	equal(t, fmt.Sprint(got, err), "counted<nil>")
	contains(t, r.log.String(), "did not answer within 30ms")
	_, err = dispatch.Do(t.Context(), slow, tables.CallTool, retry)
	contains(t, rpcError(t, err).Message, "no longer waits")
}

func TestARetryWithoutTheAnswerIsAskedAgain(t *testing.T) {
	u := newRig(t, legacy, overStdio).newUser(modern, overHTTP)
	retry := askWithoutAnswering(t, u)
	retry.InputResponses = nil
	result, err := dispatch.Do(t.Context(), u, tables.CallTool, retry)
	must(t, err)
	equal(t, textOf(result), `accept {"name":"Ada"}`)
	equal(t, len(u.asked), 2)
}

func TestARequiredVisitBecomesAnInputRequest(t *testing.T) {
	u := newRig(t, legacy, overStdio).newUser(modern, overStdio)
	got, err := u.call(t.Context(), "visit", "")
	equal(t, fmt.Sprint(got, err), "welcome<nil>")
	await(t, u.asked, "https://example.com/in")
}

func TestChangedRootsAreForwardedOrLogged(t *testing.T) {
	r := newRig(t, legacy, overStdio)
	must(t, dispatch.Notify(t.Context(), r.newUser(legacy, overStdio), tables.RootsListChanged, nil))
	await(t, r.origin.events, tables.MethodRootsListChanged)

	r = newRig(t, modern, overStdio)
	must(t, dispatch.Notify(t.Context(), r.newUser(legacy, overHTTP), tables.RootsListChanged, nil))
	logs := make(chan string, 2)
	repeatUntil(t, logs, "dropped method=notifications/roots/list_changed", func() {
		if len(logs) == 0 {
			logs <- r.log.String()
		}
	})
}

func TestAnIdleConnectionGivesWay(t *testing.T) {
	r := newRig(t, legacy, overStdio, func(c *Config) { c.MaxConnections = 2 })
	for i, capabilities := range []string{`{}`, `{}`, `{"roots":{}}`, `{"sampling":{}}`, `{"roots":{}}`, `{}`} {
		_, err := r.newUserWith(modern, overHTTP, capabilities).call(t.Context(), "count", "")
		must(t, err)
		equal(t, r.dials.Load(), []int32{1, 1, 2, 3, 3, 4}[i])
	}
}

func TestAbandonedSessionsLockNobodyOut(t *testing.T) {
	r := newRig(t, legacy, overStdio, func(c *Config) { c.MaxConnections = 2 })
	var sessions []string
	for range 10 {
		got := r.post(initialize, nil)
		contains(t, got.body, `"origin"`)
		sessions = append(sessions, got.header.Get(headers.SessionID))
	}
	_, err := r.newUser(modern, overHTTP).call(t.Context(), "count", "")
	must(t, err)
	equal(t, r.post(listTools, http.Header{headers.SessionID: sessions[:1]}).status, http.StatusNotFound)
	contains(t, r.post(listTools, http.Header{headers.SessionID: sessions[9:]}).body, `"echo"`)
}

func TestAHostThatLooksFirstRunsOneServerAtATime(t *testing.T) {
	var running, most atomic.Int32
	o := newOrigin(t, legacy)
	r := newRigOn(t, func(*rig) Upstream {
		return Streams(func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
			most.Store(max(most.Load(), running.Add(1)))
			defer running.Add(-1)
			return stdio.Serve(ctx, o.Router, stdio.Options{In: in, Out: out})
		})
	})
	conn := r.proxy.router.NewConn(dispatch.ConnOptions{})
	defer conn.Close()
	for _, frame := range []string{modernRequest("server/discover", ""), initialize, listTools} {
		contains(t, string(conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(frame)}).Frame), `"result"`)
	}
	equal(t, most.Load(), 1)
}

func TestAModernServerNeedsOneConnection(t *testing.T) {
	r := newRig(t, modern, overStdio)
	_, err := r.newUserWith(modern, overStdio, `{}`).call(t.Context(), "elicit", "")
	equal(t, rpcError(t, err).Code, tables.CodeMissingRequiredClientCapability)
	_, err = r.newUser(modern, overStdio).call(t.Context(), "elicit", "")
	must(t, err)
	equal(t, r.dials.Load(), 1)
}

func TestAFailedServerIsStartedAgain(t *testing.T) {
	serve, carriers := overStdio.serve(t, newOrigin(t, legacy).Router), make(chan dispatch.Carrier, 2)
	var r *rig
	r = newRigBefore(t, func() (dispatch.Carrier, error) {
		if r.dials.Load() == 1 {
			return nil, errors.New("no such program")
		}
		carrier, err := serve()
		carriers <- carrier
		return carrier, err
	})
	u := r.newUser(modern, overStdio)
	_, err := u.call(t.Context(), "count", "")
	equal(t, rpcError(t, err).Message, "the upstream server could not be reached, or broke off")
	contains(t, r.log.String(), "no such program")

	changes := make(chan string, 10)
	_, err = u.Listen(t.Context(), mcptypes.SubscriptionFilter{ToolsListChanged: new(true)}, func(_ context.Context, method string, _ codec.Value) { changes <- method })
	must(t, err)
	must(t, (<-carriers).Close())
	await(t, changes, tables.MethodToolListChanged) // the subscription has moved to the next process
	results := make(chan string, 1)
	repeatUntil(t, results, "counted", func() {
		if got, err := u.call(t.Context(), "count", ""); err == nil {
			results <- got
		}
	})
	equal(t, r.dials.Load(), 3)
}

func TestErrorsKeepTheUpstreamURLFromClients(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	r := newRigOn(t, func(*rig) Upstream { return URL(server.URL+"/?key=secret", streamable.CarrierOptions{}) })
	for _, rev := range []eras.Revision{legacy, modern} {
		_, err := r.newUser(rev, overStdio).Connect(t.Context())
		equal(t, rpcError(t, err).Message, "the upstream server could not be reached, or broke off")
		server.Close() // the next error names the port
	}
	contains(t, r.log.String(), "127.0.0.1")
	equal(t, strings.Contains(r.log.String(), "secret"), false)
}

func TestMirroredHeadersAreChecked(t *testing.T) {
	u := newRig(t, legacy, overStdio).newUser(modern, overHTTP)
	_, err := dispatch.Do(t.Context(), u, tables.ListTools, nil)
	must(t, err)
	other, err := headers.Compile([]byte(`{"type":"object","properties":{"zone":{"type":"string","x-mcp-header":"Region"}}}`))
	must(t, err)
	_, err = u.call(t.Context(), "echo", `{"region":"eu","zone":"us"}`, dispatch.WithBindings(other))
	equal(t, rpcError(t, err).Code, tables.CodeHeaderMismatch)
}

func TestNoServerIsStartedForASessionThatIsOver(t *testing.T) {
	r := newRig(t, legacy, overStdio)
	conn := r.proxy.router.NewConn(dispatch.ConnOptions{Session: &dispatch.Session{Revision: legacy}})
	late := conn.Accept(t.Context(), dispatch.Inbound{Frame: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)})
	conn.Close()
	late.Run()
	r.proxy.Close()
	equal(t, r.dials.Load(), 0)
}
