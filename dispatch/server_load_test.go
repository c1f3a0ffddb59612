package dispatch_test

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestManyPeersAtOnce(t *testing.T) {
	r, shared := newPublisher(t, changing()), &mcptypes.ListToolsResult{}
	dispatch.Handle(r, tables.ListTools, returning[*mcptypes.PaginatedRequestParams](shared, nil))
	var peers sync.WaitGroup
	for i, uri := range numbered(testenv.Size(20, 200)) {
		s := setting{eras.All()[i%5], i%2 == 0}
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		dispatch.Answer(c, tables.Elicit, echoForm)
		peers.Go(func() {
			_, changes, err := listen(t, c, watching(uri))
			wantEqual(t, err, nil)
			if s.rev >= eras.V20250618 {
				wantText(t, c, "t", interviewed)
			}
			_, err = dispatch.Do(t.Context(), c, tables.ListTools, nil)
			wantEqual(t, err, nil)
			publishUpdate(t, r, uri)
			wantEqual(t, next(t, changes), uri)
			c.Close()
		})
	}
	peers.Wait()
}

// The bubble fails the test if any goroutine is left in it.
func TestClosedConnsLeaveNothingBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := changing()
		config.Limits.Streams = 2
		r := newPublisher(t, config)
		var cleaned atomic.Int64
		churn := func(uris []string) (heap int64) {
			for _, uri := range uris {
				acknowledged := make(chan struct{}, 4)
				options := sessionAt(legacy)
				options.Send = func(context.Context, []byte) error { acknowledged <- struct{}{}; return nil }
				conn := r.NewConn(options)
				conn.AfterClose(func() { cleaned.Add(1) })
				conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(notification("notifications/initialized", ""))})
				wantReply(t, conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(request("resources/subscribe", `"uri":"`+uri+`"`))}), 200, success(""))
				go conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(request("subscriptions/listen", `"notifications":{"toolsListChanged":true},`+modernMeta))})
				<-acknowledged
				conn.Close()
			}
			synctest.Wait()
			var stats runtime.MemStats
			runtime.GC()
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return int64(stats.HeapAlloc)
		}
		uris := numbered(100 + testenv.Size(2000, 10_000))
		before := churn(uris[:100])
		if grown := churn(uris[100:]) - before; grown > 300_000 { // a subscription alone is several hundred bytes
			t.Errorf("the heap grew by %d bytes", grown)
		}
		wantEqual(t, cleaned.Load(), int64(len(uris)))
		runtime.KeepAlive([]any{r, uris})
	})
}

func FuzzServe(f *testing.F) {
	for _, frame := range []string{
		initialize(legacy), "[" + request("ping", "") + ",7]", success(""),
		request("tools/call", `"name":"t","requestState":"a.b","inputResponses":{"first":{}},`+modernMeta),
		request("resources/subscribe", `"uri":"a:%4"`), request("acme/x", `"_meta":7`), notification("notifications/cancelled", ""),
	} {
		f.Add([]byte(frame))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		config := changing()
		config.Wire.OnError = func(_ context.Context, err error) {
			if strings.HasPrefix(err.Error(), "dispatch: panic") {
				t.Error(err)
			}
		}
		conn := newPublisher(t, config).NewConn(sessionAt(eras.V20250326))
		defer conn.Close()
		reply := conn.Serve(t.Context(), dispatch.Inbound{Frame: frame})
		if reply.Frame != nil && !jsonrpc.IsBatch(reply.Frame) && !must(jsonrpc.Parse(reply.Frame)).Kind.IsResponse() {
			t.Errorf("the reply is %s", reply.Frame)
		}
	})
}

func BenchmarkCallTool(b *testing.B) {
	const params = `"name":"weather","arguments":{"city":"Oslo","units":"metric"}`
	r := newRouter(b, dispatch.Config{}, returning[*toolParams](&toolResult{}, nil))
	for name, in := range map[string]dispatch.Inbound{
		"legacy": {Frame: []byte(request("tools/call", params))},
		"modern": {Frame: []byte(request("tools/call", params+","+modernMeta))},
		"modern with headers": {Frame: []byte(request("tools/call", params+","+modernMeta)),
			Header: map[string][]string{"Mcp-Protocol-Version": {string(modern)}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"weather"}}},
	} {
		b.Run(name, func(b *testing.B) {
			conn := r.NewConn(sessionAt(legacy))
			b.ReportAllocs()
			var reply dispatch.Reply
			for b.Loop() {
				reply = conn.Serve(context.Background(), in)
			}
			wantEqual(b, must(jsonrpc.Parse(reply.Frame)).Kind, jsonrpc.KindResult)
		})
	}
}

func BenchmarkNewConn(b *testing.B) {
	r := newRouter(b, dispatch.Config{}, nil)
	b.ReportAllocs()
	for b.Loop() {
		r.NewConn(dispatch.ConnOptions{Stateless: true}).Close()
	}
}
