package proxy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A pair is a client of one revision, the proxy, and a server of another.
type pair struct {
	*rig
	*user
}

func TestEveryPair(t *testing.T) {
	behaviours := []struct {
		name string
		test func(*testing.T, pair)
	}{
		{"description", testDescription}, {"unknown members", testUnknownMembers}, {"vendor methods", testVendorMethods},
		{"errors", testErrors}, {"progress", testProgress}, {"logs", testLogs}, {"cancellation", testCancellation},
		{"subscriptions", testSubscriptions}, {"sampling and roots", testSampling}, {"elicitation", testElicitation},
		{"downgrades", testDowngrades},
	}
	for _, over := range []transport{overStdio, overHTTP} {
		for _, client := range eras.All() {
			for _, server := range eras.All() {
				t.Run(fmt.Sprintf("%s/%s to %s", over, client, server), func(t *testing.T) {
					t.Parallel()
					for _, b := range behaviours {
						t.Run(b.name, func(t *testing.T) {
							r := newRig(t, server, over)
							b.test(t, pair{r, r.newUser(client, over)})
						})
					}
				})
			}
		}
	}
}

func (p pair) both(since eras.Revision) bool { return p.revision >= since && p.upstream >= since }

func testDescription(t *testing.T, p pair) {
	server, err := p.Connect(t.Context())
	must(t, err)
	equal(t, fmt.Sprint(server.Revision, server.Info.Name, server.Instructions), fmt.Sprint(p.revision, "origin", "Be kind."))
	offered := server.Capabilities
	equal(t, offered.Tools.GetListChanged() && offered.Resources.GetSubscribe() && offered.Prompts == nil, true)
	equal(t, string(offered.Experimental["acme"]), "{}")
	equal(t, offered.Extensions["acme.test/x"] != nil, p.both(eras.V20260728))
}

func testUnknownMembers(t *testing.T, p pair) {
	list, err := dispatch.Do(t.Context(), p, tables.ListTools, nil)
	must(t, err)
	equal(t, string(list.Extra.Get("acme"))+string(list.Tools[0].Extra.Get("acme")), `"list"{"cost":1.50}`)
	equal(t, list.Tools[0].Title != nil, p.both(eras.V20250618))

	params := value[mcptypes.CallToolRequestParams](t, `{"name":"echo","arguments":{"z":1e3,"region":"eu"},"acme":[null],"_meta":{"traceparent":"00-a"}}`)
	result, err := dispatch.Do(t.Context(), p, tables.CallTool, params)
	must(t, err)
	equal(t, textOf(result), `{"z":1e3,"region":"eu"} [null] "00-a"`)
	equal(t, string(result.Extra.Get("acme")), "12345678901234567890")
}

func testVendorMethods(t *testing.T, p pair) {
	result, err := p.Request(t.Context(), "acme/echo", raw(`{"n":1.10}`))
	must(t, err)
	contains(t, string(*result.(*dispatch.Raw)), `"n":1.10`)
	equal(t, strings.Contains(string(*result.(*dispatch.Raw)), `"resultType":"complete"`), !isLegacy(p.revision))
	await(t, p.heard, `acme/echoing {"soon":true}`)

	must(t, p.Notify(t.Context(), "acme/hint", raw(`{}`)))
	await(t, p.origin.events, "acme/hint")

	result, err = p.Request(t.Context(), "acme/callBack", raw(`{}`))
	if isLegacy(p.revision) && isLegacy(p.upstream) {
		must(t, err)
		equal(t, string(*result.(*dispatch.Raw)), `{"i":"am"}`)
	} else {
		equal(t, rpcError(t, err).Code, tables.CodeInternalError) // the server's own word for its failed request
	}
}

func testErrors(t *testing.T, p pair) {
	_, err := p.Request(t.Context(), "acme/order", raw(`{}`))
	rpc := rpcError(t, err)
	equal(t, fmt.Sprintf("%d %s %s", rpc.Code, rpc.Message, rpc.Data), "4711 out of stock [1.0]")

	_, err = dispatch.Do(t.Context(), p, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: "x:gone"})
	rpc, want := rpcError(t, err), int64(tables.CodeInvalidParams)
	if isLegacy(p.revision) && isLegacy(p.upstream) {
		want = tables.CodeResourceNotFound
	}
	equal(t, fmt.Sprintf("%d %s %s", rpc.Code, rpc.Message, rpc.Data), fmt.Sprintf(`%d no x:gone {"uri":"x:gone"}`, want))
	equal(t, strings.Contains(p.log.String(), "from=-32002 to=-32602"), isLegacy(p.upstream) && !isLegacy(p.revision))
}

