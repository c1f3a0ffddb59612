package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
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
		equal(t, r.dials.Load(), 1)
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
	r := newRig(t, legacy, overStdio)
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
	r := newRig(t, legacy, overStdio)
	r.gateway.answerTimeout = 30 * time.Millisecond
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

func TestConnectionsAreBoundedAndReused(t *testing.T) {
	r := newRig(t, legacy, overStdio)
	r.gateway.pool.limit = 2
	connect := func(rev eras.Revision, capabilities string) (*user, error) {
		u := r.newUserWith(rev, overStdio, capabilities)
		_, err := u.Connect(t.Context())
		return u, err
	}
	for _, capabilities := range []string{`{}`, `{}`, `{"roots":{}}`} {
		_, err := connect(modern, capabilities)
		must(t, err)
	}
	equal(t, r.dials.Load(), 2)

	first, err := connect(legacy, `{}`) // idle shared connections make room
	must(t, err)
	_, err = connect(legacy, `{}`)
	must(t, err)
	_, err = connect(legacy, `{}`)
	contains(t, rpcError(t, err).Message, "all 2 connections")

	must(t, first.Close())
	admitted := make(chan string, 1)
	repeatUntil(t, admitted, "admitted", func() {
		if _, err := connect(legacy, `{}`); err == nil {
			admitted <- "admitted"
		}
	})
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
	contains(t, rpcError(t, err).Message, "no such program")

	feed, err := u.Listen(t.Context(), mcptypes.SubscriptionFilter{ToolsListChanged: new(true)}, nil)
	must(t, err)
	must(t, (<-carriers).Close())
	must(t, feed.Wait())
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
	dial, err := dialer([]string{server.URL + "/?key=secret"})
	must(t, err)
	_, err = newRigBefore(t, dial).newUser(legacy, overStdio).Connect(t.Context())
	contains(t, rpcError(t, err).Message, "the upstream server")
	equal(t, strings.Contains(err.Error(), "secret"), false)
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
	conn := r.gateway.router.NewConn(dispatch.ConnOptions{Session: &dispatch.Session{Revision: legacy}})
	late := conn.Accept(t.Context(), dispatch.Inbound{Frame: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)})
	conn.Close()
	late.Run()
	r.gateway.pool.close()
	equal(t, r.dials.Load(), 0)
}
