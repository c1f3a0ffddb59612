package dispatch_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

type userKey struct{}

// A cacheRig is a client with a cache, and a server whose every result differs from the last.
type cacheRig struct {
	*puppet
	t      *testing.T
	client *dispatch.Client
	hints  string
	served int
	before []string // frames that come ahead of each result
}

func inCacheRig(t *testing.T, maxBytes int, test func(r *cacheRig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &cacheRig{t: t, hints: `"ttlMs":60000,"cacheScope":"private"`}
		r.puppet = &puppet{reply: func(dispatch.Outbound) []string {
			r.served++
			return append(r.before, resulting(fmt.Sprintf(`"resultType":"complete","tools":[{"name":"t","inputSchema":{"type":"object"}}],"prompts":[],"contents":[],"n":%d,%s`, r.served, r.hints))...)
		}}
		config := speaking(modern)
		config.Cache = dispatch.CacheConfig{MaxBytes: maxBytes, Principal: func(ctx context.Context) string { return fmt.Sprint(ctx.Value(userKey{})) }}
		r.client = newClient(t, r, config)
		test(r)
	})
}

// expect makes a request, and checks which of the server's results answers it.
func (r *cacheRig) expect(n int, user, method, params string, opts ...dispatch.RequestOption) codec.Value {
	r.t.Helper()
	result := must(r.client.Request(context.WithValue(r.t.Context(), userKey{}, user), method, new(dispatch.Raw(params)), opts...))
	var got struct{ N int }
	wantEqual(r.t, json.Unmarshal([]byte(asJSON(result)), &got), nil)
	wantEqual(r.t, got.N, n)
	return result
}

func (r *cacheRig) read(n int, uri string) {
	r.t.Helper()
	r.expect(n, "", "resources/read", `{"uri":"`+uri+`"}`)
}

func TestCacheIsOffByDefault(t *testing.T) {
	inCacheRig(t, 0, func(r *cacheRig) {
		r.read(1, "a:b")
		r.read(2, "a:b")
	})
}

func TestCacheKeepsAResultForItsTTL(t *testing.T) {
	inCacheRig(t, 1<<20, func(r *cacheRig) {
		r.expect(1, "", "tools/list", "").(*mcptypes.ListToolsResult).Tools[0].Name = "changed by the caller"
		time.Sleep(59 * time.Second)
		kept := must(dispatch.Do(context.WithValue(r.t.Context(), userKey{}, ""), r.client, tables.ListTools, nil))
		wantEqual(r.t, fmt.Sprint(kept.Tools[0].Name, *kept.TTLMs), "t1000")
		r.expect(1, "", "tools/list", `{"_meta":{"progressToken":1,"traceparent":"x"}}`)
		time.Sleep(time.Second)
		r.expect(2, "", "tools/list", "")
		r.expect(3, "", "tools/list", "", dispatch.WithoutCache())
		r.expect(3, "", "tools/list", "")
		for _, hints := range []string{`"ttlMs":0`, `"ttlMs":-1`, `"cacheScope":"public"`} {
			r.hints = hints
			r.expect(r.served+1, "", "tools/list", "", dispatch.WithoutCache())
			r.expect(r.served+1, "", "tools/list", "")
		}
	})
}

func TestCacheKeepsRequestsAndUsersApart(t *testing.T) {
	inCacheRig(t, 1<<20, func(r *cacheRig) {
		r.expect(1, "ada", "tools/list", "")
		r.expect(2, "bob", "tools/list", "")
		r.expect(3, "ada", "prompts/list", "")
		r.expect(4, "ada", "tools/list", `{"cursor":""}`)
		r.expect(5, "ada", "tools/list", `{"_meta":{"acme/tenant":1}}`)
		r.expect(6, "ada", "tools/list", "", dispatch.WithCapabilities(new(mcptypes.ClientCapabilities)))
		r.expect(1, "ada", "tools/list", "")
		r.expect(7, "ada", "resources/read", `{"uri":"a:b","requestState":"s"}`)
		r.expect(8, "ada", "resources/read", `{"uri":"a:b","requestState":"s"}`)
		r.hints = `"ttlMs":60000,"cacheScope":"public"`
		r.expect(9, "ada", "resources/read", `{"uri":"a:b"}`)
		r.expect(9, "bob", "resources/read", `{"uri":"a:b"}`)
	})
}

func TestChangesEmptyTheCache(t *testing.T) {
	inCacheRig(t, 1<<20, func(r *cacheRig) {
		r.expect(1, "", "tools/list", "")
		r.expect(2, "", "prompts/list", "")
		r.read(3, "file:///dir")
		r.read(4, "file:///other")
		r.receive([]byte(notification(tables.MethodToolListChanged, "")))
		r.receive([]byte(notification(tables.MethodResourceUpdated, `"uri":"file:///dir/file"`)))
		r.expect(5, "", "tools/list", "")
		r.expect(2, "", "prompts/list", "")
		r.read(6, "file:///dir")
		r.read(4, "file:///other")

		// A result that a change overtook may be from before it.
		r.before = []string{notification(tables.MethodResourceListChanged, "")}
		r.read(7, "file:///new")
		r.before = nil
		r.read(8, "file:///new")
		r.read(9, "file:///other")
	})
}

func TestCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	inCacheRig(t, 25_000, func(r *cacheRig) {
		r.hints += `,"padding":"` + strings.Repeat("x", 10_000) + `"`
		r.read(1, "a:1")
		r.read(2, "a:2")
		r.read(1, "a:1")
		r.read(3, "a:3")
		r.read(1, "a:1")
		r.read(4, "a:2")
		r.hints += `,"more":"` + strings.Repeat("x", 20_000) + `"`
		r.read(5, "a:large")
		r.read(6, "a:large")
		r.read(1, "a:1")
	})
}
