package streamable

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// inMemory serves whole responses without a socket, so that a test may fake time.
type inMemory struct{ http.Handler }

func (m inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	m.ServeHTTP(w, r)
	return w.Result(), nil
}

// redeployable returns a client of a modern server that gains an extension at its first redeploy.
func redeployable(t *testing.T) (client *dispatch.Client, seen *saboteur, redeploy func()) {
	capabilities := `{}`
	seen = &saboteur{instead: func(method string, _ int, _ *http.Request) http.HandlerFunc {
		result := `"skills":[]`
		if method == tables.MethodDiscover {
			result = `"supportedVersions":["2026-07-28"],"capabilities":` + capabilities
		}
		return answer(200, media.JSON, `{"jsonrpc":"2.0","id":$ID,"result":{"ttlMs":1000,`+result+`}}`)
	}}
	table, err := tables.Core().With(skills.Rows())
	must(t, err)
	carrier := carrierTo(t, "http://localhost/mcp", CarrierOptions{Client: &http.Client{Transport: inMemory{seen.wrap(nil)}}})
	client = dispatch.NewClient(table, carrier, dispatch.ClientConfig{})
	wantRevision(t, client, modern)
	return client, seen, func() { capabilities = `{"resources":{},"extensions":{"` + skills.Extension + `":{}}}` }
}

func TestAnExtensionThatARedeployAddsIsFound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, seen, redeploy := redeployable(t)
		expect := func(served bool, probes int) {
			t.Helper()
			if _, err := client.Request(t.Context(), "skills/list", nil); (err == nil) != served {
				t.Errorf("got %v", err)
			}
			wantCount(t, seen, tables.MethodDiscover, probes)
		}
		expect(false, 1)
		time.Sleep(time.Second)
		expect(false, 2)
		redeploy()
		expect(false, 2) // the description is still fresh
		time.Sleep(time.Second)
		expect(true, 4)
	})
}

func TestConnectRenewsAStaleDescription(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _, redeploy := redeployable(t)
		redeploy()
		for _, want := range []bool{false, true} {
			time.Sleep(time.Minute)
			if server, err := client.Connect(t.Context()); err != nil || (server.Capabilities.Resources != nil) != want {
				t.Errorf("got %+v, %v", server, err)
			}
		}
	})
}

func TestASessionThatIsRefusedWith200IsReplaced(t *testing.T) {
	var forgotten atomic.Value
	seen := &saboteur{instead: func(_ string, _ int, r *http.Request) http.HandlerFunc {
		if r.Method == "POST" && r.Header.Get(headers.SessionID) == forgotten.Load() {
			return rpcError(200, "$ID", -32001, `"message":"Session not found"`)
		}
		return nil
	}}
	carrier := carrierTo(t, newSite(t, dispatch.Config{}, Options{}, seen.wrap).http.URL, CarrierOptions{})
	client := wiretest.NewClient(t, carrier, legacy)
	wantRevision(t, client, legacy)
	forgotten.Store(carrier.session.Load().id)
	_, err := dispatch.Do(wiretest.Context(t), client, tables.ListTools, nil)
	must(t, err)
}

func TestARequestOutlastsABrokenHandshake(t *testing.T) {
	s, _ := sabotaged(t, tables.MethodDiscover, 1, hangUp)
	must(t, wiretest.Count(wiretest.Context(t), s.dial(modern)))
	s, _ = sabotaged(t, tables.MethodInitialize, 1, hangUp)
	must(t, wiretest.Count(wiretest.Context(t), s.dial(legacy)))
}

func TestAFeedIsToldOfAGapThatCannotBeReplayed(t *testing.T) {
	for event, wantGaps := range map[string]int64{":\n\n": 1, "id: 1\n\n": 0} {
		synctest.Test(t, func(t *testing.T) {
			seen := &saboteur{instead: func(method string, n int, r *http.Request) http.HandlerFunc {
				switch {
				case method == tables.MethodInitialize:
					return answer(200, media.JSON, `{"jsonrpc":"2.0","id":$ID,"result":{"protocolVersion":"2025-11-25",`+
						`"capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"s","version":"1"}}}`)
				case method != "GET":
					return answer(202, "", "")
				case n > 2:
					<-r.Context().Done()
				}
				return answer(200, media.EventStream, event)
			}}
			carrier := carrierTo(t, "http://localhost/mcp", CarrierOptions{Client: &http.Client{Transport: inMemory{seen.wrap(nil)}}})
			var gaps atomic.Int64
			_, err := wiretest.NewClient(t, carrier, legacy).Listen(t.Context(), mcptypes.SubscriptionFilter{ToolsListChanged: new(true)},
				func(context.Context, string, codec.Value) {},
				dispatch.WithResubscribe(func(context.Context, mcptypes.SubscriptionFilter) { gaps.Add(1) }))
			must(t, err)
			time.Sleep(time.Minute)
			if gaps.Load() != wantGaps {
				t.Errorf("after %q: told of %d gaps, want %d", event, gaps.Load(), wantGaps)
			}
			wantCount(t, seen, "GET", 3)
		})
	}
}