func testProgress(t *testing.T, p pair) {
	var steps []float64
	got, err := p.call(t.Context(), "count", "", dispatch.WithProgress(func(n *mcptypes.ProgressNotificationParams) { steps = append(steps, n.Progress) }))
	must(t, err)
	equal(t, fmt.Sprint(got, steps), "counted[1 2 3]")
}

func testLogs(t *testing.T, p pair) {
	_, err := p.call(t.Context(), "log", "", dispatch.WithLogLevel(mcptypes.LoggingLevelWarning))
	must(t, err)
	passed := await(t, p.heard, `"alarm"`)
	equal(t, slices.ContainsFunc(passed, func(s string) bool { return strings.Contains(s, "noise") }), false)
}

func testCancellation(t *testing.T, p pair) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := p.call(ctx, "wait", "")
		ended <- err
	}()
	await(t, p.origin.events, "waiting")
	cancel()
	equal(t, errors.Is(<-ended, context.Canceled), true)
	await(t, p.origin.events, "cancelled")
}

func testSubscriptions(t *testing.T, p pair) {
	changes := make(chan string, 100)
	filter := value[mcptypes.SubscriptionFilter](t, `{"toolsListChanged":true,"promptsListChanged":true,"resourceSubscriptions":["x:a"]}`)
	feed, err := p.Listen(t.Context(), *filter, func(_ context.Context, method string, params codec.Value) { changes <- describe(method, params) })
	must(t, err)
	equal(t, describe("granted", &feed.Granted), `granted {"resourceSubscriptions":["x:a"],"toolsListChanged":true}`)
	await(t, p.origin.events, "following tools")
	// A legacy stream over HTTP opens in its own time, and misses what comes before.
	repeatUntil(t, changes, tables.MethodToolListChanged, func() { must(t, dispatch.Publish(t.Context(), p.origin.Router, tables.ToolListChanged, nil)) })
	for _, uri := range []string{"x:other", "x:a"} {
		must(t, dispatch.Publish(t.Context(), p.origin.Router, tables.ResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: uri}))
	}
	equal(t, strings.Contains(fmt.Sprint(await(t, changes, `"uri":"x:a"`)), "x:other"), false)
	feed.Close()
	await(t, p.origin.events, "unsubscribed x:a")
}

func testSampling(t *testing.T, p pair) {
	var steps int
	got, err := p.call(t.Context(), "sample", "", dispatch.WithProgress(func(*mcptypes.ProgressNotificationParams) { steps++ }))
	must(t, err)
	equal(t, got, "first, second: read file:///home")
	equal(t, steps, 1)
}

func testElicitation(t *testing.T, p pair) {
	got, err := p.call(t.Context(), "elicit", `{"to":"Ada"}`)
	if !p.both(eras.V20250618) {
		contains(t, rpcError(t, err).Message, "elicitation")
		return
	}
	must(t, err)
	equal(t, got, `accept {"name":"Ada"}`)
}

// testDowngrades has each side that can say so send audio, which only the oldest revision lacks.
func testDowngrades(t *testing.T, p pair) {
	_, err := p.call(t.Context(), "sample", "")
	must(t, err)
	equal(t, strings.Contains(p.log.String(), "downgraded"), false)
	if p.upstream > eras.V20241105 {
		testDowngradedResult(t, p)
	}
	if p.revision > eras.V20241105 {
		testDowngradedAnswer(t, p)
	}
}

func testDowngradedResult(t *testing.T, p pair) {
	result, err := dispatch.Do(t.Context(), p, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "audio"})
	must(t, err)
	_, isAudio := result.Content[0].(*mcptypes.AudioContent)
	equal(t, isAudio, p.revision > eras.V20241105)
	equal(t, strings.Contains(p.log.String(), "downgraded method=tools/call for=client revision=2024-11-05 pointer=/content/0"), !isAudio)
}

func testDowngradedAnswer(t *testing.T, p pair) {
	p.sings.Store(true)
	got, err := p.call(t.Context(), "sample", "")
	must(t, err)
	isAudio := strings.HasSuffix(got, "*mcptypes.AudioContent")
	equal(t, isAudio, p.upstream > eras.V20241105)
	equal(t, strings.Contains(p.log.String(), "downgraded method=sampling/createMessage for=server revision=2024-11-05"), !isAudio)
}

func rpcError(t *testing.T, err error) *jsonrpc.Error {
	t.Helper()
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok {
		t.Fatalf("got the error %v, want a JSON-RPC error", err)
	}
	return rpc
}
